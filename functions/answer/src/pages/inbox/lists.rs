//! What is waiting, the nearest deadline first; the latest notices; and what has closed, the latest first.

use askama::Template;
use askback_core::asking::Question;
use askback_core::people::Channel;
use askback_core::teams::Team;
use askback_store::{HistoryCursor, Result};
use axum::response::{IntoResponse, Response};
use futures_util::future::try_join_all;
use jiff::Timestamp;
use serde::Deserialize;

use super::notices::{self, Notices};
use super::test_question;
use crate::Web;
use crate::http::{Fields, PageError, SignedIn, WithWeb};
use crate::pages::settings::standing;

const PAGE_SIZE: usize = 20;
/// Few, so that they do not bury the history.
const LATEST_NOTICES: usize = 3;
/// Keeps the address short. From further back, the way leads to the first page.
const PAGES_REMEMBERED: usize = 30;

/// With a position in one list, the page holds that list alone.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Position {
    /// How many to skip.
    waiting: String,
    /// The cursor of each page so far, with commas between.
    history: String,
    test: String,
}

#[derive(Template)]
#[template(path = "inbox.html")]
struct Inbox<'a> {
    me: &'a SignedIn,
    now: Timestamp,
    notice: Option<String>,
    problem: Option<String>,
    offers_protection: bool,
    has_opted_out: bool,
    standing_approvals: usize,
    /// What awaits this person, then what awaits others of their teams.
    waiting: Option<List<Question>>,
    notices: Option<Notices>,
    /// Each with how it ended.
    history: Option<List<(Question, String)>>,
}

impl Inbox<'_> {
    fn those<'a>(&self, questions: &'a [Question], awaiting_me: bool) -> Vec<&'a Question> {
        questions
            .iter()
            .filter(|it| it.awaits(self.me.person().id, self.now) == awaiting_me)
            .collect()
    }
}

struct List<T> {
    items: Vec<T>,
    previous: Option<String>,
    next: Option<String>,
}

pub(super) async fn show(
    web: WithWeb,
    me: SignedIn,
    Fields(position): Fields<Position>,
) -> Result<Response, PageError> {
    let news = test_question::news(&web, &me, &position.test).await?;
    let teams = me.teams(&web.store).await?;
    // In turn, since the first closes what is overdue, which then belongs in the second.
    let waiting = match position.history.is_empty() {
        true => {
            Some(waiting(&web, &me, &teams, position.waiting.parse().unwrap_or_default()).await?)
        }
        false => None,
    };
    let history = match position.waiting.is_empty() {
        true => Some(history(&web, &me, &teams, &position.history).await?),
        false => None,
    };
    let notices = match waiting.is_some() && history.is_some() {
        true => Some(notices::read(&web.store, &me, &teams, LATEST_NOTICES, None).await?),
        false => None,
    };
    let inbox = Inbox {
        me: &me,
        now: web.store.now(),
        notice: news.clone().and_then(Result::ok),
        problem: news.and_then(Result::err),
        offers_protection: web.offers_protection(&me),
        has_opted_out: web.offers(&Channel::Sms) && me.person().has_opted_out(),
        standing_approvals: standing::live(&web.store, &me, &teams).await?.len(),
        waiting,
        notices: notices.filter(|page| !page.items.is_empty()),
        history,
    };
    Ok(me.page(me.words().inbox(), inbox).into_response())
}

async fn waiting(
    web: &Web,
    me: &SignedIn,
    teams: &[Team],
    skipped: usize,
) -> Result<List<Question>> {
    let (own, of_teams) =
        tokio::try_join!(web.store.waiting(me.person().account), web.store.waiting_in(teams))?;
    let (mut all, now) = ([own, of_teams].concat(), web.store.now());
    all.sort_by_key(|question| (!question.awaits(me.person().id, now), question.expires_at));
    let skipped = skipped.min(all.len().saturating_sub(1) / PAGE_SIZE * PAGE_SIZE);
    let url = |skipped| match skipped {
        0 => "/inbox".into(),
        _ => format!("/inbox?waiting={skipped}"),
    };
    Ok(List {
        previous: (skipped > 0).then(|| url(skipped.saturating_sub(PAGE_SIZE))),
        next: (all.len() > skipped + PAGE_SIZE).then(|| url(skipped + PAGE_SIZE)),
        items: all
            .into_iter()
            .skip(skipped)
            .take(PAGE_SIZE)
            .map(|it| it.worded_in(me.words().0))
            .collect(),
    })
}

async fn history(
    web: &Web,
    me: &SignedIn,
    teams: &[Team],
    trail: &str,
) -> Result<List<(Question, String)>> {
    let trail = Vec::<HistoryCursor>::from_iter(trail.split(',').filter_map(|it| it.parse().ok()));
    let teams = Vec::from_iter(teams.iter().map(|team| team.id));
    let page = web
        .store
        .history_with(me.person().account, &teams, PAGE_SIZE, trail.last().copied())
        .await?;
    let url = |trail: &[HistoryCursor]| {
        let kept = &trail[trail.len().saturating_sub(PAGES_REMEMBERED)..];
        match Vec::from_iter(kept.iter().map(ToString::to_string)).join(",") {
            kept if kept.is_empty() => "/inbox".into(),
            kept => format!("/inbox?history={kept}"),
        }
    };
    let items = try_join_all(page.items.into_iter().map(|it| with_result(web, me, it))).await?;
    Ok(List {
        items: items.into_iter().flatten().collect(),
        previous: trail.split_last().map(|(_, earlier)| url(earlier)),
        next: page.next.map(|next| url(&[&trail[..], &[next]].concat())),
    })
}

async fn with_result(
    web: &Web,
    me: &SignedIn,
    question: Question,
) -> Result<Option<(Question, String)>> {
    let question = question.worded_in(me.words().0);
    let Some(outcome) = &question.outcome else { return Ok(None) };
    // Only a comment can stop a gate, so only then does the context matter.
    let context = match outcome.remark() {
        Some(_) => web.store.context(&question).await?,
        None => None,
    };
    let result = me.reader.about(&question).result(outcome, context.as_ref());
    Ok(Some((question, result)))
}
