//! A list in another order than the index has, or searched. It is worked out from the highest-ranked
//! groups and the latest reports, so its cost is bounded.

use std::collections::HashSet;

use askback_core::cursor::Cursor;
use askback_core::feedback::{Group, Report, Search, Sort};
use askback_core::id::{GroupId, ProjectId, ReportId};

use super::Ranking;
use super::reports::project_partition;
use crate::table::{Paged, Shelf};
use crate::{Result, Store};

const BATCH: usize = 100;

impl Store {
    pub const MOST_SORTED: usize = 500;
    pub const MOST_SEARCHED: usize = 1_000;

    /// Without duplicates. The ranking's own limit and cursor play no part.
    pub async fn sorted(
        &self,
        ranking: &Ranking,
        sort: Sort,
        search: Option<&Search>,
    ) -> Result<Vec<Group>> {
        let mut ranking = Ranking { limit: BATCH, after: None, ..ranking.clone() };
        let mut groups = Vec::new();
        for _ in 0..Self::MOST_SORTED / BATCH {
            let Paged { items, next } = self.ranked_originals(&ranking).await?;
            groups.extend(items);
            let Some(next) = next else { break };
            ranking.after = Some(next);
        }
        if let Some(search) = search {
            let mut found = HashSet::new();
            for &project in &ranking.projects {
                found.extend(self.groups_with_a_report_that_says(project, search).await?);
            }
            groups.retain(|it| search.finds_group(it) || it.ids().any(|id| found.contains(&id)));
        }
        sort.apply(&mut groups);
        Ok(groups)
    }

    async fn groups_with_a_report_that_says(
        &self,
        project: ProjectId,
        search: &Search,
    ) -> Result<Vec<GroupId>> {
        let (mut found, mut read, mut rest) = (Vec::new(), 0, Some(None));
        while let Some(after) = rest.filter(|_| read < Self::MOST_SEARCHED) {
            let shelf = Shelf::by_owner(project_partition(project));
            let page: Paged<Report, Cursor<ReportId>> =
                self.page(shelf, Self::MOST_SEARCHED - read, after).await?;
            read += page.items.len().max(BATCH);
            found.extend(page.items.iter().filter(|it| search.finds_report(it)).map(|it| it.group));
            rest = page.next.map(Some);
        }
        Ok(found)
    }
}
