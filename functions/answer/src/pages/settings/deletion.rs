//! Deleting the account. The person types their address, so that no stray press does it.

use askama::Template;
use askback_core::people::EmailAddress;
use askback_core::teams::Team;
use askback_views::Page;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use crate::http::{Cookie, Cookies, Fields, PageError, Problem, SignedIn, WithWeb};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    email: String,
}

#[derive(Template)]
#[template(path = "settings/delete.html")]
struct Confirm<'a> {
    me: &'a SignedIn,
    typed: &'a str,
    problem: Option<Problem>,
}

pub(super) async fn show(me: SignedIn) -> Response {
    me.page(me.words().delete_my_account(), Confirm { me: &me, problem: None, typed: "" })
        .into_response()
}

pub(super) async fn submit(
    web: WithWeb,
    me: SignedIn,
    cookies: Cookies,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let words = me.words();
    let refuse = |problem| {
        let main = Confirm { me: &me, problem: Some(problem), typed: &form.email };
        Ok(me
            .page(words.delete_my_account(), main)
            .with_status(StatusCode::UNPROCESSABLE_ENTITY)
            .into_response())
    };
    if !form.email.parse().is_ok_and(|typed: EmailAddress| typed == me.person().email) {
        return refuse(Problem::at("email", words.not_your_address()));
    }
    me.must_be_confirmed(&web.store).await?;
    let teams = web.store.teams_of(me.person()).await?;
    let is_held = |team: &&Team| team.settings.admins.len() == 1 && team.has_admin(me.person().id);
    if let Some(team) = teams.iter().find(is_held) {
        return refuse(words.last_admin_of(&team.name).into());
    }
    for team in &teams {
        let mut settings = team.settings.clone();
        settings.remove_member(
            team.seat(me.person().id).map_or(&me.person().email, |seat| &seat.email),
        );
        if let Err(refusal) =
            web.store.change_team(team, settings, Some(&me.person().email)).await?
        {
            return refuse(words.refusal(&refusal).into());
        }
    }
    web.store.delete_account(me.person()).await?;
    let page =
        Page::notice(StatusCode::OK, words, words.account_deleted_title(), words.account_deleted());
    Ok((cookies.clear(Cookie::SignIn), page).into_response())
}
