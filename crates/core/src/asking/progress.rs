//! Where a delivery goes, and how it ended.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::id::PersonId;
use crate::people::Channel;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipient {
    pub person: PersonId,
    pub channel: Channel,
}

/// A question's own note of a delivery, so that one read tells how all of them went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    pub to: Recipient,
    pub planned_at: Timestamp,
    /// The last fault that was worth a retry.
    pub trouble: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<End>,
    /// It repeats an earlier delivery, as the deadline nears.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_reminder: bool,
}

impl Progress {
    pub fn planned(to: Recipient, at: Timestamp) -> Self {
        Self { to, planned_at: at, trouble: None, end: None, is_reminder: false }
    }

    pub fn has_failed(&self) -> bool {
        matches!(self.end, Some(End::Failed { .. }))
    }

    /// A message can be answered before its sending is recorded, or with that record lost.
    pub fn sent_or_planned_at(&self) -> Timestamp {
        self.sent_at().unwrap_or(self.planned_at)
    }

    pub fn sent_at(&self) -> Option<Timestamp> {
        match self.end {
            Some(End::Sent { at }) => Some(at),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum End {
    /// The provider took the message.
    Sent {
        at: Timestamp,
    },
    Failed {
        at: Timestamp,
        reason: String,
    },
    Skipped {
        at: Timestamp,
        why: Skip,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Skip {
    Closed,
    /// They last past the deadline.
    QuietHours,
    TurnedOff,
}
