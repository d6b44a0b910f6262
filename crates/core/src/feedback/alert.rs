//! When a group is worth a maker's attention.

use serde::{Deserialize, Serialize};

use crate::id::{GroupId, WebhookId};

/// News of a group that is worth a maker's attention.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alert {
    pub group: GroupId,
    pub count: u64,
    pub reopened: bool,
    /// It was reopened by a version that has the fix.
    #[serde(default)]
    pub regression: bool,
}

/// How far a webhook that is filtered by model or harness has followed a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Follower {
    pub(crate) webhook: WebhookId,
    /// Its count at its last report, which a merge can leave behind.
    pub(crate) counted: u64,
    /// A report that it did not want has reopened the group since.
    pub(crate) missed_reopening: bool,
}
