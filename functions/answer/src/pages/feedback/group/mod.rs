//! One group: its figures, its reports, and the form that decides what becomes of it.

mod form;
mod handoff;
mod splitting;

use std::collections::HashMap;
use std::sync::Arc;

use askama::Template;
use askback_core::cursor::Cursor;
use askback_core::feedback::{
    FeedbackSettings, Group, GroupStatus, Priority, Project, Report, Tally,
};
use askback_core::id::{GroupId, ReportId};
use askback_core::origin::Origin;
use askback_core::text::Text;
use askback_store::Paged;
use askback_views::forms_may_leave;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;
use serde::Deserialize;

use self::form::{Changes, Form};
pub(super) use self::handoff::{to_github, to_webhooks};
pub(super) use self::splitting::split;
use super::figures::{Chart, Split};
use crate::Web;
use crate::http::{Account, Fields, Id, PageError, Problem, SignedIn, WithWeb};

const PAGE_SIZE: usize = 10;
const MOST_OFFERS: usize = 3;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Arrival {
    after: String,
    done: String,
}

/// What a page holds besides the group: after a form, what was typed and what became of it.
#[derive(Default)]
struct Shown {
    after: Option<Cursor<ReportId>>,
    form: Option<Form>,
    repository: Option<String>,
    ticked: Vec<ReportId>,
    problem: Option<Problem>,
    notice: Option<String>,
}

#[derive(Template)]
#[template(path = "feedback/group.html")]
struct GroupPage<'a> {
    me: &'a SignedIn,
    project: &'a Project,
    group: &'a Group,
    whole: &'a Group,
    note: &'a Option<Text>,
    neighbours: Vec<Group>,
    reports: Paged<Report, Cursor<ReportId>>,
    form: Form,
    shown: Shown,
    repository: String,
    has_webhooks: bool,
    now: Timestamp,
}

pub(super) struct Own {
    me: SignedIn,
    account: Account,
    project: Project,
    group: Group,
    /// What the page is about: the group with all that it is merged with.
    whole: Group,
    note: Option<Text>,
    settings: FeedbackSettings,
    origin: Origin,
}

/// A merge with a group of what may be the same tool.
struct Offer<'a> {
    other: &'a Group,
    duplicate: GroupId,
    original: GroupId,
}

pub(super) async fn show(
    web: WithWeb,
    own: Own,
    Fields(arrival): Fields<Arrival>,
) -> Result<Response, PageError> {
    let words = own.me.words();
    let notice = match arrival.done.as_str() {
        "saved" => Some(words.saved()),
        "split" => Some(words.split_done()),
        "handed-off" => Some(words.handoff_sent()),
        _ => None,
    };
    page(&web, &own, Shown { after: arrival.after.parse().ok(), notice, ..Shown::default() }).await
}

pub(super) async fn save(
    web: WithWeb,
    own: Own,
    Fields(posted): Fields<HashMap<String, String>>,
) -> Result<Response, PageError> {
    let (store, words, id) = (&web.store, own.me.words(), own.group.id);
    let mut form = own.form();
    form.fill(posted);
    let problem = match form.changes(words) {
        Ok(Changes { verdict, note }) => {
            match store.judge(id, &verdict, web.limits.retention()).await? {
                Ok(group) => {
                    if let Some(note) = note {
                        store.set_shared_note(&store.whole(&group).await?, note).await?;
                    }
                    return Ok(own.back_with("saved"));
                }
                Err(_) => Problem::at("duplicate_of", words.cannot_merge()),
            }
        }
        Err(problem) => problem,
    };
    page(&web, &own, Shown { form: Some(form), problem: Some(problem), ..Shown::default() }).await
}

async fn page(web: &Web, own: &Own, mut shown: Shown) -> Result<Response, PageError> {
    let (store, Own { me, project, group, whole, note, .. }) = (&web.store, own);
    let (reports, neighbours) = tokio::try_join!(
        store.all_reports(whole, PAGE_SIZE, shown.after),
        store.neighbours(whole)
    )?;
    let saved_repository = || project.repository.as_ref().map(ToString::to_string);
    let has_problem = shown.problem.is_some();
    let main = GroupPage {
        me,
        project,
        group,
        whole,
        note,
        neighbours,
        reports,
        form: shown.form.take().unwrap_or_else(|| own.form()),
        repository: shown.repository.take().or_else(saved_repository).unwrap_or_default(),
        has_webhooks: !handoff::webhooks(web, own).await?.is_empty(),
        shown,
        now: store.now(),
    };
    // One of its forms leads to GitHub.
    Ok((forms_may_leave(), me.page(me.words().feedback(), main).refusing(has_problem))
        .into_response())
}

impl GroupPage<'_> {
    /// A duplicate keeps its own hand-off, until the whole has one. A merge never makes one: only a press does.
    fn handed_off(&self) -> &Group {
        if self.whole.handoff.is_some() { self.whole } else { self.group }
    }

    /// To merge with what may be the same tool under another spelling.
    fn offers(&self) -> Vec<Offer<'_>> {
        self.merges(Group::resembles).take(MOST_OFFERS).collect()
    }

    fn siblings(&self) -> Vec<Offer<'_>> {
        self.merges(Group::is_a_sibling_of).collect()
    }

    fn merges(&self, is_related: fn(&Group, &Group) -> bool) -> impl Iterator<Item = Offer<'_>> {
        self.neighbours.iter().filter(move |other| is_related(other, self.whole)).filter_map(
            |other| {
                let (duplicate, original) = self.whole.duplicate_and_original(other)?;
                Some(Offer { other, duplicate: duplicate.id, original: original.id })
            },
        )
    }

    /// Several groups may have one action, so it takes more than that to tell them apart.
    fn name_of(&self, group: &Group) -> String {
        let reader = &self.me.reader;
        let has_siblings =
            self.neighbours.iter().chain([self.whole]).any(|it| it.is_a_sibling_of(group));
        let problem = has_siblings.then(|| group.headline().excerpt(40).to_string());
        let status = (group.status != GroupStatus::Open).then(|| reader.status(&group.status));
        Vec::from_iter([reader.action(&group.action)].into_iter().chain(problem).chain(status))
            .join(" · ")
    }

    fn form_is_refused(&self) -> bool {
        self.shown.problem.as_ref().is_some_and(|it| it.field.is_some() && !it.is_at("repository"))
    }

    /// What this group can be a duplicate of, starting with the one that it is.
    fn originals(&self) -> Vec<&Group> {
        let current = Some(self.whole).filter(|whole| whole.id != self.group.id);
        current.into_iter().chain(&self.neighbours).collect()
    }
}

impl Own {
    fn back_with(&self, done: &str) -> Response {
        Redirect::to(&format!("/feedback/groups/{}?done={done}", self.group.id)).into_response()
    }

    fn form(&self) -> Form {
        let duplicate_of = Some(self.whole.id).filter(|&id| id != self.group.id);
        Form::of(&self.whole, duplicate_of, self.note.as_ref())
    }
}

impl FromRequestParts<Arc<Web>> for Own {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, Response> {
        let me = SignedIn::from_request_parts(parts, web).await?;
        let own = async {
            let Id::<GroupId>(id) = Id::from_request_parts(parts, web).await?;
            let group = web.store.group(id).await?.ok_or(PageError::Gone)?;
            let (account, project) = me.project(&web.store, group.project).await?;
            let (whole, note) = tokio::try_join!(
                web.store.whole(&group),
                web.store.shared_note(group.account, id)
            )?;
            let settings = parts.extensions.get().cloned().unwrap_or_default();
            let origin = askback_lambda::own_origin(&parts.headers).ok_or(PageError::BadLink)?;
            Ok::<_, PageError>(Self { me, account, project, group, whole, note, settings, origin })
        };
        own.await.map_err(IntoResponse::into_response)
    }
}
