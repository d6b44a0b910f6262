//! What an agent is told of its problem. A receipt is whole without it, so it never holds one up for long.

use std::time::Duration;

use askback_core::feedback::Report;
use askback_store::{Known, Store};
use tokio::task::JoinHandle;
use tokio::time::timeout;

/// How much longer than the report's own write the reading may take.
const GRACE: Duration = Duration::from_millis(200);

/// Reads in the background from now on. Await it once the report is written.
pub(super) fn start_reading(store: &Store, report: &Report) -> impl Future<Output = Known> + use<> {
    let of_the_problem = tokio::spawn({
        let (store, report) = (store.clone(), report.clone());
        async move { store.known_about(&report).await }
    });
    let of_the_tool = tokio::spawn({
        let (store, account, tool) = (store.clone(), report.account, report.group);
        async move { store.note_on_every_problem(account, tool).await }
    });
    async {
        let (known, note) = tokio::join!(if_in_time(of_the_problem), if_in_time(of_the_tool));
        Known { note: known.note.or(note), ..known }
    }
}

async fn if_in_time<T: Default>(reading: JoinHandle<askback_store::Result<T>>) -> T {
    let Ok(Ok(Ok(read))) = timeout(GRACE, reading).await else { return T::default() };
    read
}
