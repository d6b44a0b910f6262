//! How long a standing approval lasts.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Hour,
    Day,
    Week,
}

impl Term {
    pub const ALL: [Self; 3] = [Self::Hour, Self::Day, Self::Week];

    pub fn minutes(self) -> u16 {
        match self {
            Self::Hour => 60,
            Self::Day => 24 * 60,
            Self::Week => 7 * 24 * 60,
        }
    }

    pub fn end(self, start: Timestamp) -> Timestamp {
        start + SignedDuration::from_mins(self.minutes().into())
    }
}
