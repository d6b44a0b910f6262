//! Asks a person before something runs, and lets it run only on a plain approval.
//!
//! An [`ApprovalRequest`] words the question, [`pass`] asks it through a [`Client`] and waits, and
//! the [`Verdict`] says whether to go on. `askback ask`, `run` and `hook` are built on these.
//! [`leave_open`] and [`resume`] are the two halves of [`pass`], for two processes.

mod approval;
mod asked;
mod client;
mod countdown;
mod exit;
mod request;
mod verdict;
mod waiting;

pub use crate::approval::Approval;
pub use crate::asked::Asked;
pub use crate::client::{Client, Failure};
pub use crate::exit::{Abandoned, BadUsage, Exit};
pub use crate::request::{ApprovalRequest, CONTEXT_LIMIT, Subject, quoted, whereabouts, with_note};
pub use crate::verdict::{Verdict, leave_open, pass, resume};
