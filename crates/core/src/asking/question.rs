//! A question, as a waiting call polls it.

use super::quorum::{Quorum, Voter};
use crate::id::PersonId;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Choice, Edit, End, Ending, Fields, Options, Outcome, Party, Progress, Skip, Status};
use crate::clock::DAY;
use crate::cursor::Cursor;
use crate::id::{AccountId, ConnectionId, QuestionId};
use crate::people::Channel;
use crate::text::Text;

/// How long an idempotency key stands for its question.
pub const KEY_LIFETIME: SignedDuration = SignedDuration::from_hours(7 * 24);
/// The context is kept apart: it can be large, and each poll is billed by size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub id: QuestionId,
    pub account: AccountId,
    pub connection: ConnectionId,
    /// As it was at the time, so that the record outlives the connection.
    pub connection_name: Text,
    /// The agent's own claim.
    pub agent_name: Option<Text>,
    pub text: Text,
    pub options: Options,
    #[serde(default)]
    pub fields: Fields,
    pub has_context: bool,
    /// What a standing approval would cover. Only a gate sends one.
    pub scope: Option<Text>,
    pub created_at: Timestamp,
    pub expires_at: Timestamp,
    /// How the same question ended, when it was asked shortly before.
    pub previous: Option<Outcome>,
    /// Indexed by the delivery's number.
    pub deliveries: Vec<Progress>,
    /// Whether an agent has heard that every delivery failed. Until then a wait returns at once;
    /// afterwards it holds as usual, or the agent would spin.
    pub failure_told: bool,
    /// It tries one channel, or tells of a changed factor, so neither quiet hours nor "off" hold it back.
    #[serde(default)]
    pub is_trial: bool,
    /// It only tells. It is delivered as a question is, until `expires_at`, and never has an outcome.
    #[serde(default)]
    pub is_notice: bool,
    /// For a team's question: who is asked, and how they have voted.
    pub quorum: Option<Quorum>,
    pub outcome: Option<Outcome>,
    /// The token of the one call that has collected the outcome.
    pub collector: Option<Text>,
}

/// Whether the question has reached anyone, over all its deliveries.
#[derive(Debug, PartialEq, Eq)]
pub enum Reach {
    Queued,
    Sent,
    Failed { reasons: String },
}

impl Question {
    pub fn status(&self) -> Status {
        self.outcome.as_ref().map_or(Status::Pending, Outcome::status)
    }

    /// Whether there is more to it than its text and its options.
    pub fn has_more_to_read(&self) -> bool {
        self.has_context || self.previous.is_some() || !self.fields.is_empty()
    }

    /// Whether no one person's answer can release anything.
    pub(super) fn needs_several(&self) -> bool {
        self.quorum.as_ref().is_some_and(|quorum| quorum.approvals > 1)
    }

    /// By its policy. A person may also [choose one](crate::people::Settings::passkey_for_decisions).
    pub fn requires_passkey(&self) -> bool {
        self.quorum.as_ref().is_some_and(|quorum| quorum.require_passkey)
    }

    pub fn choice(&self) -> Option<&Choice> {
        match &self.outcome.as_ref()?.ending {
            Ending::Answered { reply, .. } => reply.choice(),
            _ => None,
        }
    }

    /// What was changed with its answer, or while it is open by those who have voted.
    pub fn edits(&self) -> &[Edit] {
        let choice = match self.outcome {
            Some(_) => self.choice(),
            None => self.quorum.as_ref().and_then(|it| it.votes().next()?.choice.as_ref()),
        };
        choice.map_or(&[], |choice| &choice.edits)
    }

    /// Whether a person's answer waits for the call to come back. It does for as long as the question
    /// could have, and at most a day.
    pub(super) fn awaits_collection(&self, now: Timestamp) -> bool {
        let kept_for = self.expires_at.duration_since(self.created_at).min(DAY);
        let is_a_persons = |outcome: &Outcome| match outcome.ending {
            Ending::Answered { .. } => !outcome.is_by_a_standing_approval(),
            Ending::Cancelled { by, .. } => by == Party::Person,
            Ending::Expired => false,
        };
        self.collector.is_none()
            && self.outcome.as_ref().is_some_and(|it| is_a_persons(it) && now < it.at + kept_for)
    }

    /// Past its deadline, with the expiry not yet written.
    pub fn is_overdue(&self, now: Timestamp) -> bool {
        self.outcome.is_none() && now >= self.expires_at
    }

    pub fn expiry(&self) -> Outcome {
        Outcome { at: self.expires_at, ending: Ending::Expired }
    }

    /// When the question may be deleted: never while an idempotency key still leads to it.
    pub fn kept_until(&self, retention: SignedDuration) -> Timestamp {
        (self.expires_at + retention).max(self.created_at + KEY_LIFETIME)
    }

    pub fn reach(&self) -> Reach {
        let mut reasons = Vec::new();
        // A team's deliveries are added step by step.
        let is_to_come = |voter: &Voter| !self.has_deliveries_to(voter.person);
        let mut under_way = self.quorum.iter().flat_map(Quorum::remaining).any(is_to_come);
        for progress in &self.deliveries {
            let channel = progress.to.channel.name();
            match &progress.end {
                Some(End::Sent { .. }) => return Reach::Sent,
                Some(End::Failed { reason, .. }) => reasons.push(format!("{channel}: {reason}")),
                Some(End::Skipped { why: Skip::QuietHours, .. }) => {
                    reasons.push(format!("{channel}: quiet hours last past the deadline"));
                }
                Some(End::Skipped { why: Skip::TurnedOff, .. }) => {
                    reasons.push(format!("{channel}: turned off"))
                }
                Some(End::Skipped { why: Skip::Closed, .. }) => {}
                None => under_way = true,
            }
        }
        if self.quorum.is_some() {
            reasons.sort();
            reasons.dedup();
        }
        match under_way || reasons.is_empty() {
            true => Reach::Queued,
            false => Reach::Failed { reasons: reasons.join("; ") },
        }
    }

    /// Every channel that it names.
    pub fn channels(&self) -> impl Iterator<Item = Channel> {
        let answered_via = self.previous.iter().filter_map(|outcome| match outcome.ending {
            Ending::Answered { via, .. } => via.channel(),
            _ => None,
        });
        self.deliveries.iter().map(|progress| progress.to.channel).chain(answered_via)
    }

    pub fn has_deliveries_to(&self, person: PersonId) -> bool {
        self.deliveries.iter().any(|progress| progress.to.person == person)
    }

    /// Each with its number.
    pub fn deliveries_on(&self, channel: Channel) -> impl Iterator<Item = (u8, &Progress)> {
        (0..=u8::MAX)
            .zip(&self.deliveries)
            .filter(move |(_, progress)| progress.to.channel == channel)
    }

    /// Whether the question is open, has reached nobody, and no agent knows yet.
    pub fn has_untold_failure(&self) -> bool {
        self.outcome.is_none() && !self.failure_told && matches!(self.reach(), Reach::Failed { .. })
    }
}

impl Cursor<QuestionId> {
    /// Where the question stands in every listing.
    pub fn of(question: &Question) -> Self {
        Self::at(question.created_at, question.id)
    }
}
