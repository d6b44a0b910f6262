//! `askback serve`

use askback_channels::slack::SlackApp;
use std::io::Write;
use std::path::PathBuf;

use askback_channels::sms::parse_number;
use askback_channels::telegram::Bot;
use askback_core::limits::Limits;
use askback_core::people::{EmailAddress, Language, PhoneNumber};
use askback_core::webhook::WebhookUrl;
use askback_gate::{BadUsage, Exit};
use askback_lambda::settings;
use askback_local::{Local, Options, Owner};
use askback_outbound::Range;
use serde_json::json;

use crate::signals::interruption;

/// Run the whole server on this computer, with no AWS account
///
/// It listens on loopback only. Mail and SMS are not sent: they land in the outbox, a page whose
/// address is printed. With a bot's token in ASKBACK_TELEGRAM_TOKEN, questions reach a real phone.
///
/// These set the stack's parameters of the same names: ASKBACK_DAILY_QUESTIONS, ASKBACK_DAILY_SMS,
/// ASKBACK_DAILY_FEEDBACK, ASKBACK_RETENTION_DAYS, ASKBACK_ALLOWED_EMAILS and ASKBACK_GUEST_QUESTIONS.
#[derive(clap::Args)]
pub(crate) struct Serve {
    /// Where questions, keys and the outbox are kept
    #[arg(long, value_name = "DIR", default_value = ".askback")]
    data: PathBuf,
    /// The port for agents; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8470)]
    port: u16,
    /// The port for answer pages and the outbox; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8471)]
    web_port: u16,
    /// The name in the pages' addresses; passkeys need localhost
    #[arg(long, default_value = "127.0.0.1", value_parser = ["127.0.0.1", "localhost"], ignore_case = true)]
    host: String,
    /// The owner's address, kept for later runs [at first: owner@example.com]
    #[arg(long, value_name = "ADDRESS")]
    email: Option<EmailAddress>,
    /// The owner's phone, with its country code: taken as verified, and texted with no delay
    #[arg(long, value_name = "NUMBER", value_parser = parse_number)]
    phone: Option<PhoneNumber>,
    /// The owner's language, kept for later runs [at first: en]
    #[arg(long, value_name = "en|fr")]
    language: Option<Language>,
    /// A webhook for the reports of the owner's first project: Slack, Discord or signed JSON
    #[arg(long, value_name = "URL")]
    feedback_webhook: Option<WebhookUrl>,
    /// Try Slack with no workspace: its messages land in the outbox, where you can press them
    #[arg(long)]
    slack: bool,
    /// Print the addresses and the keys as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Serve {
    pub(crate) async fn run(self) -> anyhow::Result<Exit> {
        askback_lambda::start_logs(std::io::stderr, tracing::Level::WARN);
        let interrupted = interruption()?;
        let usage = |error: anyhow::Error| BadUsage(error.to_string());
        let limits = settings::limits().map_err(usage)?;
        let mut feedback = settings::feedback().map_err(usage)?;
        feedback.webhook = self.feedback_webhook.clone().or(feedback.webhook);
        let is_in_reach = |url: &WebhookUrl| Range::PublicAndLoopback.admits_url(url.expose());
        anyhow::ensure!(
            feedback.webhook.iter().all(is_in_reach),
            BadUsage(
                "--feedback-webhook takes a public https address, or one on this computer".into()
            )
        );
        let options = Options {
            data: self.data.clone(),
            port: self.port,
            web_port: self.web_port,
            names_localhost: self.host.eq_ignore_ascii_case("localhost"),
            owner: Owner {
                email: self.email.clone(),
                language: self.language,
                phone: self.phone.clone(),
            },
            bot: Bot::from_settings().map_err(usage)?,
            slack: SlackApp::from_settings().map_err(usage)?,
            simulates_slack: self.slack,
            admission: settings::admission().map_err(usage)?,
            // Holds guard Lambda's concurrency, and there is none to guard here.
            limits: Limits { max_holds: 0, ..limits },
            ..Options::default()
        };
        let local = Local::start_with(options, feedback).await?;

        let greeting = if self.json { addresses(&local) } else { self.welcome(&local)? };
        writeln!(std::io::stdout(), "{greeting}")?;
        tokio::select! {
            never = local.run() => match never {},
            () = interrupted => Ok(Exit::Success),
        }
    }

    fn welcome(&self, local: &Local) -> anyhow::Result<String> {
        let (mcp_url, key) = (local.mcp_url(), local.key.expose());
        // After `cargo run`, the command is not on the PATH.
        let program = std::env::current_exe()?;
        let program = shlex::try_quote(&program.to_string_lossy())?.into_owned();
        let pairing = local.pairing_url.as_ref().map(|url| {
            format!("\nTo pair Telegram, open this on your phone within 30 minutes:\n  {url}\n")
        });
        let pairing = pairing.unwrap_or_default();
        Ok(format!(
            "askback is running for {owner}, with its data in {data}. Ctrl-C stops it.

MCP URL  {mcp_url}
Inbox    {web}/inbox
  Reports  {web}/feedback
  Clients  {api}/

Connect Claude Code:
  claude mcp add --transport http askback {mcp_url} --header \"Authorization: Bearer {key}\"

Or ask a first question, from another terminal:
  ASKBACK_URL={api} ASKBACK_KEY={key} {program} ask \"Shall I order lunch?\"

Then answer it in the outbox, where the mail lands. Keep this address from your agent:
  {outbox}
{pairing}",
            owner = local.stack.owner,
            data = self.data.display(),
            api = local.stack.api,
            web = local.stack.web,
            outbox = local.outbox_url,
        ))
    }
}

fn addresses(local: &Local) -> String {
    let mut addresses = json!({
        "mcp_url": local.mcp_url(),
        "api_url": local.stack.api,
        "web_url": local.stack.web,
        "outbox_url": local.outbox_url,
        "key": local.key.expose(),
    "feedback_key": local.feedback_key.expose(),
    });
    if let Some(url) = &local.pairing_url {
        addresses["telegram_url"] = url.as_str().into();
    }
    if let Some(secret) = &local.webhook_secret {
        addresses["webhook_secret"] = secret.as_str().into();
    }
    addresses.to_string()
}
