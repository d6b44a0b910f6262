use askback_core::asking::Draft;
use rmcp::model::ToolAnnotations;
use serde_json::{Value, json};

use super::accepting::{Accepted, accept};
use crate::arguments::{Argument, Arguments};
use crate::caller::Caller;
use crate::definition::Definition;
use crate::error::CallError;

pub(super) const NAME: &str = "notify_human";
const DESCRIPTION: &str = "\
Tell the person you work for something that needs no answer, such as that a long job is done or \
has failed. Use it sparingly: it reaches their phone. Returns at once and approves nothing: for a \
decision, call `ask_human`.";

/// `ask_human` describes the same arguments, and every agent pays for each word on each turn.
pub(super) const ARGUMENTS: &[Argument] = &[
    ("message", || text(Draft::QUESTION_LIMIT)),
    ("context", || text(Draft::CONTEXT_LIMIT)),
    ("agent_name", || text(Draft::AGENT_NAME_LIMIT)),
    ("idempotency_key", || text(Draft::KEY_LIMIT)),
];

fn text(limit: usize) -> Value {
    json!({"type": "string", "maxLength": limit})
}

pub(super) fn definition() -> Definition {
    Definition {
        name: NAME,
        title: "Tell a person",
        description: DESCRIPTION,
        annotations: ToolAnnotations::new()
            .read_only(false)
            .destructive(false)
            .idempotent(false)
            .open_world(true),
        arguments: ARGUMENTS.into(),
        required: &["message"],
        result: json!({
            "type": "object",
            "properties": {"id": {"type": "string"}, "message": {"type": "string"}},
            "required": ["id", "message"],
        }),
    }
}

pub(super) async fn call(caller: &Caller, arguments: &Arguments) -> Result<Value, CallError> {
    let missing = || CallError::invalid("message", "is missing or blank", "Say what has happened");
    let draft = Draft {
        context: arguments.block("context", Draft::CONTEXT_LIMIT)?,
        agent_name: arguments.line("agent_name", Draft::AGENT_NAME_LIMIT)?,
        idempotency_key: arguments.line("idempotency_key", Draft::KEY_LIMIT)?,
        ..Draft::notice(arguments.block("message", Draft::QUESTION_LIMIT)?.ok_or_else(missing)?)
    };
    let (notice, news) = match accept(caller, &draft).await? {
        Accepted::New(notice) => (notice, "The notice is on its way."),
        Accepted::Before(notice) => {
            (notice, "This notice was given before, and is not sent again.")
        }
    };
    let message = format!("{news} No answer will come, and it approves nothing.");
    Ok(json!({"id": notice.notice_id(), "message": message}))
}
