//! Moving reports to a new group, in one transaction with both groups' counts and examples.

use askback_core::feedback::{Group, Report, SplitError};
use askback_core::id::{GroupId, ReportId};
use futures_util::future::try_join_all;
use jiff::SignedDuration;

use super::groups::{TRIES, pause};
use super::problems::replace_problem;
use super::reports::filed_item;
use crate::table::{Record, Write};
use crate::{Error, Result, Store};

impl Store {
    /// Gives the new group. The reports are of that one, or of one that it is merged with.
    pub async fn split(
        &self,
        id: GroupId,
        reports: &[ReportId],
        retention: SignedDuration,
    ) -> Result<Result<Group, SplitError>> {
        if !(1..=Group::MOST_SPLIT).contains(&reports.len()) {
            return Ok(Err(SplitError::Count));
        }
        for tries in 0..TRIES {
            if let Some(split) = self.try_to_split(id, reports, retention).await? {
                return Ok(split);
            }
            pause(tries).await;
        }
        Err(Error::Contended { kind: Group::KIND })
    }

    /// `None` if a report or a decision got in first.
    async fn try_to_split(
        &self,
        id: GroupId,
        ids: &[ReportId],
        retention: SignedDuration,
    ) -> Result<Option<Result<Group, SplitError>>> {
        let named = self.group(id).await?.ok_or(Error::Gone { kind: Group::KIND })?;
        // Before the reports, so that any change to those fails a group's condition.
        let mut parts = self.groups(self.whole(&named).await?.ids().collect()).await?;
        let filed =
            try_join_all(parts.iter().map(|it| self.filed_reports(it.id, Group::SPLIT_AMONG)))
                .await?;
        let (moving, mut staying): (Vec<_>, Vec<_>) =
            filed.into_iter().flatten().partition(|it| ids.contains(&it.id));
        let is_found = |id: &ReportId| moving.iter().any(|report| report.id == *id);
        let place =
            moving.first().and_then(|first| parts.iter().position(|it| it.id == first.group));
        let Some(mut source) =
            place.filter(|_| ids.iter().all(is_found)).map(|it| parts.remove(it))
        else {
            return Ok(Some(Err(SplitError::NotFound)));
        };
        staying.retain(|report| report.group == source.id);

        let problems = self.problems(source.tool(), source.family()).await?;
        let (mut problem, kept_before) =
            (self.new_problem(&problems).await?, source.latest.clone());
        let mut new = match source.split(problem.group, &moving, &staying) {
            Ok(new) => new,
            Err(error) => return Ok(Some(Err(error))),
        };
        moving.iter().for_each(|report| _ = problem.learn(report));
        let mut former =
            problems.get(source.id).cloned().unwrap_or_else(|| problems.begin_as(source.id));
        former.forget(&moving, &staying);
        let mut original = parts.into_iter().find(|it| Some(it.id) == source.duplicate_of);
        original.iter_mut().for_each(|original| original.recount(&source));

        let mut writes = vec![replace_problem(&mut problem), replace_problem(&mut former)];
        for report in moving {
            writes.push(Write::delete(report.key()).if_present());
            let item = filed_item(&Report { group: new.id, ..report.clone() });
            writes.push(Write::put(match new.latest.contains(&report.place()) {
                true => item,
                false => item.kept_until(Report::kept_until(report.created_at, retention)),
            }));
        }
        // These now outlast the retention, in place of those that left.
        let is_newly_kept = |it: &&Report| {
            source.latest.contains(&it.place()) && !kept_before.contains(&it.place())
        };
        writes.extend(staying.iter().filter(is_newly_kept).map(|it| Write::put(filed_item(it))));
        let groups = [&mut new, &mut source].into_iter().chain(&mut original);
        writes.extend(groups.map(|group| self.replace_group(group, retention)));
        Ok(self.transact(&writes).await?.then_some(Ok(new)))
    }
}
