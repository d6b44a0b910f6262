//! Webhooks and their posts.

use askback_core::delivery::State;
use askback_core::feedback::Filter;
use askback_core::id::{AccountId, PersonId, PostId, ProjectId, Revision, WebhookId};
use askback_core::webhook::{Subject, Webhook, WebhookPost, WebhookUrl};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::table::{Key, record};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Webhook")]
struct WebhookRow {
    id: WebhookId,
    account: AccountId,
    project: Option<ProjectId>,
    url: WebhookUrl,
    alerts_only: bool,
    filter: Filter,
}

record!(Webhook as WebhookRow, "webhook", format = 1, |it| Key::webhook(it.account, Some(it.id)));

#[derive(Serialize, Deserialize)]
#[serde(remote = "WebhookPost")]
struct WebhookPostRow {
    id: PostId,
    webhook: WebhookId,
    person: PersonId,
    subject: Subject,
    created_at: Timestamp,
    #[serde(flatten)]
    state: State,
    attempts: u32,
    last_error: Option<String>,
    revision: Revision,
}

record!(WebhookPost as WebhookPostRow, "post", format = 2 if |it| matches!(it.subject, Subject::Handoff { .. }), |it| match it.subject {
    Subject::Closed { question } => Key::post(question, Some(it.id)),
    _ => Key::post(it.id, Some(it.id)),
});
