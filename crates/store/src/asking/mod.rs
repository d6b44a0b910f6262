//! Questions: accepting, reading, closing and listing them.

mod accepting;
mod history;
mod holds;
mod listing;
mod notices;
mod questions;
mod standing_approvals;

pub use self::accepting::Asked;
pub use self::history::HistoryCursor;
pub use self::holds::Hold;
pub use self::listing::Listing;
pub(crate) use self::questions::closing;
pub(crate) use self::standing_approvals::granting;
