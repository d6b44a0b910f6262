//! Webhooks, and the posts on their way to them.

mod pace;
mod posts;

use askback_core::asking::Question;
use askback_core::id::PersonId;
use askback_core::id::{AccountId, WebhookId};
use askback_core::webhook::{Subject, Webhook, WebhookPost};
use serde::{Deserialize, Serialize};

pub use self::pace::Pace;
pub(crate) use self::posts::post_item;
use crate::table::{Key, Record, Write, record};
use crate::{Result, Store};

/// Above the limit, which parallel additions can overshoot, and within what a question's
/// transaction can hold.
const MOST_WATCHERS: i32 = 25;

/// Tells the agent's side that a webhook wants questions, without its address.
#[derive(Serialize, Deserialize)]
pub(crate) struct Watcher {
    account: AccountId,
    webhook: WebhookId,
}

record!(Watcher, "watcher", format = 1, |it| Key::watcher(it.account, Some(it.webhook)));

impl Watcher {
    pub(crate) fn posts(&self, owner: PersonId, question: &Question) -> Vec<Write> {
        let now = |subject| WebhookPost::new(self.webhook, owner, subject, question.created_at);
        let posts = match question.outcome {
            // A standing approval has closed it, so nobody was asked.
            Some(_) => vec![now(Subject::Closed { question: question.id })],
            None => vec![
                now(Subject::Asked { question: question.id }),
                WebhookPost::of_closing(self.webhook, owner, question.id, question.expires_at),
            ],
        };
        posts.iter().map(|post| Write::put(post_item(post))).collect()
    }
}

impl Store {
    /// The account's own, and those of all its projects.
    pub async fn webhooks(&self, account: AccountId) -> Result<Vec<Webhook>> {
        self.starting_with(Key::webhook(account, None)).await
    }

    pub async fn webhook(&self, account: AccountId, id: WebhookId) -> Result<Option<Webhook>> {
        self.get(Key::webhook(account, Some(id))).await
    }

    pub async fn add_webhook(&self, webhook: &Webhook) -> Result<()> {
        let watcher = Watcher { account: webhook.account, webhook: webhook.id };
        let items = [webhook.to_item()]
            .into_iter()
            .chain(webhook.project.is_none().then(|| watcher.to_item()));
        self.transact(&Vec::from_iter(items.map(Write::put))).await.map(drop)
    }

    pub async fn delete_webhook(&self, webhook: &Webhook) -> Result<()> {
        self.transact(
            &[webhook.key(), Key::watcher(webhook.account, Some(webhook.id))].map(Write::delete),
        )
        .await
        .map(drop)
    }

    pub(crate) async fn watchers(&self, account: AccountId) -> Result<Vec<Watcher>> {
        self.first_starting_with(MOST_WATCHERS, Key::watcher(account, None)).await
    }
}
