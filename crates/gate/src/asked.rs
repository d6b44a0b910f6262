//! What the commands read of a question's result.

use std::time::Duration;

use askback_core::asking::{Party, Status};
use askback_core::id::QuestionId;
use askback_core::people::Expiry;
use askback_core::text::Text;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

const LONGEST_QUESTION: Duration = Duration::from_mins(Expiry::MOST_MINUTES as u64);

#[derive(Debug, Deserialize)]
pub struct Asked {
    pub id: QuestionId,
    pub status: Status,
    #[serde(default)]
    pub(crate) options: Vec<String>,
    pub choice: Option<Text>,
    pub choice_index: Option<usize>,
    pub comment: Option<Text>,
    /// The fields whose proposed value the person changed.
    #[serde(default)]
    pub edited: Vec<Text>,
    pub cancelled_by: Option<Party>,
    pub reason: Option<Text>,
    pub delivery_error: Option<Text>,
    approvals_needed: Option<usize>,
    #[serde(default)]
    answers: Vec<Value>,
    created_at: Option<Timestamp>,
    expires_at: Option<Timestamp>,
    seconds_left: Option<u64>,
    retry_after_seconds: Option<u64>,
    /// The whole result, as the server sent it.
    #[serde(skip)]
    pub json: Value,
}

impl Asked {
    pub(crate) fn read(json: Value) -> serde_json::Result<Self> {
        let asked = Self::deserialize(&json)?;
        Ok(Self { json, ..asked })
    }

    /// For a team's question that has a vote.
    pub(crate) fn progress(&self) -> Option<String> {
        let needed = self.approvals_needed.filter(|_| !self.answers.is_empty())?;
        Some(format!("Votes so far: {} of {needed}.", self.answers.len()))
    }

    pub fn time_left(&self) -> Duration {
        Duration::from_secs(self.seconds_left.unwrap_or(0)).min(LONGEST_QUESTION)
    }

    /// By the server's clock alone, since this computer's may be wrong or have slept.
    pub(crate) fn age(&self) -> Duration {
        let Some((created, expires)) = self.created_at.zip(self.expires_at) else {
            return Duration::ZERO;
        };
        created.duration_until(expires).unsigned_abs().saturating_sub(self.time_left())
    }

    /// The pause that the server asks for, when it had no room to hold the call.
    pub(crate) fn retry_after(&self) -> Duration {
        Duration::from_secs(self.retry_after_seconds.unwrap_or(0))
    }
}
