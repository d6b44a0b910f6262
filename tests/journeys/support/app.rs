//! The whole product, in a folder of its own. The stream, the sweeper and the clock move only when
//! the test says so.

use askback_core::clock::ManualClock;
use askback_core::feedback::FeedbackSettings;
use askback_core::limits::Limits;
use askback_core::text::Text;
use askback_local::{Local, Options};
use jiff::SignedDuration;
use serde_json::Value;
use tempfile::TempDir;
use tokio::task::JoinHandle;

use super::browser::{attributes, texts};
use super::leaks::Audit;
use super::wire::Wire;
use super::{Agent, Browser, Page, logs, until};

pub(crate) struct App {
    pub(crate) local: Local,
    /// The owner's first connection.
    pub(crate) agent: Agent,
    pub(crate) wire: Wire,
    clock: ManualClock,
    folder: TempDir,
    _audit: Audit,
}

pub(crate) struct Mail {
    pub(crate) to: String,
    pub(crate) subject: String,
    pub(crate) text: String,
    pub(crate) html: String,
}

impl App {
    pub(crate) async fn start() -> Self {
        Self::with(|_| {}).await
    }

    pub(crate) async fn with(adjust: impl FnOnce(&mut Options)) -> Self {
        Self::with_feedback(FeedbackSettings::default(), adjust).await
    }

    pub(crate) async fn with_feedback(
        feedback: FeedbackSettings,
        adjust: impl FnOnce(&mut Options),
    ) -> Self {
        let clock = ManualClock::at("2030-03-04T09:00:00Z".parse().unwrap());
        Self::open(tempfile::tempdir().unwrap(), clock, feedback, adjust).await
    }

    /// The same data and ports, with the other options given anew.
    pub(crate) async fn restart(self, adjust: impl FnOnce(&mut Options)) -> Self {
        let Self { local, folder, clock, .. } = self;
        let (port, web_port) = (local.stack.api.port(), local.stack.web.port());
        local.stop().await;
        let adjust = |options: &mut Options| {
            (options.port, options.web_port) = (port, web_port);
            adjust(options);
        };
        Self::open(folder, clock, FeedbackSettings::default(), adjust).await
    }

    async fn open(
        folder: TempDir,
        clock: ManualClock,
        feedback: FeedbackSettings,
        adjust: impl FnOnce(&mut Options),
    ) -> Self {
        logs::capture();
        let wire = Wire::default();
        let mut options = Options {
            data: folder.path().into(),
            limits: Limits { max_holds: 0, ..Limits::default() },
            clock: clock.clock(),
            intercept: Some(wire.intercept()),
            ..Options::default()
        };
        adjust(&mut options);
        let local = Local::start_with(options, feedback).await.unwrap();
        let (api, token) = (local.stack.api.to_string(), local.key.expose().into());
        let agent = Agent {
            http: Browser::new().http,
            api,
            token,
            endpoint: "/mcp".into(),
            told: Default::default(),
        };
        let _audit = Audit {
            wire: wire.clone(),
            told: agent.told.clone(),
            logged_before: logs::all().len(),
        };
        Self { agent, local, wire, clock, folder, _audit }
    }

    pub(crate) fn identity_file(&self) -> std::path::PathBuf {
        self.folder.path().join("identity.json")
    }

    pub(crate) fn web(&self, path: &str) -> String {
        format!("{}{path}", self.local.stack.web)
    }

    pub(crate) fn pass(&self, seconds: i64) {
        self.clock.advance(SignedDuration::from_secs(seconds));
    }

    /// Another connection, as `askback admin key` would make it.
    pub(crate) async fn connect(&self, email: &str) -> Agent {
        let store = &self.local.data.store;
        let person = store.enrol(&email.parse().unwrap(), Default::default()).await.unwrap();
        let key = store.add_key(&person, Text::line("Another agent", 80).unwrap()).await.unwrap();
        self.agent.with_token(key.expose())
    }

    /// Runs the stream dry, then gives all that was ever sent on that channel.
    pub(super) async fn outbox(&self, channel: &str) -> Vec<Value> {
        self.local.pump().await.unwrap();
        self.sent().await.into_iter().filter(|message| message["channel"] == channel).collect()
    }

    /// What is in the outbox, with the stream left as it is.
    pub(crate) async fn sent(&self) -> Vec<Value> {
        let request =
            self.agent.http.get(&self.local.outbox_url).header("accept", "application/json");
        request.send().await.unwrap().json().await.unwrap()
    }

    pub(crate) async fn mails(&self) -> Vec<Mail> {
        let mail = |message: &Value| {
            let [to, subject, text, html] = ["to", "subject", "text", "html"]
                .map(|name| message[name].as_str().unwrap().to_owned());
            Mail { to, subject, text, html }
        };
        self.outbox("email").await.iter().map(mail).collect()
    }

    /// Moves the clock, and lets the sweeper and the stream do what is then due.
    pub(crate) async fn after(&self, seconds: i64) {
        self.local.pump().await.unwrap();
        self.pass(seconds);
        self.local.sweep().await;
        self.local.pump().await.unwrap();
    }

    pub(crate) async fn last_mail(&self) -> Mail {
        self.mails().await.pop().expect("a mail")
    }

    /// Asks for a code in this browser, and gives the page that wants it.
    pub(crate) async fn request_code(&self, browser: &Browser, email: &str) -> Page {
        browser.open(&self.web("/sign-in")).await.send_code_to(email).await
    }

    /// Enters the newest code on that page.
    pub(crate) async fn enter_code(&self, page: &Page) -> Page {
        let code = self.mails().await.iter().rev().map(Mail::code).find(|code| !code.is_empty());
        page.submit(&page.texts("button")[0], &[("code", &code.expect("a code"))]).await
    }

    pub(crate) async fn signed_in(&self, email: &str) -> Browser {
        let browser = Browser::new();
        assert_eq!(
            self.enter_code(&self.request_code(&browser, email).await).await.url.path(),
            "/inbox"
        );
        browser
    }

    pub(crate) async fn owner(&self) -> Browser {
        self.signed_in("owner@example.com").await
    }

    /// Asks, and opens the mail's "Pay" button.
    pub(crate) async fn ask_and_open(&self) -> (Value, Page) {
        let asked = self.agent.ask("Pay the invoice?").await;
        (asked, self.last_mail().await.open("Pay").await)
    }

    /// How each delivery of a question ended, as stored.
    pub(crate) async fn delivery_ends(&self, question: &Value) -> String {
        let id = question["id"].as_str().unwrap().parse().unwrap();
        let stored = self.local.data.store.stored_question(id).await.unwrap().unwrap();
        format!("{:?}", Vec::from_iter(stored.deliveries.into_iter().map(|delivery| delivery.end)))
    }

    /// Starts a call, and returns once it is polling.
    pub(crate) async fn start_waiting(
        &self,
        tool: &'static str,
        arguments: Value,
    ) -> JoinHandle<Value> {
        let agent = self.agent.clone();
        let call = tokio::spawn(async move { agent.call(tool, arguments).await.unwrap() });
        self.polls_go_by().await;
        call
    }

    pub(crate) async fn polls_go_by(&self) {
        let polls = || self.wire.count("GetItem QUESTION#");
        let before = polls();
        until(|| polls() >= before + 2).await;
    }
}

impl Mail {
    pub(crate) fn texts(&self, selector: &str) -> Vec<String> {
        texts(&self.html, selector)
    }

    pub(crate) fn code(&self) -> String {
        let is_a_code = |text: &String| text.chars().all(|c| c.is_ascii_digit() || c == ' ');
        self.texts("p.well").into_iter().filter(is_a_code).collect()
    }

    pub(crate) fn links(&self) -> Vec<String> {
        attributes(&self.html, "a", "href")
    }

    pub(crate) fn link(&self, label: &str) -> String {
        let place =
            self.texts("a").iter().position(|text| text == label).expect("a link with that label");
        self.links().swap_remove(place)
    }

    pub(crate) async fn open(&self, label: &str) -> Page {
        Browser::new().open(&self.link(label)).await
    }
}
