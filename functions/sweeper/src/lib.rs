//! Finds what is due and writes the change: it expires questions, adds reminders, readies deliveries
//! that are to be retried or that the stream missed, and clears what was deleted. It never sends a question.

use askback_announcer::Announcer;
use askback_core::webhook::WebhookPost;
use askback_store::{DuePartition, Paged, Result, Stack, Store};
use futures_util::future::join_all;
use futures_util::{StreamExt, stream};
use jiff::{SignedDuration, Timestamp};

/// A sweep stops before the next one starts, and leaves the rest to it.
const BUDGET: SignedDuration = SignedDuration::from_secs(40);
const AT_ONCE_PER_PARTITION: usize = 4;

pub struct Sweeper {
    pub store: Store,
    pub stack: Stack,
}

impl Sweeper {
    /// A fault is logged and passed over. What it concerned stays due, for the next sweep.
    pub async fn sweep(&self) {
        self.sweep_until(self.store.now() + BUDGET).await;
    }

    /// Also sends the posts that were due. Nothing queues behind a sweep, so unlike the stream it
    /// can wait for a webhook that is slow or takes one message a second.
    pub async fn sweep_and_post(&self, announcer: &Announcer) {
        let stop = self.store.now() + BUDGET;
        log_fault(self.store.save_allowed_emails(&announcer.members.others.allowed).await);
        announcer.post_patiently(self.sweep_until(stop).await, stop).await;
    }

    /// Gives the posts that it readied.
    async fn sweep_until(&self, stop: Timestamp) -> Vec<WebhookPost> {
        log_fault(self.store.save_stack(&self.stack).await);
        join_all(DuePartition::every().map(|partition| self.drain(partition, stop))).await.concat()
    }

    /// Does all that is due in one partition, a page at a time.
    async fn drain(&self, partition: DuePartition, stop: Timestamp) -> Vec<WebhookPost> {
        let (store, mut readied, mut rest) = (&self.store, Vec::new(), Some(partition));
        while let Some(partition) = rest.filter(|_| store.now() < stop)
            && let Some(Paged { items, next }) = log_fault(store.due_items(partition).await)
        {
            let handled = stream::iter(items).map(|item| store.handle_due(item, stop));
            let handled: Vec<_> = handled.buffer_unordered(AT_ONCE_PER_PARTITION).collect().await;
            readied.extend(handled.into_iter().filter_map(log_fault).flatten());
            rest = next;
        }
        readied
    }
}

fn log_fault<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| tracing::error!(event = "sweep_fault", %error)).ok()
}
