//! `send_feedback`. Whatever goes wrong, the agent gets a receipt, and in time.

pub(crate) mod by_key;
mod known;
mod limits;
pub(crate) mod rest;

use askback_core::id::PersonId;
use std::sync::Arc;
use std::time::Duration;

use askback_core::feedback::{FeedbackKey, FeedbackSettings, Project, Report, Surface};
use askback_core::id::{GroupId, ReportId};
use askback_core::people::Standing;
use askback_core::text::Text;
use askback_feedback::{Receipt, Submission};
use askback_store::{Allowance, Known};
use axum::extract::FromRequestParts;
use axum::http::header::USER_AGENT;
use axum::http::request::Parts;
use serde_json::{Map, Value};
use tokio::time::timeout;

pub(crate) use self::limits::Uncounted;
use crate::Api;
use crate::caller::Caller;

/// The rest of the promised 2 s is for the network and a drop-in.
const PATIENCE: Duration = Duration::from_millis(1_500);
const NO_STORAGE: &str = "the server could not reach its storage";

/// One request that may bring a report.
#[derive(Clone)]
pub(crate) struct Intake {
    api: Arc<Api>,
    daily: u32,
    uncounted: Uncounted,
    user_agent: Option<Value>,
}

/// Whose project a credential leads to.
#[derive(Clone)]
pub(crate) struct Reporter {
    project: Project,
    owner: PersonId,
    standing: Standing,
    connection_name: Option<Text>,
}

/// What goes with a report besides the tool's own arguments.
pub(crate) struct Details {
    surface: Surface,
    client: Option<Text>,
    workspace: Option<Text>,
    server_version: Option<Text>,
}

impl Details {
    pub(crate) const MCP: Self =
        Self { surface: Surface::Mcp, client: None, workspace: None, server_version: None };
}

impl From<&Caller> for Reporter {
    fn from(Caller { connection, owner, standing, .. }: &Caller) -> Self {
        let (project, connection_name) =
            (Project::first(owner.account()), Some(connection.name.clone()));
        Self { project, owner: owner.id(), standing: *standing, connection_name }
    }
}

impl Intake {
    async fn by_key(&self, key: &str) -> Result<Reporter, Receipt> {
        let dead = || Receipt::not_recorded("the feedback key is unknown, or has been revoked");
        let key = FeedbackKey::parse(key).ok_or_else(dead)?;
        let (project, owner) =
            self.api.store.feedback_key_owner(&key).await.map_err(fault)?.ok_or_else(dead)?;
        // A guest can neither see nor revoke a key.
        let standing = owner
            .standing(&self.api.members)
            .filter(|standing| *standing == Standing::Member)
            .ok_or_else(|| {
                Receipt::not_recorded(
                    "the feedback key's owner is no longer a member of this server",
                )
            })?;
        Ok(Reporter { project, owner: owner.id(), standing, connection_name: None })
    }

    pub(crate) async fn record(
        &self,
        reporter: Reporter,
        arguments: &Map<String, Value>,
        details: Details,
    ) -> Result<Receipt, Receipt> {
        let store = &self.api.store;
        let mut report = self.read(&reporter, arguments, details)?;
        let (project, now) = (report.project, report.created_at);
        let limits = [
            (Allowance::reports_in_a_minute(project, now), "a minute"),
            (Allowance::daily_reports(project, self.daily, reporter.standing, now), "a day"),
        ];
        let admitted = self.uncounted.admit(store, limits).await?;
        report.group =
            store.group_for(project, report.related_action.as_ref()).await.map_err(fault)?;
        // In a burst, all the time goes to confirming reports.
        let known = (!self.uncounted.is_a_burst()).then(|| known::start_reading(store, &report));
        let added = store.add_report(&report, self.api.limits.retention()).await;
        admitted.count(store.clone()).await;
        // A write that fails may still have happened.
        added.map_err(fault).map_err(|_| Receipt::unconfirmed(NO_STORAGE))?;

        let Known { note, fixed_in } = match known {
            Some(known) => known.await,
            None => Known::default(),
        };
        let receipt = Receipt::recorded(report.id, note.map(|note| note.as_written().into()));
        Ok(fixed_in.into_iter().fold(receipt, Receipt::with_fix))
    }

    fn read(
        &self,
        reporter: &Reporter,
        arguments: &Map<String, Value>,
        details: Details,
    ) -> Result<Report, Receipt> {
        let submission = Submission::read(arguments).map_err(Receipt::not_recorded)?;
        let required = |field, text: &str| {
            Text::block(text, usize::MAX)
                .map_err(|error| Receipt::not_recorded(format_args!("`{field}` {error}")))
        };
        let related_action = line(submission.related_action);
        let user_agent = || name(self.user_agent.as_ref());
        Ok(Report {
            id: ReportId::random(),
            account: reporter.project.account,
            person: reporter.owner,
            project: reporter.project.id,
            group: GroupId::of(reporter.project.id, related_action.as_ref()),
            created_at: self.api.store.now(),
            observed_problem: required("observed_problem", &submission.observed_problem)?,
            situation: required("situation", &submission.situation)?,
            expected_solution: required("expected_solution", &submission.expected_solution)?,
            related_action,
            ai_model: line(submission.ai_model),
            agent_harness: line(submission.agent_harness),
            surface: details.surface,
            client: details.client.or_else(|| reporter.connection_name.clone()).or_else(user_agent),
            workspace: details.workspace,
            server_version: details.server_version,
        })
    }
}

impl FromRequestParts<Arc<Api>> for Intake {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        api: &Arc<Api>,
    ) -> Result<Self, Self::Rejection> {
        Ok(Self {
            api: api.clone(),
            daily: parts.extensions.get::<FeedbackSettings>().expect("the router adds them").daily,
            uncounted: parts.extensions.get().cloned().expect("the router adds it"),
            user_agent: parts
                .headers
                .get(USER_AGENT)
                .and_then(|value| value.to_str().ok())
                .map(Value::from),
        })
    }
}

/// Stops waiting when the time is up, but lets the work go on, so that a burst or a slow table
/// loses no report. Lambda freezes it until the instance is next invoked, which may be never.
pub(crate) async fn in_time<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> Result<T, Receipt> {
    let done = timeout(PATIENCE, tokio::spawn(work)).await.ok().and_then(Result::ok);
    done.ok_or_else(|| {
        tracing::warn!(event = "feedback_late");
        Receipt::unconfirmed("the server's storage is slow")
    })
}

fn fault(error: askback_store::Error) -> Receipt {
    tracing::error!(event = "feedback_fault", %error);
    no_storage()
}

pub(crate) fn no_storage() -> Receipt {
    Receipt::not_recorded(NO_STORAGE)
}

/// A short value from outside, masked and cut.
fn name(value: Option<&Value>) -> Option<Text> {
    line(Submission::name(value?))
}

fn line(text: Option<String>) -> Option<Text> {
    Text::line(&text?, usize::MAX).ok()
}
