//! Projects, their keys, and what their makers publish.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Repository;
use crate::access::{Digest, Purpose, Token};
use crate::id::{AccountId, GroupId, PersonId, ProjectId};
use crate::teams::Owner;
use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Project {
    pub id: ProjectId,
    pub account: AccountId,
    /// The product, as agents are told. Only a first project can lack one.
    pub name: Option<Text>,
    /// Where its last issue was begun.
    pub repository: Option<Repository>,
}

impl Project {
    pub const NAME_LIMIT: usize = 80;
    /// For one account.
    pub const MOST: usize = 20;

    /// Every account has it, stored or not, and it takes the reports sent through `/mcp`.
    pub fn first(account: AccountId) -> Self {
        Self {
            id: ProjectId::from_bytes(*account.as_bytes()),
            account,
            name: None,
            repository: None,
        }
    }

    pub fn new(account: AccountId, name: Text) -> Self {
        Self { id: ProjectId::random(), account, name: Some(name), repository: None }
    }

    pub fn is_first(&self) -> bool {
        self.id == Self::first(self.account).id
    }
}

/// A token that is made to be shipped in a product: it can add reports, and nothing else.
#[derive(Clone, Debug)]
pub struct FeedbackKey(Token);

impl FeedbackKey {
    pub fn generate() -> Self {
        Self(Token::generate(Purpose::FeedbackKey))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Token::parse(Purpose::FeedbackKey, text).map(Self)
    }

    pub fn digest(&self) -> Digest {
        self.0.digest()
    }

    pub fn expose(&self) -> &str {
        self.0.expose()
    }
}

/// A feedback key, as stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct IssuedKey {
    pub digest: Digest,
    pub account: AccountId,
    pub person: PersonId,
    pub project: ProjectId,
    /// Enough for a person to tell their keys apart.
    pub ending: String,
    pub created_at: Timestamp,
}

impl IssuedKey {
    /// For one project.
    pub const MOST: usize = 10;

    pub fn of(key: &FeedbackKey, owner: &Owner, project: ProjectId, now: Timestamp) -> Self {
        Self {
            digest: key.digest(),
            account: owner.account(),
            person: owner.id(),
            project,
            ending: key.0.ending().into(),
            created_at: now,
        }
    }
}

/// What agents that report a problem are told. It is kept apart from the group, which agents
/// can write.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Note {
    pub account: AccountId,
    pub group: GroupId,
    pub text: Text,
    /// An earlier release had one group to a tool, so its notes are for all of the tool's reports.
    #[serde(default)]
    pub is_for_one_problem: bool,
}

impl Note {
    pub const LIMIT: usize = 1_000;
}
