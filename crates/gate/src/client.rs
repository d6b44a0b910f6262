//! The client of `/v1`, for commands that ask.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use askback_core::access::random_text;
use askback_core::id::QuestionId;
use askback_core::origin::Origin;
use askback_core::people::{Expiry, Language};
use askback_core::text::Revealed;
use askback_views::Wording;
use reqwest::header::RETRY_AFTER;
use reqwest::{RequestBuilder, StatusCode, redirect};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{sleep, timeout};

use crate::asked::Asked;
use crate::exit::BadUsage;

/// For a request that is not held. A connection that died in a laptop's sleep takes this long to fail.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(13);
/// For a request that writes, which is better waited for than repeated.
const WRITE_TIMEOUT: Duration = Duration::from_secs(58);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// How long a fault is ridden out when there is no deadline to wait for.
const BRIEFLY: Duration = Duration::from_secs(3);
/// How long one is ridden out past the deadline. The answer may have come in time, and is kept.
const OVERTIME: Duration = Duration::from_hours(1);

pub struct Client {
    http: reqwest::Client,
    pub api: Origin,
    pub(crate) key: String,
}

pub enum Failure {
    Unreachable(anyhow::Error),
    /// The server is there, and is throttled or at fault.
    Busy(anyhow::Error),
    Lasting(anyhow::Error),
}

impl Failure {
    pub fn error(self) -> anyhow::Error {
        let (Self::Unreachable(error) | Self::Busy(error) | Self::Lasting(error)) = self;
        error
    }
}

/// How long each kind of failure is ridden out.
#[derive(Clone, Copy)]
struct Patience {
    unreachable: Duration,
    busy: Duration,
}

impl Patience {
    fn of(time: Duration) -> Self {
        Self { unreachable: time, busy: time }
    }
}

impl Client {
    pub fn new(api: Origin, key: String) -> Result<Self> {
        let http = reqwest::Client::builder()
            .user_agent(concat!("askback/", env!("CARGO_PKG_VERSION")))
            .redirect(redirect::Policy::none())
            .connect_timeout(CONNECT_TIMEOUT)
            .timeout(WRITE_TIMEOUT);
        let http = if api.is_loopback() { http.no_proxy() } else { http };
        Ok(Self { http: http.build()?, api, key })
    }

    /// In the person's language. If the server does not say which, asking will tell why.
    pub async fn wording(&self) -> Wording {
        let connection = timeout(BRIEFLY, self.get("/v1/connection"))
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_default();
        Wording(Language::deserialize(&connection["language"]).unwrap_or_default())
    }

    /// Sends a notice, which needs no answer, and gives the server's receipt.
    pub async fn notify(&self, arguments: Value) -> Result<Value> {
        let receipt = self.post_once("/v1/notices", arguments, Patience::of(BRIEFLY)).await?;
        ensure!(receipt["id"].is_string(), self.not_askback());
        Ok(receipt)
    }

    /// Asks without waiting. A busy server is tried for as long as the question would last. One
    /// that cannot be reached is more likely a wrong address, which should be said soon.
    pub(crate) async fn ask(&self, arguments: Value) -> Result<Asked> {
        let minutes =
            arguments["expires_in_minutes"].as_u64().unwrap_or(Expiry::default().minutes().into());
        self.post_question(
            arguments,
            Patience { unreachable: BRIEFLY, busy: Duration::from_mins(minutes) },
        )
        .await
    }

    pub async fn ask_briefly(&self, arguments: Value) -> Result<Asked> {
        self.post_question(arguments, Patience::of(BRIEFLY)).await
    }

    async fn post_question(&self, mut arguments: Value, patience: Patience) -> Result<Asked> {
        arguments["wait_seconds"] = 0.into();
        let post = |arguments| self.post_once("/v1/questions", arguments, patience);
        self.read(match post(arguments.clone()).await {
            // A server from before standing approvals refuses a scope, and can do without one.
            Err(error)
                if error.downcast_ref().is_some_and(|BadUsage(why)| why.contains("`scope`"))
                    && arguments.as_object_mut().and_then(|it| it.remove("scope")).is_some() =>
            {
                post(arguments).await?
            }
            reply => reply?,
        })
    }

    /// A key of its own makes retries safe, and keeps one approval from releasing two identical
    /// invocations. A call's key does both too.
    async fn post_once(&self, path: &str, mut body: Value, patience: Patience) -> Result<Value> {
        if body["call_key"].is_null() {
            body["idempotency_key"] = random_text().into();
        }
        self.persist(patience, || self.http.post(format!("{}{path}", self.api)).json(&body)).await
    }

    /// A question that was asked elsewhere. As in asking, only a wrong address fails soon.
    pub async fn find(&self, id: QuestionId) -> Result<Asked> {
        self.get_question(id, Duration::ZERO, Patience { unreachable: BRIEFLY, busy: OVERTIME })
            .await
    }

    pub async fn look(&self, id: QuestionId) -> Result<Asked> {
        self.get_question(id, Duration::ZERO, Patience::of(BRIEFLY)).await
    }

    /// The server holds the call for up to `hold`. Faults are ridden out.
    pub(crate) async fn wait(&self, pending: &Asked, hold: Duration) -> Result<Asked> {
        self.get_question(pending.id, hold, Patience::of(pending.time_left() + OVERTIME)).await
    }

    async fn get_question(
        &self,
        id: QuestionId,
        hold: Duration,
        patience: Patience,
    ) -> Result<Asked> {
        let url = format!("{}/v1/questions/{id}?wait_seconds={}", self.api, hold.as_secs());
        let request = || self.http.get(&url).timeout(hold + REQUEST_TIMEOUT);
        self.read(self.persist(patience, request).await?)
    }

    pub async fn cancel(&self, id: QuestionId, reason: &str) -> Result<Asked> {
        self.read(self.finish(id, "cancel", json!({"reason": reason})).await?)
    }

    /// Whether the closed question's outcome goes to this caller. It goes to one alone.
    pub(crate) async fn spend(&self, id: QuestionId) -> Result<bool> {
        Ok(self.finish(id, "collect", json!({"token": random_text()})).await?["collected"] == true)
    }

    /// It takes 6 s at most, which a hook's margin allows for.
    async fn finish(&self, id: QuestionId, verb: &str, body: Value) -> Result<Value> {
        let request =
            || self.http.post(format!("{}/v1/questions/{id}/{verb}", self.api)).json(&body);
        let reply = timeout(BRIEFLY * 2, self.persist(Patience::of(BRIEFLY), request)).await;
        reply.context("the server did not answer")?
    }

    /// One try.
    pub async fn get(&self, path: &str) -> Result<Value, Failure> {
        self.send(self.http.get(format!("{}{path}", self.api)).timeout(CONNECT_TIMEOUT)).await
    }

    fn read(&self, json: Value) -> Result<Asked> {
        Asked::read(json).with_context(|| self.not_askback())
    }

    fn not_askback(&self) -> String {
        format!("{} is not an askback server", self.api)
    }

    async fn persist(
        &self,
        patience: Patience,
        request: impl Fn() -> RequestBuilder,
    ) -> Result<Value> {
        let (mut spent, mut pause, mut limit) = (Duration::ZERO, FIRST_PAUSE, patience.unreachable);
        let mut warned = false;
        loop {
            let start = Instant::now();
            let failure = match self.send(request()).await {
                Ok(json) => return Ok(json),
                Err(Failure::Lasting(error)) => return Err(error),
                Err(failure) => failure,
            };
            if let Failure::Busy(_) = failure {
                // The address is right, then.
                limit = patience.busy;
            }
            // Counted try by try, because on some systems the clock runs on while the computer sleeps.
            spent += start.elapsed().min(WRITE_TIMEOUT);
            if spent >= limit {
                return Err(failure.error());
            }
            if limit > BRIEFLY && !warned {
                let cause = format!("{:#}", failure.error());
                _ = writeln!(std::io::stderr(), "Trying again: {}", Revealed(&cause));
                warned = true;
            }
            sleep(pause).await;
            spent += pause;
            pause = (pause * 2).min(LONGEST_PAUSE);
        }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Value, Failure> {
        let unreachable = |error: reqwest::Error| match error.is_builder() {
            true => Failure::Lasting(BadUsage("ASKBACK_KEY is not a key".into()).into()),
            false => Failure::Unreachable(
                anyhow!(error.without_url()).context(format!("cannot reach {}", self.api)),
            ),
        };
        let response = request.bearer_auth(&self.key).send().await.map_err(unreachable)?;
        let (status, has_retry_after) =
            (response.status(), response.headers().contains_key(RETRY_AFTER));
        let json: Value = serde_json::from_slice(&response.bytes().await.map_err(unreachable)?)
            .unwrap_or_default();

        let detail = match json["detail"].as_str() {
            Some(detail) => detail.into(),
            // The agent's side explains each of its refusals.
            None if status.is_redirection() || matches!(status.as_u16(), 404 | 405) => format!(
                "{} answered {status}; set ASKBACK_URL to the MCP URL, which is the stack's McpUrl output",
                self.api
            ),
            None => format!("{} answered {status}", self.api),
        };
        Err(match status {
            _ if status.is_success() => return Ok(json),
            StatusCode::BAD_REQUEST => Failure::Lasting(BadUsage(detail).into()),
            // Throttling passes. The daily limit, which names its end in a problem document, does not.
            StatusCode::TOO_MANY_REQUESTS if !(has_retry_after && json["detail"].is_string()) => {
                Failure::Busy(anyhow!(detail))
            }
            _ if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT => {
                Failure::Busy(anyhow!(detail))
            }
            _ => Failure::Lasting(anyhow!(detail)),
        })
    }
}
