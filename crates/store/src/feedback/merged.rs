//! Reading merged groups as one: their figures, their reports and their note.

use askback_core::cursor::Cursor;
use askback_core::feedback::{Group, Report};
use askback_core::id::{AccountId, GroupId, ReportId};
use askback_core::text::Text;
use futures_util::future::try_join_all;

use super::interleave::interleave;
use crate::table::{Key, Paged, Write};
use crate::{Result, Store};

impl Store {
    /// The group that this one is part of: its original if it has one, with every duplicate counted.
    pub async fn whole(&self, group: &Group) -> Result<Group> {
        let original = self.original_of(group).await?.unwrap_or_else(|| group.clone());
        let duplicates = self.duplicates_of(&original).await?;
        Ok(original.with_duplicates(&duplicates))
    }

    pub(super) async fn duplicates_of(&self, original: &Group) -> Result<Vec<Group>> {
        self.groups(original.duplicates.iter().map(|it| it.id).collect()).await
    }

    /// With those of its duplicates, newest first.
    pub async fn all_reports(
        &self,
        whole: &Group,
        limit: usize,
        after: Option<Cursor<ReportId>>,
    ) -> Result<Paged<Report, Cursor<ReportId>>> {
        let pages = try_join_all(whole.ids().map(|id| self.reports(id, limit + 1, after))).await?;
        Ok(interleave(pages, Report::place).cut(limit, Report::place))
    }

    /// The original's, or else that of the first duplicate with one. A merge moves no note, since an
    /// agent may merge and may not write notes.
    pub async fn shared_note(&self, account: AccountId, id: GroupId) -> Result<Option<Text>> {
        let Some(group) = self.group(id).await? else { return self.note(account, id).await };
        self.note_of(&self.original_of(&group).await?.unwrap_or(group)).await
    }

    pub(super) async fn note_of(&self, original: &Group) -> Result<Option<Text>> {
        let notes = try_join_all(original.ids().map(|id| self.note(original.account, id))).await?;
        Ok(notes.into_iter().flatten().next())
    }

    /// Removing it removes those of the duplicates too, or one of them would take its place.
    pub async fn set_shared_note(&self, whole: &Group, text: Option<Text>) -> Result<()> {
        if text.is_some() {
            return self.set_note(whole.account, whole.id, text).await;
        }
        let removals = whole.ids().map(|id| Write::delete(Key::note(whole.account, id)));
        self.transact(&Vec::from_iter(removals)).await.map(drop)
    }
}
