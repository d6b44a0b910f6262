//! The settings page. Each of its forms has a file.

mod connections;
mod deletion;
mod export;
mod preferences;
pub(super) mod standing;

use askama::Template;
use askback_core::access::Connection;
use askback_core::feedback::{Project, Triage};
use askback_core::people::{Person, Settings};
use askback_store::{Allowance, Stack};
use axum::Router;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use futures_util::future::try_join_all;
use jiff::Timestamp;
use serde::Deserialize;

use crate::http::{Fields, PageError, Problem, SignedIn, WithWeb};
use crate::pages::triage_boxes::TriageBoxes;
use crate::{Routes, Web};

pub(crate) fn router() -> Routes {
    Router::new()
        .route("/settings", get(show).post(preferences::save))
        .route("/settings/keys", post(connections::create_key))
        .route("/settings/connections/{id}/revoke", post(connections::revoke))
        .route("/settings/standing/{id}", get(standing::show))
        .route("/settings/standing/{id}/end", post(standing::end))
        .route("/settings/export", get(export::download))
        .route("/settings/delete", get(deletion::show).post(deletion::submit))
}

/// What the forms hold: the saved values, or what was typed when it could not be saved.
#[derive(Default)]
struct Forms {
    preferences: Option<preferences::Form>,
    key_name: String,
    triage: TriageBoxes,
    problem: Option<Problem>,
    notice: Option<String>,
}

#[derive(Template)]
#[template(path = "settings/page.html")]
struct SettingsPage<'a> {
    me: &'a SignedIn,
    preferences: preferences::Form,
    forms: Forms,
    connections: Vec<(Connection, Option<Timestamp>)>,
    signed_out: Vec<bool>,
    standing: Vec<standing::Listed>,
    projects: Vec<Project>,
    triages: Vec<Triage>,
    stack: Option<Stack>,
    offers_teams: bool,
    /// What is left, and of how many.
    daily: (u32, u32),
    as_guest: Option<(u32, u32)>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arrival {
    done: String,
}

async fn show(
    web: WithWeb,
    me: SignedIn,
    Fields(arrival): Fields<Arrival>,
) -> Result<Response, PageError> {
    let notice = match arrival.done.as_str() {
        "saved" => Some(me.words().saved()),
        "revoked" => Some(me.words().revoked()),
        "ended" => Some(me.words().standing_ended()),
        _ => None,
    };
    page(&web, &me, Forms { notice, ..Forms::default() }).await
}

async fn page(web: &Web, me: &SignedIn, mut forms: Forms) -> Result<Response, PageError> {
    let store = &web.store;
    let left = async |allowance: Allowance| {
        store.left(&allowance).await.map(|left| (left, allowance.limit()))
    };
    let (projects, triages, connections, stack, standing, daily) = tokio::try_join!(
        store.projects(me.person().account),
        store.triages(me.person().account),
        store.connections(me.person().account),
        store.stack(),
        standing::listed(store, me),
        left(Allowance::daily_questions(me.person(), web.limits, store.now())),
    )?;
    let signed_out =
        try_join_all(connections.iter().map(|(it, _)| store.has_signed_out(it))).await?;
    let as_guest = match Allowance::guest_questions(me.person(), me.standing()) {
        Some(allowance) => Some(left(allowance).await?),
        None => None,
    };
    let preferences = forms.preferences.take().unwrap_or_else(|| (&me.person().settings).into());
    let has_problem = forms.problem.is_some();
    let main = SettingsPage {
        me,
        preferences,
        forms,
        connections,
        signed_out,
        standing,
        projects,
        triages,
        stack,
        offers_teams: as_guest.is_none()
            && (web.members.are_several() || !me.person().teams.is_empty()),
        daily,
        as_guest,
    };
    Ok(me.page(me.words().settings(), main).refusing(has_problem).into_response())
}

impl Web {
    /// The messages that are still to come for waiting questions follow the new settings.
    pub(crate) async fn save_settings(
        &self,
        me: &SignedIn,
        settings: Settings,
    ) -> askback_store::Result<()> {
        self.store.save_settings(me.person().id, &settings).await?;
        let person = Person { settings, ..me.person().clone() };
        for question in self.store.waiting_for(&person).await? {
            self.store.replan(question.id, &person, me.standing()).await?;
        }
        Ok(())
    }
}

impl SettingsPage<'_> {
    /// The names of the projects that the connection may triage.
    fn triaged_by(&self, connection: &Connection) -> Option<String> {
        let triage = self.triages.iter().find(|triage| triage.connection == connection.id)?;
        let granted = self.projects.iter().filter(|project| triage.projects.contains(&project.id));
        Some(Vec::from_iter(granted.map(|project| self.me.reader.project(project))).join(", "))
            .filter(|names| !names.is_empty())
    }

    /// A guest is told of the daily limit only when it is the tighter one.
    fn shows_daily(&self) -> bool {
        self.as_guest.is_none_or(|(left, _)| self.daily.0 < left)
    }
}
