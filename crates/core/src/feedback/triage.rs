//! Deciding what becomes of a group.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{FixUrl, FixedIn, Group, GroupStatus, Priority};
use crate::id::{AccountId, ConnectionId, GroupId, ProjectId};
use crate::text::Text;

const MOST_DUPLICATES: usize = 20;

/// A connection's right to read and sort the reports of these projects.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Triage {
    pub account: AccountId,
    pub connection: ConnectionId,
    pub projects: Vec<ProjectId>,
}

impl Triage {
    /// Of the resource that an OAuth client asks for.
    pub const PATH: &str = "/mcp/triage";
}

/// `None` leaves a field as it is, and `Some(None)` empties it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Verdict {
    pub status: Option<GroupStatus>,
    pub priority: Option<Option<Priority>>,
    pub summary: Option<Option<Text>>,
    pub fix_url: Option<Option<FixUrl>>,
    /// Naming one marks the group as fixed, unless `status` says otherwise.
    pub fixed_in: Option<Option<FixedIn>>,
    pub duplicate_of: Option<Option<GroupId>>,
}

/// Duplicates are one level deep, so there is no circle to follow.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MergeError {
    #[error("is not another group of the same project")]
    NoSuchGroup,
    #[error("is itself a duplicate, of {0}")]
    IsADuplicate(GroupId),
    #[error("cannot be set on a group that has duplicates of its own")]
    HasDuplicates,
    #[error("has {MOST_DUPLICATES} duplicates, which is the limit")]
    Full,
}

impl Group {
    /// Sets all but `duplicate_of`, which concerns other groups too.
    pub fn take(&mut self, verdict: Verdict) {
        let implied = matches!(verdict.fixed_in, Some(Some(_))).then_some(GroupStatus::Fixed);
        self.status = verdict.status.or(implied).unwrap_or(self.status);
        // The version that regressed is no fix to tell agents of.
        let has_failed = self.regressed_in.take_if(|_| self.status == GroupStatus::Fixed).is_some();
        self.fixed_in = verdict.fixed_in.unwrap_or(self.fixed_in.take().filter(|_| !has_failed));
        self.priority = verdict.priority.unwrap_or(self.priority);
        self.summary = verdict.summary.unwrap_or(self.summary.take());
        self.fix_url = verdict.fix_url.unwrap_or(self.fix_url.take());
    }

    /// Takes the verdict, and notes the time of a fix.
    pub fn take_at(&mut self, verdict: Verdict, now: Timestamp) {
        let since = self.fixed_since().unwrap_or(now);
        self.take(verdict);
        self.fixed_at = (self.status == GroupStatus::Fixed).then_some(since);
    }

    /// An open group with a report since the fix reopens `original`, unless all its reports are from
    /// earlier versions.
    pub fn merge_into(&mut self, original: &mut Self) -> Result<(), MergeError> {
        if original.project != self.project || original.id == self.id {
            return Err(MergeError::NoSuchGroup);
        }
        if let Some(root) = original.duplicate_of {
            return Err(MergeError::IsADuplicate(root));
        }
        if !self.duplicates.is_empty() {
            return Err(MergeError::HasDuplicates);
        }
        if original.duplicates.len() >= MOST_DUPLICATES {
            return Err(MergeError::Full);
        }
        self.duplicate_of = Some(original.id);
        original.note_duplicate(self);
        original.fixed_at = original.fixed_since();
        if self.status == GroupStatus::Open
            && original.fixed_at.is_some_and(|fix| self.last_at >= fix)
            && !original.fixed_in.as_ref().is_some_and(|fix| self.is_wholly_before(fix))
        {
            original.reopen();
            original.regressed_in =
                original.fixed_in.as_ref().and_then(|fix| self.version_since(fix));
        }
        Ok(())
    }

    pub fn forget_duplicate(&mut self, id: GroupId) {
        self.duplicates.retain(|duplicate| duplicate.id != id);
    }

    fn is_wholly_before(&self, fix: &FixedIn) -> bool {
        let earlier =
            self.versions.shares().iter().filter(|it| fix.is_after(Some(&it.name)) == Some(true));
        earlier.map(|share| share.count).sum::<u64>() == self.count
    }

    fn version_since(&self, fix: &FixedIn) -> Option<Text> {
        let mut versions = self.versions.shares().iter().map(|it| &it.name);
        versions.find(|version| fix.is_after(Some(version)) == Some(false)).cloned()
    }

    /// An earlier release did not note the time, and its last change is the best guess.
    fn fixed_since(&self) -> Option<Timestamp> {
        (self.status == GroupStatus::Fixed).then(|| self.fixed_at.unwrap_or(self.changed_at))
    }
}
