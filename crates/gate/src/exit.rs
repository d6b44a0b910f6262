//! Exit codes. Scripts branch on them, so they never change.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Done, or approved.
    Success = 0,
    /// Any answer that is not a plain approval.
    Refused = 1,
    BadUsage = 2,
    Expired = 3,
    Cancelled = 4,
    Fault = 5,
    /// The question was asked, and nothing waited for its outcome.
    Pending = 6,
}

/// An error that the caller mends by changing the command line.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadUsage(pub String);

/// The command gave up, and cancelled no question.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Abandoned(pub String);

impl Exit {
    pub fn of(error: &anyhow::Error) -> Self {
        match error {
            _ if error.is::<BadUsage>() => Self::BadUsage,
            _ if error.is::<Abandoned>() => Self::Cancelled,
            _ => Self::Fault,
        }
    }
}
