//! MCP Tasks: a client that opts in waits by itself, and its model takes one turn.
//!
//! A task is its question, under the same id. Nothing else is stored.

use askback_core::asking::{Ending, Party, Question, Reach, pause_between_looks};
use rmcp::ErrorData;
use rmcp::model::{CallToolResult, DetailedTask, Task, TaskPayload, object};
use serde_json::{Value, json};
use tokio::time::timeout;

use crate::caller::{Caller, TIDYING};
use crate::error::{CallError, NOT_APPROVED, excerpt};
use crate::result::QuestionResult;

/// The task that stands in for this result of `ask_human`, if one should.
///
/// A model sees only how a task ends. So it gets the result itself when that warns of a repeat, or
/// says that nobody could be reached.
pub(crate) async fn instead_of(result: &Value, caller: &Caller) -> Option<Task> {
    let warns = result["duplicate"] == true || result["delivery"] == "failed";
    if result["status"] != "pending" || warns {
        return None;
    }
    let question = timeout(TIDYING, find(caller, result["id"].as_str()?)).await.ok()?.ok()?;
    Some(describe(caller, &question).task)
}

pub(crate) async fn get(caller: &Caller, id: &str) -> Result<DetailedTask, CallError> {
    Ok(describe(caller, &find(caller, id).await?))
}

/// A question that has closed keeps its outcome.
pub(crate) async fn cancel(caller: &Caller, id: &str) -> Result<(), CallError> {
    let ending = Ending::Cancelled { by: Party::Agent, reason: None };
    caller.api.store.close(&find(caller, id).await?, ending).await?;
    Ok(())
}

/// No task asks its client for input, so whatever is sent is passed over. It is never an answer.
pub(crate) async fn update(caller: &Caller, id: &str) -> Result<(), CallError> {
    find(caller, id).await.map(drop)
}

/// A client may hand this to its model, which has not seen the id.
pub(crate) fn refusal(error: &CallError, id: &str) -> ErrorData {
    let id = excerpt(id);
    match error {
        CallError::UnknownQuestion => ErrorData::invalid_params(
            format!("This account has no task `{id}`. {NOT_APPROVED}"),
            None,
        ),
        _ => {
            let message = format!(
                "The server could not reach its storage. Try again in a few seconds, or call \
                 `wait_for_answer` with the id `{id}`. {NOT_APPROVED}"
            );
            ErrorData::internal_error(message, None)
        }
    }
}

async fn find(caller: &Caller, id: &str) -> Result<Question, CallError> {
    caller.question(id.parse().map_err(|_| CallError::UnknownQuestion)?).await
}

fn describe(caller: &Caller, question: &Question) -> DetailedTask {
    let (now, created_at) = (caller.api.store.now(), question.created_at);
    let updated_at = question.outcome.as_ref().map_or(created_at, |outcome| outcome.at);
    let lifetime = question.kept_until(caller.api.limits.retention()).duration_since(created_at);
    let task =
        Task::new(question.id, Default::default(), created_at.to_string(), updated_at.to_string())
            .with_ttl_ms(lifetime.as_millis() as u64);

    let Some(outcome) = &question.outcome else {
        let pause = pause_between_looks(now.duration_since(created_at).unsigned_abs());
        let task = task.with_poll_interval_ms(pause.as_millis() as u64);
        return DetailedTask::new(
            task.with_status_message(progress(question)),
            TaskPayload::Working,
        );
    };
    if let Ending::Cancelled { by: Party::Agent, .. } = outcome.ending {
        let message = format!("An agent cancelled this question. {NOT_APPROVED}");
        return DetailedTask::new(task.with_status_message(message), TaskPayload::Cancelled);
    }
    let result = CallToolResult::structured(json!(QuestionResult::new(question, 0, now)));
    DetailedTask::new(task, TaskPayload::Completed { result: object(json!(result)) })
}

fn progress(question: &Question) -> String {
    match question.reach() {
        Reach::Queued | Reach::Sent => "There is no answer yet, so do not act.".into(),
        Reach::Failed { reasons } => format!(
            "The question could not be sent ({reasons}), so do not act. It stays open in the \
             person's inbox."
        ),
    }
}
