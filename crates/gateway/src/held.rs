//! The calls that the gateway is holding, and the approved ones that it awaits a next round of.

use std::collections::HashMap;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use crate::json::Object;
use crate::message::Id;
use crate::reply::Request;

/// How long an approved call may take to come back with the input that its server asked for.
const INPUT_PATIENCE: Duration = Duration::from_hours(1);

#[derive(Default)]
pub(crate) struct Held {
    /// Whoever takes a call out of here decides what becomes of it.
    pub(crate) calls: HashMap<u64, (Request, CancellationToken)>,
    pub(crate) count: u64,
    pub(crate) tasks: JoinSet<()>,
    /// Approved calls that have not run, since their server first wants input from the client. Each
    /// has the state that it must bring back.
    unfinished: HashMap<String, (Option<String>, Instant)>,
}

impl Held {
    /// Whether it was held.
    pub(crate) fn cancel(&mut self, id: &Id) -> bool {
        let cancelled = self.calls.extract_if(|_, (request, _)| request.id.key() == id.key());
        cancelled.map(|(_, (_, stop))| stop.cancel()).count() > 0
    }

    pub(crate) fn note_result(&mut self, call: String, result: &Object<'_>) {
        if result.read::<String>("resultType").as_deref() == Some("input_required") {
            self.unfinished.retain(|_, (_, since)| since.elapsed() < INPUT_PATIENCE);
            self.unfinished.insert(call, (result.read("requestState"), Instant::now()));
        }
    }

    /// Whether it is the next round of an approved call, which it can be only once.
    pub(crate) fn continues(&mut self, call: &str, params: &Object<'_>) -> bool {
        let state = params.read::<String>("requestState");
        let is_awaited =
            |(awaited, since): &(_, Instant)| *awaited == state && since.elapsed() < INPUT_PATIENCE;
        (state.is_some() || params.get("inputResponses").is_some())
            && self.unfinished.get(call).is_some_and(is_awaited)
            && self.unfinished.remove(call).is_some()
    }
}
