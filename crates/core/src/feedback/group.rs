//! One project's reports about one problem of one action.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::alert::Follower;
use super::pairs::Pairs;
use super::{Alert, Days, FixUrl, FixedIn, Handoff, Report, Spelling, Tally};
use crate::clock::DAY;
use crate::cursor::Cursor;
use crate::id::{AccountId, GroupId, ProjectId, ReportId, Revision};
use crate::text::Text;

/// In the ranking, a report counts half as much as one that is this much newer.
const HALF_LIFE_SECONDS: f64 = (7 * DAY.as_secs()) as f64;
const EXCERPT: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub id: GroupId,
    pub account: AccountId,
    pub project: ProjectId,
    pub action: Option<Text>,
    /// The first server that a report named before the action.
    pub server: Option<String>,
    pub count: u64,
    pub first_at: Timestamp,
    pub last_at: Timestamp,
    /// The start of the latest report.
    pub excerpt: Text,
    /// log₂ of the sum of 2^(time / half-life) over its reports. All groups cool at the same rate,
    /// so their order never changes with time alone, and an index can hold it.
    pub heat: f64,
    pub days: Days,
    pub models: Tally,
    pub harnesses: Tally,
    pub versions: Tally,
    #[serde(default)]
    pub pairs: Pairs,
    /// These reports have no lifetime of their own, and go when the group does.
    pub latest: Vec<Cursor<ReportId>>,
    pub status: GroupStatus,
    /// While it is fixed, since when.
    pub fixed_at: Option<Timestamp>,
    pub fixed_in: Option<FixedIn>,
    /// The version that reopened it, though that had the fix. Kept until it is next fixed.
    pub regressed_in: Option<Text>,
    pub handoff: Option<Handoff>,
    pub priority: Option<Priority>,
    pub summary: Option<Text>,
    pub fix_url: Option<FixUrl>,
    pub duplicate_of: Option<GroupId>,
    pub duplicates: Vec<Duplicate>,
    /// The total at its last report, which a merge can leave behind.
    pub counted: u64,
    #[serde(default)]
    pub followers: Vec<Follower>,
    pub changed_at: Timestamp,
    pub revision: Revision,
}

/// What a group knows of one that was merged into it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duplicate {
    pub id: GroupId,
    pub action: Option<Text>,
    pub count: u64,
    pub heat: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_handed_off: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupStatus {
    Open,
    Fixed,
    Ignored,
}

impl GroupStatus {
    pub const NAMED: [(&str, Self); 3] =
        [("open", Self::Open), ("fixed", Self::Fixed), ("ignored", Self::Ignored)];

    pub fn name(self) -> &'static str {
        Self::NAMED[self as usize].0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Priority {
    High,
    Medium,
    Low,
}

impl Priority {
    pub const NAMED: [(&str, Self); 3] =
        [("high", Self::High), ("medium", Self::Medium), ("low", Self::Low)];
}

impl Group {
    pub const LATEST: usize = 5;
    pub const SUMMARY_LIMIT: usize = 1_000;

    /// The group that this report would start, with nothing counted yet.
    pub fn empty(report: &Report) -> Self {
        let name = |action| Spelling::of(action).name_of(report.project, report.group).clone();
        Self {
            id: report.group,
            account: report.account,
            project: report.project,
            action: report.related_action.as_ref().map(name),
            server: None,
            count: 0,
            first_at: report.created_at,
            last_at: report.created_at,
            excerpt: report.observed_problem.excerpt(EXCERPT),
            heat: 0.0,
            days: Days::default(),
            models: Tally::default(),
            harnesses: Tally::default(),
            versions: Tally::default(),
            pairs: Pairs::default(),
            latest: Vec::new(),
            status: GroupStatus::Open,
            fixed_at: None,
            fixed_in: None,
            regressed_in: None,
            handoff: None,
            priority: None,
            summary: None,
            fix_url: None,
            duplicate_of: None,
            duplicates: Vec::new(),
            counted: 0,
            followers: Vec::new(),
            changed_at: report.created_at,
            revision: Revision::random(),
        }
    }

    /// The id of its action's first group.
    pub fn tool(&self) -> GroupId {
        GroupId::of(self.project, self.action.as_ref())
    }

    pub fn family(&self) -> GroupId {
        GroupId::family(self.project, self.action.as_ref())
    }

    /// The version that has the fix, if that report is from an earlier one.
    pub fn fix_for(&self, report: &Report) -> Option<&FixedIn> {
        let fix = self.fixed_in.as_ref().filter(|_| self.status == GroupStatus::Fixed)?;
        fix.is_after(report.server_version.as_ref())?.then_some(fix)
    }

    /// The first group of a report's action, given those of [`Spelling::group_ids`] that exist, in that order.
    pub fn choose(spelling: &Spelling, project: ProjectId, existing: &[Self]) -> GroupId {
        match existing.first() {
            Some(group) if spelling.may_be_of(group.server.as_deref()) => group.id,
            Some(_) => GroupId::of(project, Some(&spelling.full)),
            None => GroupId::of(project, Some(&spelling.short)),
        }
    }

    /// The report that the next one pushes out of `latest`.
    pub fn next_to_leave(&self) -> Option<Cursor<ReportId>> {
        self.latest.first().copied().filter(|_| self.latest.len() >= Self::LATEST)
    }

    /// `original` is the group that this one duplicates. It is that group's status that counts.
    pub fn add(&mut self, report: &Report, original: Option<&mut Self>) -> Option<Alert> {
        let at = report.created_at;
        self.count += 1;
        self.heat = add_heat(self.heat, heat_at(at));
        self.days.add(at);
        self.models.add(report.ai_model.as_ref(), self.count);
        self.harnesses.add(report.agent_harness.as_ref(), self.count);
        self.versions.add(report.server_version.as_ref(), self.count);
        self.pairs.add(report);
        if self.server.is_none() {
            self.server = report.related_action.as_ref().and_then(|it| Spelling::of(it).server);
        }
        self.latest.push(report.place());
        self.latest.drain(..self.latest.len().saturating_sub(Self::LATEST));
        self.first_at = self.first_at.min(at);
        if at >= self.last_at {
            self.note_the_latest(report);
        }

        let Some(original) = original else {
            // If there was an original, it has outlived its retention.
            self.duplicate_of = None;
            return self.wake(report);
        };
        // For the day that the merge is undone.
        self.reopen_for(report);
        original.note_duplicate(self);
        original.wake(report)
    }

    /// The opposite of [`Self::add`], as far as the counts go.
    pub(super) fn remove(&mut self, report: &Report) {
        self.count -= 1;
        // Rounding can leave nothing of much older reports, which count at least as much as the first.
        let rest = self.heat + (1.0 - (heat_at(report.created_at) - self.heat).exp2()).log2();
        self.heat = rest.max(heat_at(self.first_at));
        self.days.remove(report.created_at);
        self.models.remove(report.ai_model.as_ref());
        self.harnesses.remove(report.agent_harness.as_ref());
        self.versions.remove(report.server_version.as_ref());
        self.pairs.remove(report);
        self.latest.retain(|place| place.id != report.id);
    }

    pub(super) fn note_the_latest(&mut self, report: &Report) {
        (self.last_at, self.excerpt) =
            (report.created_at, report.observed_problem.excerpt(EXCERPT));
    }

    /// After one of its duplicates has lost reports.
    pub fn recount(&mut self, duplicate: &Self) {
        self.note_duplicate(duplicate);
        self.counted = self.total();
    }

    /// With the reports of its duplicates.
    pub fn total(&self) -> u64 {
        self.count + self.duplicates.iter().map(|it| it.count).sum::<u64>()
    }

    pub fn place(&self) -> Cursor<GroupId> {
        let heat = self.duplicates.iter().map(|it| it.heat).fold(self.heat, add_heat);
        Cursor { order: (heat * 1e9) as u64, id: self.id }
    }

    /// An open group is kept for good.
    pub fn kept_until(&self, retention: SignedDuration) -> Option<Timestamp> {
        let is_open = self.status == GroupStatus::Open && self.duplicate_of.is_none();
        (!is_open).then(|| Report::kept_until(self.changed_at, retention))
    }

    pub(super) fn note_duplicate(&mut self, duplicate: &Self) {
        let Self { id, ref action, count, heat, .. } = *duplicate;
        self.last_at = self.last_at.max(duplicate.last_at);
        let is_handed_off = duplicate.handoff.is_some();
        let noted = Duplicate { id, action: action.clone(), count, heat, is_handed_off };
        match self.duplicates.iter_mut().find(|other| other.id == id) {
            Some(known) => *known = noted,
            None => self.duplicates.push(noted),
        }
    }

    /// Says whether it had been fixed.
    pub(super) fn reopen(&mut self) -> bool {
        let was_fixed = self.status == GroupStatus::Fixed;
        if was_fixed {
            (self.status, self.fixed_at) = (GroupStatus::Open, None);
        }
        was_fixed
    }

    /// A report from before the fix is no news.
    fn reopen_for(&mut self, report: &Report) -> bool {
        let version = report.server_version.as_ref();
        let is_earlier = self.fixed_in.as_ref().and_then(|fix| fix.is_after(version));
        // Also if a report with no version has reopened it already.
        if is_earlier == Some(false) && self.regressed_in.is_none() {
            self.regressed_in = version.cloned();
        }
        is_earlier != Some(true) && self.reopen()
    }

    /// For a count that has gone from `before` to `count`.
    pub(crate) fn alert(&self, before: u64, count: u64, reopened: bool) -> Option<Alert> {
        let is_milestone = [3, 10_u64.pow(count.checked_ilog10()?)]
            .iter()
            .any(|milestone| (before + 1..=count).contains(milestone));
        let is_news = self.status == GroupStatus::Open && (reopened || is_milestone);
        let regression = reopened && self.regressed_in.is_some();
        is_news.then_some(Alert { group: self.id, count, reopened, regression })
    }

    fn wake(&mut self, report: &Report) -> Option<Alert> {
        let (count, reopened) = (self.total(), self.reopen_for(report));
        let before = std::mem::replace(&mut self.counted, count);
        self.alert(before, count, reopened)
    }
}

fn heat_at(at: Timestamp) -> f64 {
    at.as_second() as f64 / HALF_LIFE_SECONDS
}

/// log₂(2^a + 2^b), without the overflow.
fn add_heat(a: f64, b: f64) -> f64 {
    a.max(b) + (1.0 + (-(a - b).abs()).exp2()).log2()
}
