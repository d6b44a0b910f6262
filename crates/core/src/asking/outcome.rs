//! How a question ends.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Choice;
use crate::people::{EmailAddress, Via};
use crate::text::Text;

/// For a person's comment, and for the reason of a cancellation.
pub const COMMENT_LIMIT: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub at: Timestamp,
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Ending {
    /// Only [`Respondent::ending`](super::Respondent::ending) makes one.
    #[non_exhaustive]
    Answered {
        reply: Reply,
        by: EmailAddress,
        via: Via,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        passkey: bool,
    },
    Expired,
    Cancelled {
        by: Party,
        reason: Option<Text>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    Chose { choice: Choice, comment: Option<Text> },
    SomethingElse { comment: Text },
}

/// What a person can do with an open question.
#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    Reply(Reply),
    Dismiss { reason: Option<Text> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Party {
    Agent,
    Person,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pending,
    Answered,
    Expired,
    Cancelled,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Pending, Self::Answered, Self::Expired, Self::Cancelled];

    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Answered => "answered",
            Self::Expired => "expired",
            Self::Cancelled => "cancelled",
        }
    }
}

impl Outcome {
    pub fn status(&self) -> Status {
        match self.ending {
            Ending::Answered { .. } => Status::Answered,
            Ending::Expired => Status::Expired,
            Ending::Cancelled { .. } => Status::Cancelled,
        }
    }

    pub fn is_by_passkey(&self) -> bool {
        matches!(self.ending, Ending::Answered { passkey: true, .. })
    }

    /// The comment of an answer, or the reason of a cancellation.
    pub fn remark(&self) -> Option<&Text> {
        match &self.ending {
            Ending::Answered { reply, .. } => reply.comment(),
            Ending::Expired => None,
            Ending::Cancelled { reason, .. } => reason.as_ref(),
        }
    }
}

impl Reply {
    pub fn choice(&self) -> Option<&Choice> {
        match self {
            Self::Chose { choice, .. } => Some(choice),
            Self::SomethingElse { .. } => None,
        }
    }

    pub fn comment(&self) -> Option<&Text> {
        match self {
            Self::Chose { comment, .. } => comment.as_ref(),
            Self::SomethingElse { comment } => Some(comment),
        }
    }
}
