//! The notices of a person and of their teams, newest first, and the page of each.

use askama::Template;
use askback_core::asking::Question;
use askback_core::cursor::Cursor;
use askback_core::id::{NoticeId, QuestionId};
use askback_core::teams::Team;
use askback_core::text::Text;
use askback_store::{Paged, Store};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::Deserialize;

use crate::http::{Fields, Id, PageError, SignedIn, WithWeb};

const PAGE_SIZE: usize = 20;

pub(super) type Notices = Paged<Question, Cursor<QuestionId>>;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Position {
    after: String,
}

#[derive(Template)]
#[template(path = "notices/list.html")]
struct List<'a> {
    me: &'a SignedIn,
    notices: Notices,
}

#[derive(Template)]
#[template(path = "notices/one.html")]
struct One<'a> {
    me: &'a SignedIn,
    now: Timestamp,
    notice: Question,
    context: Option<Text>,
}

pub(super) async fn read(
    store: &Store,
    me: &SignedIn,
    teams: &[Team],
    limit: usize,
    after: Option<Cursor<QuestionId>>,
) -> askback_store::Result<Notices> {
    let accounts = Vec::from_iter(teams.iter().map(|team| team.id).chain([me.person().account]));
    store.notices(&accounts, limit, after).await
}

pub(super) async fn list(
    web: WithWeb,
    me: SignedIn,
    Fields(position): Fields<Position>,
) -> Result<Response, PageError> {
    let teams = me.teams(&web.store).await?;
    let notices = read(&web.store, &me, &teams, PAGE_SIZE, position.after.parse().ok()).await?;
    Ok(me.page(me.words().notices(), List { me: &me, notices }).into_response())
}

/// To anyone but its person or its team, a notice does not exist.
pub(super) async fn show(
    web: WithWeb,
    me: SignedIn,
    Id(id): Id<NoticeId>,
) -> Result<Response, PageError> {
    let notice = web.store.notice(id).await?.ok_or(PageError::Gone)?;
    if !notice.is_shown_to(&me, web.store.team_of(&notice).await?.as_ref(), &web.members) {
        return Err(PageError::Gone);
    }
    let context = web.store.context(&notice).await?;
    let page = One { me: &me, now: web.store.now(), notice, context };
    Ok(me.page(me.words().notice(), page).into_response())
}
