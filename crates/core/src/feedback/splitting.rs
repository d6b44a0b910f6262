//! Taking reports out of a group, into one of their own.

use super::{Group, Report};
use crate::id::GroupId;

/// Each reads on from the reports that were named.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum SplitError {
    #[error("must name 1 to {} reports", Group::MOST_SPLIT)]
    Count,
    #[error("must be among the group's latest {} reports", Group::SPLIT_AMONG)]
    NotFound,
    #[error("are in several groups that were merged, and must be in one")]
    SeveralGroups,
    #[error("are all that their group has")]
    Everything,
}

impl Group {
    /// At once. It is what one transaction can move.
    pub const MOST_SPLIT: usize = 40;
    pub const SPLIT_AMONG: usize = 1_000;

    /// The new group, which is open. Both lists have this group's own reports, the newest first.
    pub fn split(
        &mut self,
        id: GroupId,
        moving: &[Report],
        staying: &[Report],
    ) -> Result<Self, SplitError> {
        let oldest = moving.last().ok_or(SplitError::Count)?;
        if moving.iter().any(|report| report.group != self.id) {
            return Err(SplitError::SeveralGroups);
        }
        if moving.len() as u64 >= self.count {
            return Err(SplitError::Everything);
        }
        let mut new = Self { id, action: self.action.clone(), ..Self::empty(oldest) };
        for report in moving.iter().rev() {
            new.add(report, None);
            self.remove(report);
        }
        if let Some(newest) = staying.first().filter(|it| it.created_at <= self.last_at) {
            self.note_the_latest(newest);
        }
        self.latest = staying.iter().take(Self::LATEST).rev().map(Report::place).collect();
        self.counted = self.total();
        Ok(new)
    }
}
