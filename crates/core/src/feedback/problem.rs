//! Telling apart the problems of one tool, by the words of their reports.

use super::action::unwrapped;
use super::terms::Terms;
use super::{Report, Spelling};
use crate::access::fingerprint;
use crate::id::{GroupId, ProjectId, Revision};
use crate::text::Text;

/// What a group's reports say, in a few of them that differ.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub group: GroupId,
    /// The first group of its own spelling.
    pub tool: GroupId,
    /// See [`GroupId::family`].
    pub family: GroupId,
    pub examples: Vec<Terms>,
    pub revision: Revision,
}

/// Those of one tool, under all its spellings.
pub struct Problems {
    /// The id of the first group that this spelling has, or would have.
    pub tool: GroupId,
    pub family: GroupId,
    pub known: Vec<Problem>,
    /// Whether an earlier release made that first group, so that its examples are not stored yet.
    pub is_first_unstored: bool,
}

impl GroupId {
    /// The same for names that may be one tool's: `export_rows`, `exportRows` and Gemini CLI's
    /// `mcp_db_export_rows`. Their reports share a group only if they tell of the same problem.
    pub fn family(project: ProjectId, action: Option<&Text>) -> Self {
        let likeness = action.map(Text::likeness).unwrap_or_default();
        let name = unwrapped(&likeness);
        let tool = name.strip_prefix("mcp_").and_then(|rest| rest.split_once('_'));
        let tool = tool.map_or(name, |(_, tool)| tool).replace(['_', '-'], "");
        Self::from_bytes(fingerprint(format!("family {project} {tool}")))
    }
}

impl Problem {
    const MOST_EXAMPLES: usize = 12;

    /// Keeps the report as an example, if there is room and it says something new. Gives whether it did.
    pub fn learn(&mut self, report: &Report) -> bool {
        let terms = Terms::of(report);
        let is_new = self.examples.len() < Self::MOST_EXAMPLES
            && !self.examples.iter().any(|example| example.repeats(&terms));
        self.examples.extend(is_new.then_some(terms));
        is_new
    }

    /// After a split. What the reports that left would say again must not lead back here.
    pub fn forget(&mut self, left: &[Report], staying: &[Report]) {
        let terms = Vec::from_iter(left.iter().map(Terms::of));
        self.examples.retain(|it| !terms.iter().any(|left| left.repeats(it)));
        if self.examples.is_empty() {
            staying.iter().for_each(|report| _ = self.learn(report));
        }
    }
}

impl Problems {
    /// For one tool. Past it, a report joins the nearest that is open.
    pub const MOST: usize = 50;

    /// For a report that has not been filed, and so still names its tool's first group.
    pub fn family_of(report: &Report) -> GroupId {
        let spelling = report.related_action.as_ref().map(Spelling::of);
        let name = spelling.as_ref().map(|it| it.name_of(report.project, report.group));
        GroupId::family(report.project, name)
    }

    /// The one that has yet to be stored.
    pub fn unstored(&self) -> Option<&Problem> {
        self.get(self.tool).filter(|_| self.is_first_unstored)
    }

    pub fn get(&self, group: GroupId) -> Option<&Problem> {
        self.known.iter().find(|problem| problem.group == group)
    }

    /// The one that the report tells of, unless it tells of a new one. Those of its own spelling come
    /// first, since an earlier release may have given each spelling a group.
    pub fn find(&self, report: &Report) -> Option<&Problem> {
        let mut alike = self.by_likeness(report);
        alike.retain(|(score, _)| *score >= Terms::ALIKE);
        let own = alike.iter().find(|(_, problem)| problem.tool == self.tool);
        own.or(alike.first()).map(|(_, problem)| *problem)
    }

    /// The nearest first.
    pub fn by_likeness(&self, report: &Report) -> Vec<(f64, &Problem)> {
        let terms = Terms::of(report);
        let mut scored =
            Vec::from_iter(self.known.iter().map(|it| (terms.likeness_to(&it.examples), it)));
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        scored
    }

    /// A new group takes the first that is free, so two who make one at once collide, and one looks again.
    pub fn unused_ids(&self) -> impl Iterator<Item = GroupId> {
        let later = |number| GroupId::from_bytes(fingerprint(format!("{} {number}", self.tool)));
        [self.tool].into_iter().chain((2_u32..).map(later)).filter(|&id| self.get(id).is_none())
    }

    pub fn begin_as(&self, group: GroupId) -> Problem {
        Problem {
            group,
            tool: self.tool,
            family: self.family,
            examples: Vec::new(),
            revision: Revision::random(),
        }
    }
}
