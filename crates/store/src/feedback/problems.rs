//! The problems of each tool, and finding a report's among them.

use askback_core::feedback::{FixedIn, Problem, Problems, Report};
use askback_core::id::{GroupId, Revision};
use askback_core::text::Text;

use crate::table::{Key, Record, Write};
use crate::{Result, Store};

/// The reports from which a group of an earlier release gets its examples.
const FIRST_LESSON: usize = 40;

/// What an agent is told of the problem that it reports.
#[derive(Debug, Default)]
pub struct Known {
    pub note: Option<Text>,
    /// Only if the report is from an earlier version.
    pub fixed_in: Option<FixedIn>,
}

impl Store {
    /// For a report that has not been filed. It writes nothing, so it can go beside the report's own write.
    pub async fn known_about(&self, report: &Report) -> Result<Known> {
        let (problems, of_the_tool) = tokio::try_join!(
            self.problems(report.group, Problems::family_of(report)),
            self.note_on_every_problem(report.account, report.group),
        )?;
        let group = match problems.find(report) {
            Some(problem) => self.group(problem.group).await?,
            None => None,
        };
        let Some(group) = group else { return Ok(Known { note: of_the_tool, fixed_in: None }) };
        let original = self.original_of(&group).await?.unwrap_or(group);
        Ok(Known {
            note: self.note_of(&original).await?.or(of_the_tool),
            fixed_in: original.fix_for(report).cloned(),
        })
    }

    pub(super) async fn problems(&self, tool: GroupId, family: GroupId) -> Result<Problems> {
        let (known, first) = tokio::try_join!(
            self.starting_with(Key::problem(family, None)),
            self.get_item(Key::group(tool))
        )?;
        let mut problems = Problems { tool, family, known, is_first_unstored: false };
        problems.is_first_unstored = first.is_some() && problems.get(tool).is_none();
        if problems.is_first_unstored {
            let mut problem = problems.begin_as(tool);
            self.filed_reports(tool, FIRST_LESSON)
                .await?
                .iter()
                .for_each(|it| _ = problem.learn(it));
            problems.known.push(problem);
        }
        Ok(problems)
    }
}

pub(super) fn replace_problem(problem: &mut Problem) -> Write {
    let read = std::mem::replace(&mut problem.revision, Revision::random());
    Write::put(problem.to_item())
        .only_if("attribute_not_exists(pk) OR #revision = :read")
        .bind(":read", read)
}
