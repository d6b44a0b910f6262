//! Beginning a step: giving each of its members their deliveries.

use askback_core::asking::{Question, schedule};
use askback_core::delivery::Delivery;
use askback_core::id::QuestionId;
use askback_core::limits::Limits;
use askback_core::people::{Members, Standing};
use futures_util::future::try_join_all;

use super::votes::{TRIES, while_open, with_quorum};
use crate::delivery::delivery_item;
use crate::table::{Record, Write};
use crate::{Error, Result, Store};

/// A transaction takes 100 items, and each person has a delivery for each channel.
pub(crate) const PEOPLE_AT_ONCE: usize = 17;

impl Store {
    /// Gives the question once no step is left to begin now.
    pub async fn call_voters(
        &self,
        id: QuestionId,
        stack: &Members,
        limits: Limits,
    ) -> Result<Option<Question>> {
        let mut lost = 0;
        while lost < TRIES {
            let Some(read) = self.question_or_notice(id).await? else { return Ok(None) };
            let (mut changed, now) = (read.clone(), self.now());
            if read.outcome.is_some() || read.is_overdue(now) {
                return Ok(Some(read));
            }
            changed.escalate_if_stalled(now);
            let called = changed.voters_to_call(now).into_iter().take(PEOPLE_AT_ONCE);
            let (kept_until, mut writes) = (read.kept_until(limits.retention()), Vec::new());
            for person in
                try_join_all(called.map(|it| self.person(it))).await?.into_iter().flatten()
            {
                // Someone who is no longer let in gets a delivery too, which fails and says why.
                let standing = stack.standing(&person.email).unwrap_or(Standing::Member);
                let planned = schedule::plan(&person, standing, now, read.expires_at);
                let added = Delivery::add_all(&mut changed, planned, kept_until, now);
                writes.extend(added.iter().map(|it| Write::put(delivery_item(it))));
            }
            if changed == read {
                return Ok(Some(read));
            }
            // Appended, so that the ends of earlier deliveries can be noted meanwhile.
            let update = "SET #quorum = :quorum, #deliveries = list_append(#deliveries, :added)";
            let write = while_open(Write::update(read.key(), update), now)
                .and_only_if("size(#deliveries) = :count")
                .bind(":count", read.deliveries.len())
                .bind(":added", &changed.deliveries[read.deliveries.len()..]);
            writes.push(with_quorum(write, &changed));
            lost += usize::from(!self.transact(&writes).await?);
        }
        Err(Error::Contended { kind: Question::KIND })
    }
}
