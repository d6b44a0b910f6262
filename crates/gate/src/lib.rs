//! Asks a person before something runs, and lets it run only on a plain approval.
//!
//! An [`ApprovalRequest`] words the question, [`pass`] asks it through a [`Client`] and waits, and
//! the [`Verdict`] says whether to go on. `askback ask`, `run` and `hook` are built on these.
//! [`leave_open`] and [`resume`] are the two halves of [`pass`], for two processes.
//! [`Client::ask_about`] and [`Client::collect`] are for a call that comes back for its answer.

mod approval;
mod asked;
mod client;
mod collecting;
mod countdown;
mod exit;
mod request;
mod scope;
mod verdict;
mod waiting;
mod writing_out;

pub use crate::approval::Approval;
pub use crate::asked::Asked;
pub use crate::client::{Client, Failure};
pub use crate::collecting::Collected;
pub use crate::exit::{Abandoned, BadUsage, Exit};
pub use crate::request::{
    ApprovalRequest, CONTEXT_LIMIT, MOST_BYTES, Subject, quoted, whereabouts, with_note,
};
pub use crate::verdict::{Verdict, leave_open, pass, resume};
pub use crate::writing_out::{are_crlf, argument, command_line, label};
