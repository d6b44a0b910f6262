//! What only a signed-in person writes: projects, their keys, notes, and the right to triage.

use askback_core::feedback::{FeedbackKey, IssuedKey, Note, Project, Triage};
use askback_core::id::{AccountId, ConnectionId, GroupId, ProjectId};
use askback_core::teams::Owner;
use askback_core::text::Text;
use serde::{Deserialize, Serialize};

use crate::rows::IssuedKeyRow;
use crate::table::{Key, Record, Write, record};
use crate::{Result, Store};

/// The key again, where its project's page finds it.
#[derive(Serialize, Deserialize)]
struct Listed {
    #[serde(with = "IssuedKeyRow")]
    key: IssuedKey,
}

record!(Listed, "project_key", format = 1, |it| Key::project_key(
    it.key.account,
    it.key.project,
    Some(&it.key.digest)
));

impl Store {
    pub async fn project(&self, account: AccountId, id: ProjectId) -> Result<Option<Project>> {
        let stored = self.get(Key::project(account, Some(id))).await?;
        Ok(stored.or(Some(Project::first(account)).filter(|first| first.id == id)))
    }

    /// The first project, then the others by name.
    pub async fn projects(&self, account: AccountId) -> Result<Vec<Project>> {
        let mut projects: Vec<Project> = self.starting_with(Key::project(account, None)).await?;
        if !projects.iter().any(Project::is_first) {
            projects.push(Project::first(account));
        }
        projects.sort_by_cached_key(|it| (!it.is_first(), it.name.as_ref().map(Text::likeness)));
        Ok(projects)
    }

    pub async fn save_project(&self, project: &Project) -> Result<()> {
        self.put(project).await
    }

    /// This is the only time that the key is known.
    pub async fn issue_feedback_key(
        &self,
        owner: &Owner,
        project: ProjectId,
    ) -> Result<FeedbackKey> {
        let key = FeedbackKey::generate();
        let issued = IssuedKey::of(&key, owner, project, self.now());
        self.transact(&[
            Write::put(issued.to_item()),
            Write::put(Listed { key: issued }.to_item()),
        ])
        .await?;
        Ok(key)
    }

    /// `None` for a key that is unknown or revoked.
    pub async fn feedback_key_owner(&self, key: &FeedbackKey) -> Result<Option<(Project, Owner)>> {
        let Some(issued) = self.get::<IssuedKey>(Key::agent_key(&key.digest())).await? else {
            return Ok(None);
        };
        let (project, owner) = tokio::try_join!(
            self.project(issued.account, issued.project),
            self.owner(issued.person)
        )?;
        Ok(project.zip(owner))
    }

    /// Oldest first.
    pub async fn feedback_keys(&self, project: &Project) -> Result<Vec<IssuedKey>> {
        let mut listed: Vec<Listed> =
            self.starting_with(Key::project_key(project.account, project.id, None)).await?;
        listed.sort_by_key(|it| it.key.created_at);
        Ok(listed.into_iter().map(|it| it.key).collect())
    }

    pub async fn revoke_feedback_key(&self, key: IssuedKey) -> Result<()> {
        self.transact(&[Write::delete(key.key()), Write::delete(Listed { key }.key())])
            .await
            .map(drop)
    }

    pub async fn note(&self, account: AccountId, group: GroupId) -> Result<Option<Text>> {
        Ok(self.get::<Note>(Key::note(account, group)).await?.map(|note| note.text))
    }

    /// The note of a tool's first group, if an earlier release published it.
    pub async fn note_on_every_problem(
        &self,
        account: AccountId,
        tool: GroupId,
    ) -> Result<Option<Text>> {
        let note = self.get::<Note>(Key::note(account, tool)).await?;
        Ok(note.filter(|note| !note.is_for_one_problem).map(|note| note.text))
    }

    pub async fn set_note(
        &self,
        account: AccountId,
        group: GroupId,
        text: Option<Text>,
    ) -> Result<()> {
        match text {
            Some(text) => self.put(&Note { account, group, text, is_for_one_problem: true }).await,
            None => self.write(Write::delete(Key::note(account, group))).await.map(drop),
        }
    }

    pub async fn triage(
        &self,
        account: AccountId,
        connection: ConnectionId,
    ) -> Result<Option<Triage>> {
        self.get(Key::triage(account, Some(connection))).await
    }

    pub async fn triages(&self, account: AccountId) -> Result<Vec<Triage>> {
        self.starting_with(Key::triage(account, None)).await
    }

    pub async fn grant_triage(&self, triage: &Triage) -> Result<()> {
        self.put(triage).await
    }
}
