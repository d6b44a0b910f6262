//! The problems of each tool, and finding a report's among them.

use askback_core::feedback::{FixedIn, Group, GroupStatus, Problem, Problems, Report};
use askback_core::id::{GroupId, Revision};
use askback_core::text::Text;

use crate::table::{Key, Record, Write};
use crate::{Error, Result, Store};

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
        let problems = self.problems(report.group, Problems::family_of(report)).await?;
        let Some(problem) = problems.find(report) else { return Ok(Known::default()) };
        let Some(group) = self.group(problem.group).await? else { return Ok(Known::default()) };
        let original = self.original_of(&group).await?.unwrap_or(group);
        Ok(Known {
            note: self.note_of(&original).await?,
            fixed_in: original.fix_for(report).cloned(),
        })
    }

    /// Where a report is filed, with that problem's group unless it is a new one.
    pub(super) async fn problem_of(
        &self,
        report: &Report,
        problems: &Problems,
    ) -> Result<(Problem, Option<Group>)> {
        if let Some(problem) = problems.find(report) {
            return Ok((problem.clone(), self.group(problem.group).await?));
        }
        if problems.known.len() >= Problems::MOST {
            for (_, problem) in problems.by_likeness(report) {
                let group = self.group(problem.group).await?;
                if group.as_ref().is_none_or(|it| it.status == GroupStatus::Open) {
                    return Ok((problem.clone(), group));
                }
            }
        }
        Ok((self.new_problem(problems).await?, None))
    }

    pub(super) async fn new_problem(&self, problems: &Problems) -> Result<Problem> {
        for id in problems.unused_ids() {
            // A rival may have just begun this very problem. Taking its id fails the write, and the caller looks again.
            if self.get_item(Key::group(id)).await?.is_none()
                || self.get_item(Key::problem(problems.family, Some(id))).await?.is_some()
            {
                return Ok(problems.begin_as(id));
            }
        }
        Err(Error::Contended { kind: Problem::KIND })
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
