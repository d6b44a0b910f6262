//! A question, from an agent's draft to its outcome.

mod answer;
mod choice;
mod draft;
mod escalation;
mod fields;
mod json;
mod looking;
mod notice;
mod options;
mod outcome;
mod progress;
mod question;
mod quorum;
mod reminder;
pub mod schedule;
mod standing_approval;
mod term;
mod voting;
mod ways;

pub use self::answer::{Button, Comment, Missing, Respondent, Said};
pub use self::choice::Choice;
pub use self::draft::{Asker, Comparison, Draft, Repeat, TeamAsker};
pub use self::fields::{
    Edit, Entries, Field, FieldError, FieldKind, FieldValue, Fields, Mistake, Number, NumberError,
    Proposal, Unaccepted,
};
pub use self::json::{Audience, without_nulls};
pub use self::looking::pause_between_looks;
pub use self::options::{Options, OptionsError};
pub use self::outcome::{COMMENT_LIMIT, Decision, Ending, Outcome, Party, Reply, Status};
pub use self::progress::{End, Progress, Recipient, Skip};
pub use self::question::{KEY_LIFETIME, Question, Reach};
pub use self::quorum::{Quorum, Vote, Voter};
pub use self::standing_approval::StandingApproval;
pub use self::term::Term;
pub(crate) use self::ways::MOST_DELIVERIES;
pub use self::ways::Ways;
