//! Deleting a project, and groups that have outlived their retention.

use askback_core::clock::DAY;
use askback_core::cursor::Cursor;
use askback_core::feedback::{Filter, Group, Project, Report};
use askback_core::id::{ProjectId, ReportId};
use futures_util::future::try_join_all;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Ranking;
use super::reports::project_partition;
use crate::table::{
    ERASURE_BATCH, Key, Lane, Paged, Record, SETTLING, Shelf, Write, number, record,
};
use crate::{Result, Store};

#[derive(Serialize, Deserialize)]
struct Erasure {
    project: ProjectId,
    asked_at: Timestamp,
}

record!(Erasure, "project_erasure", format = 1, |it| Key::project_erasure(it.project));

impl Store {
    /// Its keys and webhooks go at once, and the sweeper removes its reports.
    pub async fn delete_project(&self, project: &Project) -> Result<()> {
        self.delete_project_since(project, self.now()).await
    }

    /// `asked_at` is when it stopped taking reports.
    pub(crate) async fn delete_project_since(
        &self,
        project: &Project,
        asked_at: Timestamp,
    ) -> Result<()> {
        let store = self.leaving_nothing_out();
        let (keys, webhooks) =
            tokio::try_join!(store.feedback_keys(project), store.webhooks(project.account))?;
        try_join_all(keys.into_iter().map(|key| self.revoke_feedback_key(key))).await?;
        let own = webhooks.iter().filter(|webhook| webhook.project == Some(project.id));
        try_join_all(own.map(|webhook| self.delete_webhook(webhook))).await?;

        let erasure = Erasure { project: project.id, asked_at };
        let erasure = Write::put(erasure.to_item().due(
            Lane::Background,
            project.id.as_bytes(),
            erasure.asked_at,
        ));
        self.transact(&[Write::delete(project.key()), erasure]).await.map(drop)
    }

    /// Works until `stop`, and stays due until nothing is left.
    pub(crate) async fn erase_project(&self, key: Key, stop: Timestamp) -> Result<()> {
        let Some(erasure) = self.get::<Erasure>(key).await? else { return Ok(()) };
        let mut ranking = Ranking {
            projects: vec![erasure.project],
            status: None,
            facets: Filter::default(),
            limit: ERASURE_BATCH,
            after: None,
        };
        let mut after = None;
        while self.now() < stop {
            let shelf = Shelf::by_owner(project_partition(erasure.project));
            let reports: Paged<Report, Cursor<ReportId>> =
                self.page(shelf, ERASURE_BATCH, after).await?;
            let groups = self.shelved(&ranking, true).await?.cut(ERASURE_BATCH, Group::place);
            try_join_all(
                reports.items.iter().map(|report| self.write(Write::delete(report.key()))),
            )
            .await?;
            try_join_all(groups.items.iter().map(|group| self.erase_group(group))).await?;

            (after, ranking.after) = (reports.next, groups.next);
            if after.is_none() && ranking.after.is_none() {
                if self.now() >= erasure.asked_at + SETTLING {
                    self.write(Write::delete(erasure.key())).await?;
                }
                break;
            }
        }
        Ok(())
    }

    pub(crate) async fn retire_group(&self, key: Key) -> Result<()> {
        let is_due =
            |item: &_| number(item, "due_at").is_some_and(|at| at <= self.now().as_millisecond());
        let Some(item) = self.get_item(key).await?.filter(is_due) else { return Ok(()) };
        let group = Group::from_item(item)?;
        if self.original_of(&group).await?.is_none() {
            return self.erase_group(&group).await;
        }
        // A duplicate stays for as long as its original counts it.
        let later = Write::update(group.key(), "SET due_at = :later")
            .only_if("#revision = :read")
            .bind(":read", group.revision);
        self.write(later.bind(":later", (self.now() + DAY * 7).as_millisecond())).await.map(drop)
    }

    /// Does nothing if a report has come since the group was read.
    async fn erase_group(&self, group: &Group) -> Result<()> {
        let unchanged =
            Write::delete(group.key()).only_if("#revision = :read").bind(":read", group.revision);
        let kept_for_it = group.latest.iter().map(|&place| Key::report(group.id, place)).chain([
            Key::note(group.account, group.id),
            Key::problem(group.family(), Some(group.id)),
        ]);
        self.transact(&Vec::from_iter(kept_for_it.map(Write::delete).chain([unchanged])))
            .await
            .map(drop)
    }
}
