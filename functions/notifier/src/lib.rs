//! Turns the table's changes into messages, and records how each went. It never decides an outcome.

mod bounces;
mod chats;
mod follow_up;
mod policy_channel;
mod released;
mod retry;

use askback_channels::{Channels, Sending, Services, Shown};
use askback_core::access::StackSecret;
use askback_core::asking::{Question, Skip};
use askback_core::delivery::Delivery;
use askback_core::limits::Limits;
use askback_core::origin::Origin;
use askback_core::people::Members;
use askback_lambda::stream::{readable, to_offer_again};
use askback_store::{Change, Result, Store};
use askback_views::Reader;
use aws_lambda_events::dynamodb::{Event, EventRecord};
use aws_lambda_events::streams::DynamoDbEventResponse;
use futures_util::future::join_all;

#[doc(hidden)]
pub use crate::released::Announcer;

/// Of one question's edits, or of its mails about the outcome.
const AT_ONCE: usize = 5;

pub struct Notifier {
    pub store: Store,
    pub channels: Channels,
    pub members: Members,
    pub limits: Limits,
    pub secret: StackSecret,
    pub web: Origin,
}

impl Notifier {
    /// Names the records that the table failed, so that Lambda offers them again.
    pub async fn handle(&self, event: Event) -> DynamoDbEventResponse {
        let failed = join_all(event.records.into_iter().map(|record| self.handle_record(record)));
        to_offer_again(failed.await.into_iter().flatten())
    }

    /// Gives the record's sequence number if it failed.
    async fn handle_record(
        &self,
        EventRecord { change, .. }: EventRecord,
    ) -> Option<Option<String>> {
        let (question, result) = match readable(Change::read(change.old_image, change.new_image))? {
            Change::Ready(delivery) => (delivery.question, self.deliver(&delivery).await),
            Change::FollowUp(question) => (question, self.follow_up(question).await),
            Change::Closed(question) => {
                let (shown, readied) = tokio::join!(
                    self.after_closing(&question),
                    self.store.ready_closing_posts(question.id)
                );
                (question.id, shown.and(readied))
            }
        };
        let error = result.err()?;
        tracing::error!(event = "delivery_interrupted", %question, %error);
        Some(change.sequence_number)
    }

    /// The record only says where to look: it may be a repeat, or older than the sweeper's last
    /// offer. Of two notifiers that find the same delivery ready, one gets the lease.
    async fn deliver(&self, offered: &Delivery) -> Result<()> {
        let store = &self.store;
        let (delivery, question, person) = tokio::try_join!(
            store.delivery(offered.question, offered.number),
            store.question_or_notice(offered.question),
            store.person(offered.to.person),
        )?;
        let (Some(ready), Some(question), Some(person)) =
            (&delivery.filter(Delivery::is_ready), question, person)
        else {
            return Ok(());
        };
        if ready.posted.is_some() {
            return self.redraw_chat(ready.number, &question).await;
        }
        if let Some(instead) =
            ready.instead_of_sending(&question, &person, &self.members, store.now())
        {
            return store.advance(ready, &instead).await.map(drop);
        }
        let context = store.context(&question).await?;

        let mut leased = ready.leased(store.now());
        if !store.advance(ready, &leased).await? {
            return Ok(());
        }
        // A phone or a member that was removed while the lease was being taken must get nothing.
        let Some(person) = store.person(person.id).await? else { return Ok(()) };
        if !question.may_be_sent_to(
            &person,
            store.team_of(&question).await?.as_ref(),
            &self.members,
        ) {
            return store
                .advance(&leased, &leased.skipped(Skip::Closed, store.now()))
                .await
                .map(drop);
        }
        let reader = Reader::new(&person.settings).about(&question);
        let reader = &match question.is_reminder(leased.number) {
            true => reader.reminded(question.expires_at.duration_since(store.now())),
            false => reader,
        };
        let question = question.worded_in(person.settings.language);
        let shown = Shown { reader, question: &question, context: context.as_ref() };
        let sending = Sending { delivery: &mut leased, shown, person: &person, web: &self.web };
        let result = self.services().send(sending).await;
        if let Err(error) = &result
            && error.may_pass()
        {
            tracing::warn!(event = "delivery_delayed", question = %question.id, %error);
        }
        let next = leased.attempted(result, question.expires_at, store.now());
        // If the question closed or got a vote during the send, its record found no message to edit.
        if store.advance(&leased, &next).await?
            && next.posted.is_some()
            && let Some(question) = store.stored_question(question.id).await?
        {
            self.redraw_chat(next.number, &question).await?;
        }
        Ok(())
    }

    async fn after_closing(&self, question: &Question) -> Result<()> {
        match question.quorum {
            Some(_) => self.follow_up(question.id).await,
            None => self.redraw_chats(question).await,
        }
    }

    fn services(&self) -> Services<'_> {
        let Self { store, channels, members, limits, secret, .. } = self;
        Services { store, channels, members, limits: *limits, secret }
    }
}
