//! Deleting an account. The person goes at once, which ends every credential. Their questions may
//! be too many for one request, so the sweeper removes those.

use askback_core::asking::Question;
use askback_core::id::AccountId;
use askback_core::people::Person;
use futures_util::future::try_join_all;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::passkeys::factors_of;
use crate::table::{ERASURE_BATCH, Key, Lane, Record, SETTLING, Write, record};
use crate::{Result, Store};

const TRANSACTION_ITEMS: usize = 100;

#[derive(Serialize, Deserialize)]
struct Erasure {
    account: AccountId,
    asked_at: Timestamp,
}

record!(Erasure, "erasure", format = 1, |it| Key::erasure(it.account));

impl Store {
    pub async fn delete_account(&self, person: &Person) -> Result<()> {
        let mut writes = vec![
            Write::delete(Key::person(person.id)).if_present(),
            Write::delete(Key::email(&person.email)),
            erasure_of(person.account, self.now()),
        ];
        writes.extend(factors_of(person).map(Write::delete));
        self.transact(&writes).await.map(drop)
    }

    /// Removes what a deleted account left, until `stop`. It stays due until nothing is left.
    pub async fn erase(&self, account: AccountId, stop: Timestamp) -> Result<()> {
        let Some(erasure) = self.get::<Erasure>(Key::erasure(account)).await? else {
            return Ok(());
        };
        let store = self.leaving_nothing_out();
        for (connection, _) in store.connections(account).await? {
            self.revoke(&connection).await?;
        }
        for approval in store.stored_standing_approvals(account).await? {
            self.end_standing_approval(&approval).await?;
        }
        for project in store.projects(account).await? {
            self.delete_project_since(&project, erasure.asked_at).await?;
        }
        for webhook in store.webhooks(account).await? {
            self.delete_webhook(&webhook).await?;
        }
        let mut changes = Some(0);
        while let Some(after) = changes {
            let page = store.team_changes(account, ERASURE_BATCH, after).await?;
            self.delete_all(page.items.iter().map(Record::key)).await?;
            changes = page.next;
        }
        for are_notices in [false, true] {
            let mut rest = Some(None);
            while let Some(after) = rest {
                if self.now() >= stop {
                    return Ok(());
                }
                let page = match are_notices {
                    true => store.notices(&[account], ERASURE_BATCH, after).await?,
                    false => store.all_questions(account, ERASURE_BATCH, after).await?,
                };
                try_join_all(page.items.iter().map(|it| self.erase_question(it))).await?;
                rest = page.next.map(Some);
            }
        }
        if self.now() >= erasure.asked_at + SETTLING {
            self.write(Write::delete(erasure.key())).await?;
        }
        Ok(())
    }

    async fn erase_question(&self, question: &Question) -> Result<()> {
        let deliveries = (0..=u8::MAX).zip(&question.deliveries).flat_map(|(number, _)| {
            [Key::delivery(question.id, number), Key::comment(question.id, number)]
        });
        let follow_up = question.quorum.as_ref().map(|_| Key::follow_up(question.id));
        // The question goes last, since it is what leads to the rest.
        self.delete_all(
            deliveries.chain(follow_up).chain([Key::context(question.id), question.key()]),
        )
        .await
    }

    async fn delete_all(&self, keys: impl Iterator<Item = Key>) -> Result<()> {
        for some in Vec::from_iter(keys.map(Write::delete)).chunks(TRANSACTION_ITEMS) {
            self.transact(some).await?;
        }
        Ok(())
    }
}

/// Has the sweeper remove what that account leaves.
pub(crate) fn erasure_of(account: AccountId, now: Timestamp) -> Write {
    Write::put(Erasure { account, asked_at: now }.to_item().due(
        Lane::Questions,
        account.as_bytes(),
        now,
    ))
}
