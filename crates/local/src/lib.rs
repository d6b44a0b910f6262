//! Local mode: the same four handlers in one process, with no AWS account.
//!
//! The handlers and their SDK clients are the real ones. Only the HTTP client under the SDK
//! differs: it hands table requests to an embedded engine, and mail to the outbox.

mod background;
mod cloud;
mod damage;
mod engine;
mod error;
mod expiry;
mod folder;
mod identity;
mod lanes;
mod loopback;
mod outbox;
mod released;
mod stream;
mod telegram;

use askback_channels::slack::SlackApp;
use askback_core::people::Channel;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use askback_answer::Web;
use askback_channels::Channels;
use askback_channels::email::Mailer;
use askback_channels::sms::Texter;
use askback_channels::telegram::Bot;
use askback_channels::webhook::signing_secret;
use askback_core::access::Token;
use askback_core::clock::Clock;
use askback_core::feedback::{FeedbackKey, FeedbackSettings};
use askback_core::limits::Limits;
use askback_core::people::{Admission, Members};
use askback_core::webhook::Webhook;
use askback_mcp::Api;
use askback_notifier::{Announcer, Notifier};
use askback_outbound::{Outbound, Range};
use askback_store::{Stack, Store};
use askback_sweeper::Sweeper;
use tokio::task::JoinSet;

pub use crate::cloud::Intercept;
use crate::engine::Engine;
pub use crate::error::{Error, Result};
use crate::expiry::Expiry;
use crate::folder::Folder;
use crate::identity::Identity;
pub use crate::identity::Owner;
use crate::loopback::Listener;
use crate::outbox::Outbox;
use crate::stream::Stream;
use crate::telegram::Poller;

/// From a range that is set aside for fiction.
const OWN_NUMBER: &str = "+12025550100";
const TABLE: &str = "askback";
/// Each table, with its sort key.
const EXPIRING: &[(&str, &str)] = &[(TABLE, "sk"), (outbox::TABLE, "id")];

#[derive(Default)]
pub struct Options {
    pub data: PathBuf,
    /// 0 picks a free port.
    pub port: u16,
    pub web_port: u16,
    /// The pages are named `localhost` and not `127.0.0.1`, as passkeys need.
    pub names_localhost: bool,
    pub owner: Owner,
    pub bot: Option<Bot>,
    pub slack: Option<SlackApp>,
    /// Without a real one, the outbox stands in for a Slack workspace.
    pub simulates_slack: bool,
    /// Texts carry their link alone, as on a stack with no number that receives.
    pub sms_is_one_way: bool,
    pub admission: Admission,
    pub limits: Limits,
    pub clock: Clock,
    pub intercept: Option<Intercept>,
}

/// A data folder's table, open for this process alone.
pub struct Data {
    pub store: Store,
    folder: Folder,
    engine: Engine,
}

impl Data {
    /// Opens a folder that `serve` has made, while no `serve` is using it.
    pub fn open(path: &Path) -> Result<Self> {
        Folder::require(path)?;
        Self::open_or_create(path, Clock::default())
    }

    fn open_or_create(path: &Path, clock: Clock) -> Result<Self> {
        let folder = Folder::open(path)?;
        damage::check(&folder.database(), TABLE, folder.identity().exists())?;
        let engine = Engine::open(&folder.database())?;
        engine.create_table(TABLE, askback_store::TABLE_DEFINITION)?;
        Ok(Self { store: Store::new(&cloud::table_only(&engine), TABLE, clock), folder, engine })
    }
}

/// Serves both origins until it is dropped. Mail and expiries wait for [`Local::run`].
pub struct Local {
    pub stack: Stack,
    pub outbox_url: String,
    pub key: Token,
    /// For the owner's first project.
    pub feedback_key: FeedbackKey,
    /// Signs what the operator's webhook gets, if there is one.
    pub webhook_secret: Option<String>,
    /// Pairs the owner's Telegram account, if there is a bot and none is paired.
    pub pairing_url: Option<String>,
    pub answer: Arc<Web>,
    pub data: Data,
    stream: Stream,
    notifier: Notifier,
    announcer: askback_announcer::Announcer,
    /// The same, as [`Local::announcer`] gives it.
    released_announcer: Announcer,
    expiry: Expiry,
    sweeper: Sweeper,
    poller: Option<Poller>,
    servers: JoinSet<()>,
}

impl Local {
    pub async fn start(options: Options) -> Result<Self> {
        Self::start_with(options, FeedbackSettings::default()).await
    }

    pub async fn start_with(options: Options, feedback: FeedbackSettings) -> Result<Self> {
        let data = Data::open_or_create(&options.data, options.clock.clone())?;
        let api = Listener::bind(options.port, "--port").await?;
        let mut web = Listener::bind(options.web_port, "--web-port").await?;
        if options.names_localhost {
            web.origin =
                format!("http://localhost:{}", web.origin.port()).parse().expect("it is an origin");
        }
        let (identity, owner) = Identity::load(&data.folder, &data.store, options.owner).await?;
        let stack =
            Stack { owner: owner.email.clone(), api: api.origin.clone(), web: web.origin.clone() };
        data.store.save_stack(&stack).await?;
        data.store.save_allowed_emails(&options.admission.allowed).await?;

        let outbox =
            Outbox::open(&data.engine, &cloud::table_only(&data.engine), options.clock.clone())?;
        let aws = cloud::whole(&data.engine, &outbox, options.intercept);
        let slack = match options.slack {
            None if options.simulates_slack => {
                Some(outbox::slack_stand_in(&stack.web, &identity.outbox)?)
            }
            real => real,
        };
        let store = Store::new(&aws, TABLE, options.clock)
            .with_apps(slack.as_ref().map(|_| Channel::Slack));
        let members = Members { owner: stack.owner.clone(), others: options.admission };
        let secret = identity.secret;
        let origination =
            (!options.sms_is_one_way).then(|| OWN_NUMBER.parse().expect("it is a number"));
        let channels = Channels {
            mailer: Mailer::new(&aws, stack.owner.clone()),
            texter: Some(Texter::new(&aws, origination)),
            bot: options.bot.clone(),
            slack,
        };
        let limits = options.limits;

        let mcp = Api {
            store: store.clone(),
            members: members.clone(),
            limits,
            outbound: Outbound::new(Range::PublicAndLoopback),
            web: stack.web.clone(),
        };
        let answer = Arc::new(Web {
            store: store.clone(),
            channels: channels.clone(),
            members: members.clone(),
            limits,
            secret: secret.clone(),
        });
        let (poller, pairing_url) = match options.bot {
            Some(bot) => {
                let (poller, url) = Poller::start(bot, answer.clone(), &owner).await?;
                (Some(poller), url)
            }
            None => (None, None),
        };
        let outbox_pages = outbox.router(&identity.outbox, &owner.settings, answer.clone());
        let mut servers = JoinSet::new();
        servers.spawn(api.serve(mcp.router_with(feedback.clone())));
        let pages = answer.clone().router_with(feedback.clone()).merge(outbox_pages);
        servers.spawn(web.serve(askback_lambda::with_signpost(pages, store.clone())));

        let webhook_secret = Webhook::of_the_stack(&feedback, &members, &owner)
            .map(|webhook| signing_secret(&secret, webhook.id).expose());
        let outbound = Outbound::new(Range::PublicAndLoopback);
        let announcer = askback_announcer::Announcer {
            store: store.clone(),
            outbound: outbound.clone(),
            members: members.clone(),
            limits,
            feedback: feedback.clone(),
            secret: secret.clone(),
            web: stack.web.clone(),
        };
        let notifier = Notifier {
            store: store.clone(),
            channels,
            members,
            limits,
            secret,
            web: stack.web.clone(),
        };
        Ok(Self {
            outbox_url: format!("{}/outbox/{}", stack.web, identity.outbox),
            key: identity.key,
            feedback_key: identity.feedback_key,
            webhook_secret,
            pairing_url,
            poller,
            answer,
            stream: Stream::open(&data.engine, &data.folder.database(), TABLE)?,
            expiry: Expiry::open(&data.engine, &data.folder.database(), EXPIRING)?,
            announcer,
            released_announcer: Announcer::beside(&notifier, outbound, feedback),
            notifier,
            sweeper: Sweeper { store, stack: stack.clone() },
            stack,
            data,
            servers,
        })
    }

    /// Returns once both ports and the folder are free.
    pub async fn stop(mut self) {
        self.servers.shutdown().await;
    }

    pub fn mcp_url(&self) -> String {
        format!("{}/mcp", self.stack.api)
    }
}
