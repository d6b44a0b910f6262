//! What a team's question needs next: a step begun, a vote shown, or the outcome told.

use askback_channels::email::outcome_mail;
use askback_channels::{Channels, Shown};
use askback_core::asking::{Outcome, Question};
use askback_core::id::{PersonId, QuestionId};
use askback_core::people::Person;
use askback_store::{FollowUp, Result};
use askback_views::Reader;
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::{AT_ONCE, Notifier};

impl Notifier {
    pub(crate) async fn follow_up(&self, id: QuestionId) -> Result<()> {
        let store = &self.store;
        let Some(follow_up) = store.follow_up(id).await? else { return Ok(()) };
        let began = store.now();
        let question = store.call_voters(id, &self.members, self.limits).await?;
        // No outcome follows a notice's deadline.
        let Some(question) = question.filter(|it| !(it.is_notice && it.is_overdue(began))) else {
            return store.rest(&follow_up, None).await;
        };
        let (chats, channel) = tokio::join!(
            self.redraw_chats(&question),
            self.update_policy_channel(&follow_up, &question)
        );
        chats.and(channel)?;
        match &question.outcome {
            Some(outcome) => {
                // Whoever closed it has seen the outcome.
                let closer = question.closing_vote().map(|vote| vote.person);
                let others = question.people_reached().into_iter().filter(|&it| Some(it) != closer);
                let mails =
                    Vec::from_iter(others.map(|it| self.tell(&follow_up, &question, outcome, it)));
                stream::iter(mails).buffer_unordered(AT_ONCE).try_collect::<()>().await?;
                store.rest(&follow_up, None).await
            }
            None => store.rest(&follow_up, Some(question.next_step_or_deadline(began))).await,
        }
    }

    async fn tell(
        &self,
        follow_up: &FollowUp,
        question: &Question,
        outcome: &Outcome,
        id: PersonId,
    ) -> Result<()> {
        let store = &self.store;
        let (person, team, context) =
            tokio::try_join!(store.person(id), store.team_of(question), store.context(question))?;
        let person = person.filter(|it| question.may_be_sent_to(it, team.as_ref(), &self.members));
        let Some(person) = person.filter(|it| !sees_it_in_a_chat(it, question)) else {
            return Ok(());
        };
        if !store.claim_telling(follow_up, &id.to_string()).await? {
            return Ok(());
        }
        let reader = &Reader::new(&person.settings).about(question);
        let question = &question.clone().worded_in(person.settings.language);
        let shown = Shown { reader, question, context: context.as_ref() };
        let mail = outcome_mail(shown, question.outcome.as_ref().unwrap_or(outcome), &self.web);
        let Err(error) = self.channels.mailer.send(&person.email, mail).await else {
            return Ok(());
        };
        tracing::warn!(event = "outcome_not_told", question = %question.id, %error);
        self.retry_telling(follow_up, &id.to_string(), question, &error).await
    }
}

fn sees_it_in_a_chat(person: &Person, question: &Question) -> bool {
    question.ways_to(person.id).all().any(|(_, it)| {
        Channels::chats().any(|chat| chat == it.to.channel)
            && it.sent_at().is_some_and(|at| person.trusts(it.to.channel, at))
    })
}
