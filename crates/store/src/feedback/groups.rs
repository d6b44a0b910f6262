//! Reading and changing a group. Each write replaces the revision that was read.

use std::time::Duration;

use askback_core::feedback::{Group, Handoff, MergeError, Spelling, Verdict};
use askback_core::id::{GroupId, ProjectId, Revision};
use askback_core::text::Text;
use askback_core::webhook::WebhookPost;
use futures_util::future::try_join_all;
use jiff::SignedDuration;

use super::ranking::partition_of;
use crate::table::{Key, Lane, Record, Write};
use crate::webhooks::post_item;
use crate::{Error, Result, Store};

/// Each lost try means that a rival's write went through.
pub(super) const TRIES: u32 = 8;

impl Store {
    pub async fn group(&self, id: GroupId) -> Result<Option<Group>> {
        self.get(Key::group(id)).await
    }

    /// Those that exist, in the order given.
    pub(super) async fn groups(&self, ids: Vec<GroupId>) -> Result<Vec<Group>> {
        let groups = try_join_all(ids.into_iter().map(|id| self.group(id))).await?;
        Ok(groups.into_iter().flatten().collect())
    }

    /// The first group of this action, where its reports arrive. A plain name takes no look-up.
    pub async fn group_for(&self, project: ProjectId, action: Option<&Text>) -> Result<GroupId> {
        let Some(spelling) = action.map(Spelling::of) else {
            return Ok(GroupId::of(project, None));
        };
        let ids = spelling.group_ids(project);
        let existing = if ids.len() > 1 { self.groups(ids).await? } else { Vec::new() };
        Ok(Group::choose(&spelling, project, &existing))
    }

    /// Merges first. The rest of the verdict is about the group that this one is then part of.
    pub async fn judge(
        &self,
        id: GroupId,
        verdict: &Verdict,
        retention: SignedDuration,
    ) -> Result<Result<Group, MergeError>> {
        for tries in 0..TRIES {
            let mut group = self.group(id).await?.ok_or(Error::Gone { kind: Group::KIND })?;
            let (mut original, mut former) = (self.original_of(&group).await?, None);
            let merged_into = original.as_ref().map(|it| it.id);
            group.duplicate_of = merged_into;
            if let Some(wanted) = verdict.duplicate_of.filter(|&wanted| wanted != merged_into) {
                former = original;
                former.iter_mut().for_each(|former| former.forget_duplicate(id));
                original = match self.merge(&mut group, wanted).await? {
                    Ok(original) => original,
                    Err(error) => return Ok(Err(error)),
                };
            }
            original.as_mut().unwrap_or(&mut group).take_at(verdict.clone(), self.now());

            let changed = former.iter_mut().chain(&mut original).chain([&mut group]);
            if self
                .transact(&Vec::from_iter(changed.map(|it| self.replace_group(it, retention))))
                .await?
            {
                return Ok(Ok(group));
            }
            pause(tries).await;
        }
        Err(Error::Contended { kind: Group::KIND })
    }

    /// Notes it on the group, in one write with the posts that tell of it.
    pub async fn hand_off(
        &self,
        id: GroupId,
        handoff: &Handoff,
        posts: &[WebhookPost],
        retention: SignedDuration,
    ) -> Result<()> {
        for tries in 0..TRIES {
            let mut group = self.group(id).await?.ok_or(Error::Gone { kind: Group::KIND })?;
            let earlier = group.handoff.take().and_then(|earlier| earlier.repository);
            let repository = handoff.repository.clone().or(earlier);
            group.handoff = Some(Handoff { repository, ..handoff.clone() });
            let posts = posts.iter().map(|post| Write::put(post_item(post)));
            if self
                .transact(&Vec::from_iter(posts.chain([self.replace_group(&mut group, retention)])))
                .await?
            {
                return Ok(());
            }
            pause(tries).await;
        }
        Err(Error::Contended { kind: Group::KIND })
    }

    /// Gives the group that this one joins, as it then is.
    async fn merge(
        &self,
        group: &mut Group,
        into: Option<GroupId>,
    ) -> Result<Result<Option<Group>, MergeError>> {
        group.duplicate_of = None;
        let Some(into) = into else { return Ok(Ok(None)) };
        let Some(mut original) = self.group(into).await? else {
            return Ok(Err(MergeError::NoSuchGroup));
        };
        Ok(group.merge_into(&mut original).map(|()| Some(original)))
    }

    /// The group that this one was merged into.
    pub async fn original_of(&self, group: &Group) -> Result<Option<Group>> {
        let Some(id) = group.duplicate_of else { return Ok(None) };
        // One that was deleted and has come back under the same id knows nothing of this group.
        Ok(self
            .group(id)
            .await?
            .filter(|original| original.duplicates.iter().any(|it| it.id == group.id)))
    }

    pub(super) fn replace_group(&self, group: &mut Group, retention: SignedDuration) -> Write {
        let read = std::mem::replace(&mut group.revision, Revision::random());
        group.changed_at = self.now();
        let item = group
            .to_item()
            .with("owner_pk", partition_of(group))
            .with("list_sk", group.place().to_string());
        let item = match group.kept_until(retention) {
            Some(end) => item.due(Lane::Background, group.id.as_bytes(), end),
            None => item,
        };
        Write::put(item)
            .only_if("attribute_not_exists(pk) OR #revision = :read")
            .bind(":read", read)
    }
}

pub(super) async fn pause(tries: u32) {
    tokio::time::sleep(Duration::from_millis(fastrand::u64(..10 << tries))).await;
}
