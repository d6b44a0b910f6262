//! A question as an agent sees it, with a message that says what to do next.

use askback_core::asking::Quorum;
use askback_core::asking::{
    Audience, Ending, Party, Question, Reach, Reply, Status, without_nulls,
};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

const RETRY_AFTER_SECONDS: u32 = 5;
/// After this many waits, an agent is told that it need not sit there.
const PATIENCE: u32 = 5;
const NO_APPROVAL: &str =
    "This is not approval: do not act, and do not reach the same end another way.";

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub(crate) struct QuestionResult {
    #[serde(flatten)]
    question: Value,
    #[serde(flatten)]
    pending: Option<Pending>,
    duplicate: Option<bool>,
    message: String,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
struct Pending {
    seconds_left: i64,
    delivery: &'static str,
    delivery_error: Option<String>,
    next: Value,
    retry_after_seconds: Option<u32>,
}

impl QuestionResult {
    /// `attempt` counts the calls to `wait_for_answer` so far.
    pub(crate) fn new(question: &Question, attempt: u32, now: Timestamp) -> Self {
        let (pending, message) = match &question.outcome {
            Some(outcome) => (None, closed(&outcome.ending, question.quorum.as_ref())),
            None => {
                let pending = Pending::new(question, attempt, now);
                let message = pending.message(attempt, question.quorum.as_ref());
                (Some(pending), message)
            }
        };
        let question = without_nulls(question.to_json(Audience::Agent));
        Self { question, pending, duplicate: None, message }
    }

    pub(crate) fn could_not_wait(mut self) -> Self {
        if let Some(pending) = &mut self.pending {
            pending.retry_after_seconds = Some(RETRY_AFTER_SECONDS);
            self.message += &format!(
                " This call could not wait, so pause for {RETRY_AFTER_SECONDS} seconds before the next."
            );
        }
        self
    }

    pub(crate) fn duplicate(mut self) -> Self {
        self.duplicate = Some(true);
        self.message += " You had already asked this, so nobody was notified again. One answer \
            covers one action: never act on it twice.";
        self
    }

    /// It stands in four tools, so only what a name leaves unclear is described.
    pub(crate) fn schema() -> Value {
        let (text, integer) = (json!({"type": "string"}), json!({"type": "integer"}));
        let described = |description| json!({"type": "string", "description": description});
        let list = |items: &Value| json!({"type": "array", "items": items});
        let object = |properties| json!({"type": "object", "properties": properties});
        let by_name = object(json!({}));
        let vote = object(json!({
            "by": text, "via": text, "choice": text, "changes": by_name, "comment": text, "at": text,
        }));
        let arguments = object(json!({"id": text, "attempt": integer}));
        json!({
            "type": "object",
            "properties": {
                "id": text,
                "status": {
                    "type": "string", "enum": Status::ALL,
                    "description": "Only `answered` is a decision.",
                },
                "question": text,
                "options": list(&text),
                "choice": described("Absent when the person answered something else."),
                "choice_index": {"type": "integer", "description": "From 0."},
                "values": by_name,
                "edited": list(&text),
                "comment": described("It overrides the choice where they differ."),
                "answered_by": text,
                "answered_via": text,
                "passkey": {"type": "boolean"},
                "cancelled_by": {"type": "string", "enum": ["agent", "person"]},
                "reason": text,
                "team": text,
                "policy": text,
                "approvals_needed": integer,
                "answers": {"type": "array", "items": vote, "description": "Votes, and no decision."},
                "seconds_left": integer,
                "delivery": {"type": "string", "enum": ["queued", "sent", "failed"]},
                "delivery_error": text,
                "next": object(json!({"tool": text, "arguments": arguments})),
                "retry_after_seconds": integer,
                "duplicate": {"type": "boolean"},
                "created_at": text,
                "expires_at": text,
                "closed_at": text,
                "message": described("What to do now."),
            },
            "required": ["id", "status", "question", "options", "created_at", "expires_at", "message"],
        })
    }
}

impl Pending {
    fn new(question: &Question, attempt: u32, now: Timestamp) -> Self {
        let (delivery, delivery_error) = match question.reach() {
            Reach::Queued => ("queued", None),
            Reach::Sent => ("sent", None),
            Reach::Failed { reasons } => ("failed", Some(reasons)),
        };
        // Some clients stop an agent that repeats a call exactly, so `attempt` makes each one differ.
        let arguments = json!({"id": question.id, "attempt": attempt + 1});
        Self {
            seconds_left: now.duration_until(question.expires_at).as_secs().max(0),
            delivery,
            delivery_error,
            next: json!({"tool": "wait_for_answer", "arguments": arguments}),
            retry_after_seconds: None,
        }
    }

    fn message(&self, attempt: u32, quorum: Option<&Quorum>) -> String {
        let progress = quorum.filter(|it| it.votes().next().is_some()).map(|it| {
            let (count, needed) = (it.votes().count(), it.approvals);
            format!("It has {count} of the {needed} matching votes that it needs. That is no decision, so do not act.")
        });
        let mut message = match self.delivery_error {
            _ if let Some(progress) = &progress => progress,
            None => "There is no answer yet, so do not act.",
            Some(_) => {
                "The question could not be sent, so do not act. It stays open in their inbox, but the \
                person may not know of it: tell them another way if you can, quoting `delivery_error`."
            }
        }
        .to_owned();
        message += " To keep waiting, call `wait_for_answer` with the arguments in `next`.";
        if attempt >= PATIENCE {
            message += " People can take hours. You may do other work or end your turn; keep the id, \
                and the answer will be there when you ask for it.";
        }
        message
    }
}

fn closed(ending: &Ending, quorum: Option<&Quorum>) -> String {
    let what = match ending {
        Ending::Answered { reply, .. } => {
            return instruction(reply, if quorum.is_some() { "team" } else { "person" });
        }
        Ending::Cancelled { by: Party::Person, .. } if quorum.is_some() => {
            "The team did not approve; `reason` says why."
        }
        Ending::Expired => "Nobody answered in time.",
        Ending::Cancelled { by: Party::Agent, .. } => "An agent cancelled this question.",
        Ending::Cancelled { by: Party::Person, .. } => "The person dismissed this question.",
    };
    format!("{what} {NO_APPROVAL}")
}

fn instruction(reply: &Reply, who: &str) -> String {
    let edits = reply.choice().into_iter().flat_map(|choice| &choice.edits);
    let changed = match Vec::from_iter(edits.map(|edit| edit.name.as_written())).join("`, `") {
        names if names.is_empty() => names,
        names => format!(" They changed `{names}`: use `values`, and not what you proposed."),
    };
    let instruction = match reply {
        Reply::Chose { choice, comment: None } => {
            format!("The {who} chose \"{}\". Follow that choice, and go no further.", choice.label)
        }
        Reply::Chose { choice, comment: Some(_) } => format!(
            "The {who} chose \"{}\", with a comment that may narrow it. Read `comment` first, and \
             do only what both allow.",
            choice.label
        ),
        Reply::SomethingElse { .. } => {
            format!(
                "The {who} answered something else. Do none of the options; follow the `comment`."
            )
        }
    };
    instruction + &changed
}
