//! Holding a call until there is news, for no longer than clients will wait.

use std::time::Duration;

use askback_core::asking::Question;
use askback_store::{Result, Store};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};

use crate::arguments::Arguments;
use crate::caller::{Caller, TIDYING};
use crate::error::CallError;
use crate::result::QuestionResult;

/// Clients give up on a call at 60 s.
const LONGEST_SECONDS: u32 = 45;
const POLL: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub(crate) struct Wait(u32);

impl Wait {
    pub(crate) fn schema() -> Value {
        json!({
            "type": "integer", "minimum": 0, "maximum": LONGEST_SECONDS,
            "description": "How long this call waits for the outcome. Default 45; 0 returns at \
                once. The end of a wait never closes the question.",
        })
    }

    pub(crate) fn read(arguments: &Arguments) -> Result<Self, CallError> {
        Ok(Self(arguments.clamped("wait_seconds", LONGEST_SECONDS)?.unwrap_or(LONGEST_SECONDS)))
    }

    /// No fault fails it: the question exists, so the agent must get its id.
    pub(crate) async fn on(
        self,
        caller: &Caller,
        mut question: Question,
        attempt: u32,
    ) -> Result<QuestionResult, CallError> {
        let was_open = question.outcome.is_none();
        let store = &caller.api.store;
        let until = caller.arrived + SignedDuration::from_secs(self.0.into());
        let waited = !must_wait(store, &question, until)
            || hold(caller, &mut question, until).await.unwrap_or_else(|error| {
                tracing::error!(event = "wait_fault", question = %question.id, %error);
                false
            });
        if was_open
            && question.outcome.is_some()
            && timeout(TIDYING, caller.was_revoked()).await == Ok(true)
        {
            return Err(CallError::Revoked);
        }
        if question.has_untold_failure() {
            // If this is lost, the next call merely returns early too.
            _ = timeout(TIDYING, store.note_failure_told(question.id)).await;
        }
        let result = QuestionResult::new(&question, attempt, store.now());
        Ok(if waited { result } else { result.could_not_wait() })
    }
}

fn must_wait(store: &Store, question: &Question, until: Timestamp) -> bool {
    question.outcome.is_none() && !question.has_untold_failure() && store.now() < until
}

/// False when this call may not wait, or every slot for waiting calls is taken.
async fn hold(caller: &Caller, question: &mut Question, until: Timestamp) -> Result<bool> {
    let (store, slots) = (&caller.api.store, caller.api.limits.max_holds);
    if !caller.may_wait {
        return Ok(false);
    }
    if slots == 0 {
        return poll(caller, question, until).await.map(|()| true);
    }
    let Some(hold) = store.take_hold(slots).await? else { return Ok(false) };
    let polled = poll(caller, question, until).await;
    _ = timeout(TIDYING, store.free_hold(hold)).await;
    polled.map(|()| true)
}

async fn poll(caller: &Caller, question: &mut Question, until: Timestamp) -> Result<()> {
    let store = &caller.api.store;
    // The time of a read counts towards the interval. Each call keeps to its own beat, or all those
    // that one pause had held up would read in a burst from then on.
    let mut polls = interval_at(Instant::now() + POLL, POLL);
    polls.set_missed_tick_behavior(MissedTickBehavior::Skip);
    while must_wait(store, question, until) && !caller.hung_up.is_cancelled() {
        polls.tick().await;
        let Some(latest) = store.question(question.id).await? else { break };
        *question = latest;
    }
    Ok(())
}
