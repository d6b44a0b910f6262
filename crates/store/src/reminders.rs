//! Adding a long question's reminders. It is due once before its deadline, so that its people's
//! settings count as they are by then.

use askback_core::asking::Question;
use askback_core::delivery::Delivery;
use askback_core::id::QuestionId;
use futures_util::future::try_join_all;

use crate::delivery::{TRIES, delivery_item};
use crate::table::{Record, Write};
use crate::teams::{PEOPLE_AT_ONCE, while_open};
use crate::{Error, Result, Store};

impl Store {
    /// Reading the question enforces its deadline.
    pub(crate) async fn remind_or_expire(&self, id: QuestionId) -> Result<()> {
        for _ in 0..TRIES {
            let question = self.question(id).await?.filter(|it| it.is_time_to_remind(self.now()));
            let Some(question) = question else { return Ok(()) };
            if self.add_reminders(question).await? {
                return Ok(());
            }
        }
        Err(Error::Contended { kind: Question::KIND })
    }

    /// For as many people as one transaction takes. True once nobody is left.
    async fn add_reminders(&self, mut question: Question) -> Result<bool> {
        let (now, count) = (self.now(), question.deliveries.len());
        let people =
            try_join_all(question.people_to_remind(now).into_iter().map(|it| self.person(it)));
        let mut people = Vec::from_iter(people.await?.into_iter().flatten());
        people.retain(|person| !question.reminders_for(person, now).is_empty());

        let mut writes = Vec::new();
        if !people.is_empty()
            && let Some(first) = self.delivery(question.id, 0).await?
        {
            for person in people.iter().take(PEOPLE_AT_ONCE) {
                let planned = question.reminders_for(person, now);
                let added = Delivery::add_all(&mut question, planned, first.kept_until, now);
                writes.extend(added.iter().map(|it| Write::put(delivery_item(it))));
            }
        }
        let is_the_last = people.len() <= PEOPLE_AT_ONCE;
        let due_at = if is_the_last { question.expires_at } else { now };
        let update = "SET #deliveries = list_append(#deliveries, :added), due_at = :due_at";
        // Of two sweeps at once, the count lets one through.
        let note = while_open(Write::update(question.key(), update), now)
            .and_only_if("size(#deliveries) = :count")
            .bind(":count", count)
            .bind(":added", &question.deliveries[count..])
            .bind(":due_at", due_at.as_millisecond());
        writes.push(note);
        Ok(self.transact(&writes).await? && is_the_last)
    }
}
