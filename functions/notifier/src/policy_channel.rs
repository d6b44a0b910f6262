//! Posting a team's question in its policy's Slack channel, and keeping that message up to date.

use askback_channels::Shown;
use askback_channels::slack::{PolicyChannel, SlackApp};
use askback_core::asking::{Question, Quorum};
use askback_core::delivery::SendError;
use askback_core::people::Settings;
use askback_store::{FollowUp, Result};
use askback_views::Reader;

use crate::Notifier;

const POSTING: &str = "channel";
/// Nobody claims it: making the same edit twice changes nothing.
const REDRAWING: &str = "redraw";

impl Notifier {
    pub(crate) async fn update_policy_channel(
        &self,
        follow_up: &FollowUp,
        question: &Question,
    ) -> Result<()> {
        let has_a_channel = question.quorum.as_ref().is_some_and(|it| it.slack_channel.is_some());
        let Some(app) = self.channels.slack.as_ref().filter(|_| has_a_channel) else {
            return Ok(());
        };
        self.show_in_channel(app, follow_up, question).await?;

        // If it closed meanwhile, that edit may have landed on top of the outcome's.
        if question.outcome.is_none()
            && question.has_news()
            && let Some(closed) =
                self.store.stored_question(question.id).await?.filter(|it| it.outcome.is_some())
        {
            self.show_in_channel(app, follow_up, &closed).await?;
        }
        Ok(())
    }

    async fn show_in_channel(
        &self,
        app: &SlackApp,
        follow_up: &FollowUp,
        question: &Question,
    ) -> Result<()> {
        let store = &self.store;
        let (team, context) = tokio::try_join!(store.team_of(question), store.context(question))?;
        let Some((team, quorum)) = team.zip(question.quorum.as_ref()) else { return Ok(()) };
        // A channel that the policy has lost since learns nothing new.
        if team
            .settings
            .policy(&quorum.policy)
            .is_none_or(|it| it.slack_channel != quorum.slack_channel)
        {
            return Ok(());
        }
        let reader = &Reader::new(&Settings { language: team.language, ..Settings::default() })
            .about(question);
        let worded = &question.clone().worded_in(team.language);
        let channel = PolicyChannel {
            app,
            shown: Shown { reader, question: worded, context: context.as_ref() },
            web: &self.web,
        };

        let Some(message) = &follow_up.channel_message else {
            let id = quorum.slack_channel.as_ref().filter(|_| question.outcome.is_none());
            if let Some(id) = id
                && store.claim_telling(follow_up, POSTING).await?
            {
                match channel.post(id.as_written()).await {
                    Ok(message) => store.note_channel_message(follow_up, &message).await?,
                    Err(error) => self.note_failure(follow_up, POSTING, question, &error).await?,
                }
            }
            return Ok(());
        };
        if question.has_news()
            && let Err(error) = channel.redraw(message).await
        {
            self.note_failure(follow_up, REDRAWING, question, &error).await?;
        }
        match question.outcome {
            None if !question.is_notice => {
                self.mention_new_steps(&channel, follow_up, message, quorum).await
            }
            _ => Ok(()),
        }
    }

    /// The first people asked get no mention: their own messages have just gone out with this one.
    async fn mention_new_steps(
        &self,
        channel: &PolicyChannel<'_>,
        follow_up: &FollowUp,
        message: &str,
        quorum: &Quorum,
    ) -> Result<()> {
        let first = quorum.voters.first().map(|voter| voter.step);
        let later = Vec::from_iter(
            quorum.awaited(self.store.now()).filter(|voter| Some(voter.step) != first),
        );
        for step in later.chunk_by(|one, other| one.step == other.step) {
            let claim = format!("step {}", step[0].step);
            let people = Vec::from_iter(step.iter().map(|voter| &voter.email));
            if self.store.claim_telling(follow_up, &claim).await?
                && let Err(error) = channel.mention(message, &people).await
            {
                self.note_failure(follow_up, &claim, channel.shown.question, &error).await?;
            }
        }
        Ok(())
    }

    async fn note_failure(
        &self,
        follow_up: &FollowUp,
        claim: &str,
        question: &Question,
        error: &SendError,
    ) -> Result<()> {
        // The stack's alarm counts a failed delivery.
        let event = if claim == POSTING && !error.may_pass() {
            "delivery_failed"
        } else {
            "channel_not_updated"
        };
        tracing::warn!(event, question = %question.id, channel = "slack", reason = %error);
        self.retry_telling(follow_up, claim, question, error).await
    }
}
