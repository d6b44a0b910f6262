//! The gateway's questions: asking them, and withdrawing those that no call will come back for.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow};
use askback_core::access::random_text;
use askback_core::id::QuestionId;
use askback_core::origin::Origin;
use askback_gate::{Client, Collected};
use askback_views::Wording;
use futures_util::future::join_all;
use tokio::sync::OnceCell;
use tokio::time::{Instant, timeout_at};
use tokio_util::sync::CancellationToken;

use crate::question::Call;

pub(crate) struct Approvals {
    pub(crate) askback: Result<(Origin, String), String>,
    /// Made at the first question, since reading the root certificates would slow the start.
    client: OnceCell<Client>,
    /// Part of each call's key, so that no answer from before a crash releases a call after it.
    run: String,
    open: Mutex<HashMap<QuestionId, Open>>,
}

struct Open {
    waiting_calls: usize,
    until: Instant,
    words: Wording,
}

impl Approvals {
    pub(crate) fn new(askback: Result<(Origin, String), String>) -> Self {
        Self { askback, client: OnceCell::new(), run: random_text(), open: Mutex::default() }
    }

    /// Asks, or continues the question of an identical call. Once `stopped`, the question is
    /// withdrawn unless another call waits for it.
    pub(crate) async fn decide(
        &self,
        call: &Call<'_>,
        deadline: Instant,
        stopped: &CancellationToken,
    ) -> Result<Collected> {
        let client = self.client().await?;
        let words = client.wording().await;
        let question = call.question(client, words)?;
        if stopped.is_cancelled() {
            return Ok(Collected::Pending);
        }
        // Not stopped halfway, since only its reply names the question.
        let asking = client.ask_about(format!("{} {}", self.run, call.exactly()), question);
        let asked = timeout_at(deadline, asking).await.context("askback did not answer")??;

        let (id, now) = (asked.id, Instant::now());
        let open = Open { waiting_calls: 0, until: now + asked.time_left(), words };
        self.open().retain(|_, open| open.waiting_calls > 0 || open.until > now);
        self.open().entry(id).or_insert(open).waiting_calls += 1;
        let collected = stopped.run_until_cancelled(client.collect(asked, deadline)).await;

        let is_unwanted = self.leave(id, collected.as_ref());
        if is_unwanted && collected.is_none() {
            _ = client.cancel(id, &words.call_given_up()).await;
        }
        collected.unwrap_or(Ok(Collected::Pending))
    }

    /// Whether that was the last call to want the question. A pending one will be repeated.
    fn leave(&self, id: QuestionId, collected: Option<&Result<Collected>>) -> bool {
        let mut open = self.open();
        let Some(question) = open.get_mut(&id) else { return false };
        question.waiting_calls -= 1;
        let may_be_repeated = matches!(collected, Some(Ok(Collected::Pending) | Err(_)));
        question.waiting_calls == 0 && !may_be_repeated && open.remove(&id).is_some()
    }

    /// Those that no call is waiting for at this moment.
    pub(crate) async fn withdraw_the_rest(&self) {
        let Some(client) = self.client.get() else { return };
        let rest = Vec::from_iter(self.open().extract_if(|_, open| open.waiting_calls == 0));
        let withdraw =
            async |(id, open): (_, Open)| client.cancel(id, &open.words.call_given_up()).await;
        join_all(rest.into_iter().map(withdraw)).await;
    }

    async fn client(&self) -> Result<&Client> {
        let (api, key) = self.askback.clone().map_err(|why| anyhow!(why))?;
        self.client.get_or_try_init(|| async { Client::new(api, key) }).await
    }

    fn open(&self) -> MutexGuard<'_, HashMap<QuestionId, Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
