//! What `/v1` has for gates, and no tool has: a scope, and an answer that one call alone collects.

use askback_core::asking::{Draft, StandingApproval};
use serde_json::{Map, Value, json};

use crate::arguments::{Argument, Arguments};
use crate::caller::Caller;
use crate::definition::text_argument;
use crate::error::CallError;
use crate::tools::{ID, Tool, ask_human};

/// Besides those of `ask_human`.
pub(super) const ASKING: &[Argument] = &[
    ("scope", || {
        let description = "What a standing approval would cover, such as `github: create_issue`.";
        text_argument(StandingApproval::SCOPE_LIMIT, description)
    }),
    ("call_key", || {
        let description = "Names one exact call. The same key and content return the same question \
            until it has closed and its answer has been collected.";
        text_argument(Draft::KEY_LIMIT, description)
    }),
];

pub(super) const COLLECTING: &[Argument] = &[
    ID,
    ("token", || {
        text_argument(Draft::KEY_LIMIT, "Random, and the same in each retry of this request.")
    }),
];

pub(super) async fn ask(caller: &Caller, given: Map<String, Value>) -> Result<Value, CallError> {
    let arguments = &Arguments::new(given, &[Tool::AskHuman.arguments(), ASKING].concat())?;
    let draft = Draft {
        scope: arguments.line("scope", StandingApproval::SCOPE_LIMIT)?,
        call_key: arguments.line("call_key", Draft::KEY_LIMIT)?,
        ..ask_human::read_draft(arguments)?
    };
    if draft.call_key.is_some() && draft.idempotency_key.is_some() {
        return Err(CallError::invalid(
            "call_key",
            "came with `idempotency_key`",
            "Send one of them",
        ));
    }
    Ok(json!(ask_human::ask(caller, &draft, arguments).await?))
}

pub(super) async fn collect(
    caller: &Caller,
    given: Map<String, Value>,
) -> Result<Value, CallError> {
    let arguments = Arguments::new(given, COLLECTING)?;
    let token = arguments.line("token", Draft::KEY_LIMIT)?;
    let token =
        token.ok_or_else(|| CallError::invalid("token", "is missing", "Send a random text"))?;
    let question = caller.question(arguments.question_id()?).await?;
    let is_its_own = question.connection == caller.connection.id;
    Ok(json!({"collected": is_its_own && caller.api.store.collect(question.id, &token).await?}))
}
