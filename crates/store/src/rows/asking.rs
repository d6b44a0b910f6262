//! Questions, their repeats, their deliveries and standing approvals.

use askback_core::access::Digest;
use askback_core::asking::Quorum;
use askback_core::asking::{
    Fields, Options, Outcome, Progress, Question, Recipient, Repeat, StandingApproval,
};
use askback_core::delivery::{Delivery, SentMessage, State};
use askback_core::id::{AccountId, ConnectionId, PersonId, QuestionId, Revision};
use askback_core::people::{Channel, EmailAddress, Via};
use askback_core::text::Text;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::table::{Key, record};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Question")]
struct QuestionRow {
    id: QuestionId,
    account: AccountId,
    connection: ConnectionId,
    connection_name: Text,
    agent_name: Option<Text>,
    text: Text,
    options: Options,
    #[serde(default, skip_serializing_if = "Fields::is_empty")]
    fields: Fields,
    has_context: bool,
    scope: Option<Text>,
    created_at: Timestamp,
    expires_at: Timestamp,
    previous: Option<Outcome>,
    deliveries: Vec<Progress>,
    failure_told: bool,
    #[serde(default)]
    is_trial: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_notice: bool,
    quorum: Option<Quorum>,
    outcome: Option<Outcome>,
    collector: Option<Text>,
}

record!(Question as QuestionRow, "question", format = 2 if is_beyond_format_1, |it| Key::question(it.id));

/// Earlier code would let one member close it, ask a notice, hide its fields, or fail on a later
/// name for how it was sent or answered.
fn is_beyond_format_1(question: &Question) -> bool {
    question.quorum.is_some()
        || question.is_notice
        || !question.fields.is_empty()
        || question.outcome.iter().chain(&question.previous).any(Outcome::is_by_a_standing_approval)
        || !question.channels().all(Channel::is_of_the_first_three)
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Repeat")]
struct RepeatRow {
    connection: ConnectionId,
    name: Digest,
    content: Digest,
    question: QuestionId,
    until: Timestamp,
}

record!(Repeat as RepeatRow, "repeat", format = 1, |it| Key::repeat(it.connection, &it.name));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Delivery")]
struct DeliveryRow {
    question: QuestionId,
    number: u8,
    to: Recipient,
    #[serde(flatten)]
    state: State,
    attempts: u32,
    last_error: Option<String>,
    parts_sent: usize,
    posted: Option<SentMessage>,
    message_id: Option<String>,
    revision: Revision,
    kept_until: Timestamp,
}

record!(Delivery as DeliveryRow, "delivery", format = 2 if |it| !it.to.channel.is_of_the_first_three(), |it| Key::delivery(
    it.question,
    it.number
));

#[derive(Serialize, Deserialize)]
#[serde(remote = "StandingApproval")]
struct StandingApprovalRow {
    id: QuestionId,
    account: AccountId,
    connection: ConnectionId,
    scope: Text,
    options: Options,
    person: PersonId,
    by: EmailAddress,
    via: Via,
    team_version: Option<u64>,
    granted_at: Timestamp,
    until: Timestamp,
}

record!(StandingApproval as StandingApprovalRow, "standing_approval", format = 1, |it| {
    Key::standing_approval(it.account, it.connection, &it.scope)
});
