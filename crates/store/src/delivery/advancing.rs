//! Moving a delivery from one state to the next.

use askback_core::asking::End;
use askback_core::delivery::Delivery;
use askback_core::id::QuestionId;
use askback_core::people::Channel;

use crate::table::{Item, Key, Lane, Record, Write};
use crate::{Error, Result, Store};

/// Each lost try means that another of the question's deliveries has moved, and a batch has 25 at most.
pub(crate) const TRIES: usize = 30;

/// A delivery stays in the due index until it ends, so the sweeper finds what the stream missed.
pub(crate) fn delivery_item(delivery: &Delivery) -> Item {
    let item = delivery.to_item().kept_until(delivery.kept_until);
    match delivery.due_at() {
        Some(at) => item.due(Lane::Questions, delivery.question.as_bytes(), at),
        None => item,
    }
}

impl Store {
    pub async fn delivery(&self, question: QuestionId, number: u8) -> Result<Option<Delivery>> {
        self.get(Key::delivery(question, number)).await
    }

    /// Replaces `from` with `to`. False when someone else has moved the delivery on since.
    pub async fn advance(&self, from: &Delivery, to: &Delivery) -> Result<bool> {
        let Some(note) = note(to).filter(|_| from.end().is_none() || from.end() != to.end()) else {
            return Ok(self.write(replace(from, to)).await?.applied);
        };
        for _ in 0..TRIES {
            let fallback = if to.gives_way() { self.fall_back_from(to).await? } else { None };
            let mut writes = fallback.unwrap_or_else(|| vec![note.clone()]);
            writes.push(replace(from, to));
            if self.transact(&writes).await? {
                if let Some(End::Failed { reason, .. }) = to.end() {
                    // The stack's alarm counts this event.
                    let (question, channel) = (to.question, to.to.channel.name());
                    tracing::warn!(event = "delivery_failed", %question, channel, reason);
                }
                return Ok(true);
            }
            if self
                .delivery(to.question, to.number)
                .await?
                .is_none_or(|it| it.revision != from.revision)
            {
                return Ok(false);
            }
        }
        Err(Error::Contended { kind: Delivery::KIND })
    }

    /// For a bounce, which may come twice, or before the sending is recorded.
    pub async fn fail_mail(&self, question: QuestionId, number: u8, reason: &str) -> Result<()> {
        let can_fail = |it: &Delivery| {
            it.to.channel == Channel::Email && !matches!(it.end(), Some(End::Failed { .. }))
        };
        for _ in 0..TRIES {
            let Some(mail) = self.delivery(question, number).await?.filter(can_fail) else {
                return Ok(());
            };
            if self.advance(&mail, &mail.failed(reason.into(), self.now())).await? {
                return Ok(());
            }
        }
        Err(Error::Contended { kind: Delivery::KIND })
    }

    /// For one that is to be retried, or that the stream or a notifier dropped.
    pub(crate) async fn offer_delivery_again(&self, key: Key) -> Result<()> {
        let Some(delivery) = self.get::<Delivery>(key).await? else { return Ok(()) };
        let question = self.settled_question_or_notice(delivery.question).await?;
        match question.and_then(|question| delivery.swept(&question, self.now())) {
            Some(next) => self.advance(&delivery, &next).await.map(drop),
            None => Ok(()),
        }
    }
}

/// Tells the question how the delivery ended, or why it is being retried.
fn note(delivery: &Delivery) -> Option<Write> {
    let set = |field| {
        let update = format!("SET #deliveries[{}].#{field} = :news", delivery.number);
        Write::update(Key::question(delivery.question), update).if_present()
    };
    match delivery.end() {
        Some(end) => Some(set("end").bind(":news", end)),
        None => delivery.retry_reason().map(|reason| set("trouble").bind(":news", reason)),
    }
}

pub(crate) fn replace(from: &Delivery, to: &Delivery) -> Write {
    Write::put(delivery_item(to)).replacing(from.revision, to.revision)
}
