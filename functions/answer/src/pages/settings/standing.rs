//! The standing approvals of a person and of their teams: seeing them, and ending one.

use askama::Template;
use askback_core::asking::{Question, StandingApproval};
use askback_core::cursor::Cursor;
use askback_core::id::QuestionId;
use askback_core::teams::Team;
use askback_core::text::Text;
use askback_store::{Paged, Result, Store};
use axum::response::{IntoResponse, Redirect, Response};
use futures_util::future::try_join_all;
use serde::Deserialize;

use crate::http::{Fields, Id, PageError, SignedIn, WithWeb};

/// Of what each has let through, in the settings.
const LATEST: usize = 3;
const PAGE_SIZE: usize = 50;

pub(crate) struct Live {
    approval: StandingApproval,
    connection: Text,
    team: Option<Text>,
}

pub(super) struct Listed {
    pub(super) approval: StandingApproval,
    pub(super) connection: Text,
    pub(super) team: Option<Text>,
    pub(super) count: u64,
    pub(super) uses: Paged<Question, Cursor<QuestionId>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Position {
    after: String,
}

#[derive(Template)]
#[template(path = "settings/standing_uses.html")]
struct Uses<'a> {
    me: &'a SignedIn,
    listed: Listed,
}

/// A revoked connection can ask nothing, so its approvals are left out.
pub(crate) async fn live(store: &Store, me: &SignedIn, teams: &[Team]) -> Result<Vec<Live>> {
    let accounts = teams.iter().map(|team| (team.id, Some(team)));
    let mut live = Vec::new();
    for (account, team) in [(me.person().account, None)].into_iter().chain(accounts) {
        for approval in store.standing_approvals(account, team).await? {
            if let Some(connection) = store.connection(account, approval.connection).await? {
                let team = team.map(|team| team.name.clone());
                live.push(Live { approval, connection: connection.name, team });
            }
        }
    }
    Ok(live)
}

pub(super) async fn listed(store: &Store, me: &SignedIn) -> Result<Vec<Listed>> {
    let live = live(store, me, &me.teams(store).await?).await?;
    try_join_all(live.into_iter().map(|it| it.with_uses(store, LATEST, None))).await
}

pub(super) async fn show(
    web: WithWeb,
    me: SignedIn,
    Id(id): Id<QuestionId>,
    Fields(position): Fields<Position>,
) -> Result<Response, PageError> {
    let live = find(&web.store, &me, id).await?.ok_or(PageError::Gone)?;
    let listed = live.with_uses(&web.store, PAGE_SIZE, position.after.parse().ok()).await?;
    Ok(me.page(me.words().standing_approval(), Uses { me: &me, listed }).into_response())
}

/// Any member may end a team's, since that only makes its agent ask again.
pub(super) async fn end(
    web: WithWeb,
    me: SignedIn,
    Id(id): Id<QuestionId>,
) -> Result<Redirect, PageError> {
    // A second press finds it gone, which is what was wanted.
    if let Some(live) = find(&web.store, &me, id).await? {
        web.store.end_standing_approval(&live.approval).await?;
    }
    Ok(Redirect::to("/settings?done=ended"))
}

async fn find(store: &Store, me: &SignedIn, id: QuestionId) -> Result<Option<Live>> {
    let live = live(store, me, &me.teams(store).await?).await?;
    Ok(live.into_iter().find(|it| it.approval.id == id))
}

impl Live {
    async fn with_uses(
        self,
        store: &Store,
        limit: usize,
        after: Option<Cursor<QuestionId>>,
    ) -> Result<Listed> {
        let Self { approval, connection, team } = self;
        let (count, uses) = tokio::try_join!(
            store.count_let_through(&approval),
            store.let_through_by(&approval, limit, after)
        )?;
        Ok(Listed { approval, connection, team, count, uses })
    }
}
