//! Projects, reports and groups.

mod erasure;
mod filing;
mod groups;
mod interleave;
mod merged;
mod problems;
mod projects;
mod ranking;
mod reports;
mod searching;
mod splitting;

pub use self::problems::Known;
pub use self::ranking::Ranking;
pub use self::reports::Unfiled;
