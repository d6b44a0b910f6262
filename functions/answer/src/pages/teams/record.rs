//! Who changed what, and deleting the team.

use askama::Template;
use askback_core::teams::{Team, TeamChange};
use askback_core::text::Text;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::in_team::{InTeam, News};
use crate::http::{Fields, PageError, Problem};

const PAGE_SIZE: u64 = 20;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    /// The version at which the page begins.
    from: String,
    /// The team's, typed to confirm its deletion.
    name: String,
}

#[derive(Template)]
#[template(path = "teams/record.html")]
struct RecordPage<'a> {
    here: &'a InTeam,
    news: &'a News,
    changes: Vec<TeamChange>,
    /// Where the next page begins, or 0.
    older: u64,
    form: &'a Form,
}

pub(super) async fn show(here: InTeam, Fields(form): Fields<Form>) -> Result<Response, PageError> {
    page(&here, &News::default(), &form).await
}

pub(super) async fn delete(
    here: InTeam,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    here.must_be_an_admin()?;
    if !Text::line(&form.name, Team::NAME_LIMIT)
        .is_ok_and(|it| it.likeness() == here.team.name.likeness())
    {
        return page(
            &here,
            &Problem::at("name", here.me.words().not_the_teams_name()).into(),
            &form,
        )
        .await;
    }
    here.must_be_confirmed().await?;
    here.web.store.delete_team(&here.team).await?;
    Ok(Redirect::to("/teams").into_response())
}

async fn page(here: &InTeam, news: &News, form: &Form) -> Result<Response, PageError> {
    let from = form.from.parse().unwrap_or(u64::MAX).clamp(1, here.team.version);
    let older = from.saturating_sub(PAGE_SIZE);
    let mut changes =
        here.web.store.team_changes(here.team.id, (from - older) as usize, older).await?.items;
    changes.reverse();
    Ok(here.page(here.me.words().record(), news, RecordPage { here, news, changes, older, form }))
}
