//! One event on its way to one webhook. It goes through the states of a delivery.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::asking::{End, Skip};
use crate::clock::DAY;
use crate::cursor::Cursor;
use crate::delivery::{SendError, State};
use crate::feedback::Alert;
use crate::id::{GroupId, PersonId, PostId, QuestionId, ReportId, Revision, WebhookId};

/// Eight attempts in all, the last almost a day after the first.
const RETRY_MINUTES: [i64; 7] = [1, 5, 30, 120, 300, 480, 480];

/// It names its text and holds none, so deleting a report or an account leaves no copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WebhookPost {
    pub id: PostId,
    pub webhook: WebhookId,
    pub person: PersonId,
    pub subject: Subject,
    /// When the event happened. Until a question closes, its deadline.
    pub created_at: Timestamp,
    #[serde(flatten)]
    pub state: State,
    pub attempts: u32,
    pub last_error: Option<String>,
    pub revision: Revision,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Subject {
    /// With an alert, the report is what set it off.
    Report {
        group: GroupId,
        report: Cursor<ReportId>,
        alert: Option<Alert>,
    },
    Asked {
        question: QuestionId,
    },
    Closed {
        question: QuestionId,
    },
    Test,
    Handoff {
        group: GroupId,
    },
}

impl Subject {
    /// The event's `type`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Report { alert: None, .. } => "feedback.reported",
            Self::Report { alert: Some(_), .. } => "feedback.alert",
            Self::Asked { .. } => "question.asked",
            Self::Closed { .. } => "question.closed",
            Self::Handoff { .. } => "feedback.handoff",
            Self::Test => "webhook.test",
        }
    }
}

impl WebhookPost {
    pub fn new(webhook: WebhookId, person: PersonId, subject: Subject, now: Timestamp) -> Self {
        Self {
            id: PostId::random(),
            webhook,
            person,
            subject,
            created_at: now,
            state: State::ready(now),
            attempts: 0,
            last_error: None,
            revision: Revision::random(),
        }
    }

    /// Planned with the question, so that the sweeper sends it if the stream loses the closing.
    pub fn of_closing(
        webhook: WebhookId,
        person: PersonId,
        question: QuestionId,
        deadline: Timestamp,
    ) -> Self {
        Self::new(webhook, person, Subject::Closed { question }, deadline)
            .moved_to(State::Waiting { until: deadline })
    }

    pub fn awaits_its_event(&self) -> bool {
        self.state == State::Waiting { until: self.created_at } && self.attempts == 0
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.state, State::Ready { .. })
    }

    pub fn kept_until(&self) -> Timestamp {
        self.created_at + DAY * 7
    }

    pub fn readied(&self, now: Timestamp) -> Self {
        Self { created_at: self.created_at.min(now), ..self.moved_to(State::ready(now)) }
    }

    /// Its webhook has asked for a rest. That costs no attempt.
    pub fn postponed(&self, until: Timestamp) -> Self {
        self.moved_to(State::Waiting { until })
    }

    pub fn leased(&self, now: Timestamp) -> Self {
        Self { attempts: self.attempts + 1, ..self.moved_to(State::leased(now)) }
    }

    /// Its webhook, its person or its subject is gone.
    pub fn skipped(&self, now: Timestamp) -> Self {
        self.moved_to(State::Ended(End::Skipped { at: now, why: Skip::TurnedOff }))
    }

    /// A test is tried once, since someone is waiting to see how it went.
    pub fn attempted(&self, result: Result<(), SendError>, now: Timestamp) -> Self {
        let Err(error) = result else { return self.moved_to(State::Ended(End::Sent { at: now })) };
        let pause = RETRY_MINUTES.get(self.attempts.saturating_sub(1) as usize);
        let asked = match error {
            SendError::Throttled { seconds, .. } => seconds.min(86_400).cast_signed(),
            _ => 0,
        };
        let state = match pause.filter(|_| error.may_pass() && self.subject != Subject::Test) {
            // Up to a tenth sooner, so that a burst that was throttled does not come back as one.
            Some(minutes) => {
                let seconds = minutes * 60 - minutes * 6 * i64::from(self.id.as_bytes()[1]) / 255;
                State::Waiting { until: now + SignedDuration::from_secs(seconds.max(asked)) }
            }
            None => State::Ended(End::Failed { at: now, reason: error.to_string() }),
        };
        Self { last_error: Some(error.to_string()), ..self.moved_to(state) }
    }

    fn moved_to(&self, state: State) -> Self {
        Self { state, revision: Revision::random(), ..self.clone() }
    }
}
