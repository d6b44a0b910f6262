//! Reports from agents, the groups that they form, and the projects that hold both.

mod action;
mod alert;
mod filter;
mod group;
mod handoff;
mod issue;
mod json;
mod merged;
mod pairs;
mod problem;
mod project;
mod report;
mod search;
mod splitting;
mod tally;
mod terms;
mod triage;
mod version;

pub use self::action::Spelling;
pub use self::alert::{Alert, Follower};
pub use self::filter::{Filter, WhyEmpty};
pub use self::group::{Duplicate, Group, GroupStatus, Priority};
pub use self::handoff::{Handoff, InvalidRepository, Repository};
pub use self::issue::Issue;
pub use self::pairs::Pairs;
pub use self::problem::{Problem, Problems};
pub use self::project::{FeedbackKey, IssuedKey, Note, Project};
pub use self::report::{Report, Surface};
pub use self::search::{Search, Sort};
pub use self::splitting::SplitError;
pub use self::tally::{Days, Share, Tally};
pub use self::terms::Terms;
pub use self::triage::{MergeError, Triage, Verdict};
pub use self::version::{FixedIn, InvalidVersion};
#[doc(hidden)]
pub use crate::released::in_feedback::*;
use crate::urls::WebhookUrl;
pub use crate::urls::{FixUrl, InvalidFixUrl};

/// What an operator sets.
#[derive(Clone, Debug)]
pub struct FeedbackSettings {
    /// For each project and UTC day.
    pub daily: u32,
    /// Gets the reports of the owner's first project.
    pub webhook: Option<WebhookUrl>,
}

impl Default for FeedbackSettings {
    fn default() -> Self {
        Self { daily: 5_000, webhook: None }
    }
}
