//! A delivery, and each step from one state to the next.

use crate::asking::{MOST_DELIVERIES, Quorum};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{SendError, State};
use crate::asking::{End, Progress, Question, Recipient, Skip, Status};
use crate::id::{QuestionId, Revision};

const FIRST_RETRY: SignedDuration = SignedDuration::from_secs(30);
const SLOWEST_RETRY: SignedDuration = SignedDuration::from_mins(15);
const EDIT_ATTEMPTS: u32 = 6;

/// A message in a chat that still has its buttons.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SentMessage {
    pub chat: i64,
    pub message: i64,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delivery {
    pub question: QuestionId,
    pub number: u8,
    pub to: Recipient,
    #[serde(flatten)]
    pub state: State,
    pub attempts: u32,
    pub last_error: Option<String>,
    /// Of a question that takes several Telegram messages. A retry carries on from there.
    pub parts_sent: usize,
    pub posted: Option<SentMessage>,
    /// Names that message, for a chat whose ids are not numbers.
    pub message_id: Option<String>,
    pub revision: Revision,
    pub kept_until: Timestamp,
}

impl Delivery {
    /// The deliveries of a new question.
    pub fn plan(question: &Question, kept_until: Timestamp) -> impl Iterator<Item = Self> {
        (0..).zip(&question.deliveries).map(move |(number, progress)| {
            Self::new(question.id, number, progress, kept_until, question.created_at)
        })
    }

    /// Gives the question one more, beside this one.
    pub fn add_to(&self, question: &mut Question, progress: Progress, now: Timestamp) -> Self {
        let number = question.deliveries.len() as u8;
        let added = Self::new(question.id, number, &progress, self.kept_until, now);
        question.deliveries.push(progress);
        added
    }

    /// Gives a team's question a member's deliveries, or as many as there is room for.
    pub fn add_all(
        question: &mut Question,
        planned: Vec<Progress>,
        kept_until: Timestamp,
        now: Timestamp,
    ) -> Vec<Self> {
        let free = question.deliveries.len()..MOST_DELIVERIES;
        let add = |(number, progress): (usize, Progress)| {
            let added = Self::new(question.id, number as u8, &progress, kept_until, now);
            question.deliveries.push(progress);
            added
        };
        free.zip(planned).map(add).collect()
    }

    fn new(
        question: QuestionId,
        number: u8,
        progress: &Progress,
        kept_until: Timestamp,
        now: Timestamp,
    ) -> Self {
        Self {
            question,
            number,
            to: progress.to,
            state: State::planned(progress.planned_at, now),
            attempts: 0,
            last_error: None,
            parts_sent: 0,
            posted: None,
            message_id: None,
            revision: Revision::random(),
            kept_until,
        }
    }

    pub fn due_at(&self) -> Option<Timestamp> {
        self.state.due_at()
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.state, State::Ready { .. })
    }

    /// How the question's own journey ended, whatever is left to do about a posted message.
    pub fn end(&self) -> Option<End> {
        match (&self.state, self.posted) {
            (_, Some(posted)) => Some(End::Sent { at: posted.at }),
            (State::Ended(end), None) => Some(end.clone()),
            (_, None) => None,
        }
    }

    /// Held back by its delay or by quiet hours, and not by a failure.
    pub fn awaits_its_turn(&self) -> bool {
        matches!(self.state, State::Waiting { .. }) && self.attempts == 0 && self.posted.is_none()
    }

    /// Why it is waiting to be tried again, if it is.
    pub fn retry_reason(&self) -> Option<&str> {
        self.last_error
            .as_deref()
            .filter(|_| matches!(self.state, State::Waiting { .. }) && self.posted.is_none())
    }

    /// One slip is no reason to turn to the next channel, which may cost money. Two are.
    pub fn gives_way(&self) -> bool {
        self.end().map_or(self.retry_reason().is_some() && self.attempts >= 2, |end| {
            !matches!(end, End::Sent { .. })
        })
    }

    pub fn postponed(&self, until: Timestamp) -> Self {
        self.moved_to(State::Waiting { until })
    }

    pub fn planned_for(&self, at: Timestamp, now: Timestamp) -> Self {
        self.moved_to(State::planned(at, now))
    }

    pub fn skipped(&self, why: Skip, now: Timestamp) -> Self {
        self.moved_to(State::Ended(End::Skipped { at: now, why }))
    }

    pub fn readied(&self, now: Timestamp) -> Self {
        self.moved_to(State::ready(now))
    }

    pub fn leased(&self, now: Timestamp) -> Self {
        Self { attempts: self.attempts + 1, ..self.moved_to(State::leased(now)) }
    }

    pub fn failed(&self, reason: String, now: Timestamp) -> Self {
        self.moved_to(State::Ended(End::Failed { at: now, reason }))
    }

    /// What follows an attempt. No retry is planned past the deadline.
    pub fn attempted(
        &self,
        result: Result<Option<SentMessage>, SendError>,
        deadline: Timestamp,
        now: Timestamp,
    ) -> Self {
        match result {
            Ok(None) => self.moved_to(State::Ended(End::Sent { at: now })),
            Ok(posted) => Self { posted, attempts: 0, ..self.postponed(deadline) },
            Err(SendError::Lasting(reason)) => self.failed(reason, now),
            Err(error) => Self {
                last_error: Some(error.to_string()),
                ..self.postponed((now + self.pause(&error)).min(deadline))
            },
        }
    }

    /// What follows an attempt to show the outcome. Buttons that stay do no harm, since a tap is
    /// told the truth, so this gives up soon.
    pub fn edited(
        &self,
        posted: SentMessage,
        result: Result<(), SendError>,
        now: Timestamp,
    ) -> Self {
        let tried = Self { attempts: self.attempts + 1, ..self.clone() };
        match result {
            Err(error) if error.may_pass() && tried.attempts < EDIT_ATTEMPTS => {
                tried.postponed(now + tried.pause(&error))
            }
            _ => tried.moved_to(State::Ended(End::Sent { at: posted.at })),
        }
    }

    /// How this delivery ends if, before it was sent, its question closed or its person voted or left.
    pub fn overtaken(&self, question: &Question, now: Timestamp) -> Option<Self> {
        if self.posted.is_some() {
            return None;
        }
        if question.is_overdue(now) || question.status() == Status::Expired {
            let mut reason = String::from(match question.is_notice {
                true => "the notice could not be sent in time",
                false => "the question expired before it could be sent",
            });
            if let Some(error) = &self.last_error {
                reason = format!("{reason}: {error}");
            }
            return Some(self.failed(reason, now));
        }
        let is_needless = |quorum: &Quorum| !quorum.awaits(self.to.person, Timestamp::MAX);
        (question.outcome.is_some() || question.quorum.as_ref().is_some_and(is_needless))
            .then(|| self.skipped(Skip::Closed, now))
    }

    /// Retries slow down, and wait at least as long as the provider asks.
    fn pause(&self, error: &SendError) -> SignedDuration {
        let doublings = self.attempts.saturating_sub(1).min(10);
        let asked = match error {
            SendError::Throttled { seconds, .. } => {
                SignedDuration::from_secs((*seconds).min(86_400) as i64)
            }
            _ => SignedDuration::ZERO,
        };
        (FIRST_RETRY * (1 << doublings)).min(SLOWEST_RETRY).max(asked)
    }

    fn moved_to(&self, state: State) -> Self {
        Self { state, revision: Revision::random(), ..self.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::PersonId;
    use crate::people::Channel;

    #[test]
    fn retries_slow_down_and_stop_at_the_deadline() {
        let now = Timestamp::UNIX_EPOCH;
        let pause = |attempts, deadline| {
            let delivery = Delivery {
                question: QuestionId::random(),
                number: 0,
                to: Recipient { person: PersonId::random(), channel: Channel::Email },
                state: State::Leased { until: now },
                attempts,
                last_error: None,
                parts_sent: 0,
                message_id: None,
                posted: None,
                revision: Revision::random(),
                kept_until: Timestamp::MAX,
            };
            let throttled = Err(SendError::Passing("throttled".into()));
            delivery.attempted(throttled, deadline, now).due_at().unwrap().as_second()
        };
        let pauses = [1, 2, 3, 5, 6, u32::MAX].map(|attempts| pause(attempts, Timestamp::MAX));
        assert_eq!(pauses, [30, 60, 120, 480, 900, 900]);
        assert_eq!(pause(6, now + SignedDuration::from_secs(100)), 100);
    }
}
