//! A signed-in member, on one of their team's pages.

use std::sync::Arc;

use askama::Template;
use askback_core::id::AccountId;
use askback_core::teams::{Refusal, Team, TeamSettings};
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use crate::Web;
use crate::http::{Id, PageError, Problem, SignedIn, WithWeb};

pub(super) struct InTeam {
    pub(super) web: WithWeb,
    pub(super) me: SignedIn,
    pub(super) team: Team,
}

/// What stands at the top of a page.
#[derive(Default)]
pub(super) struct News {
    pub(super) problem: Option<Problem>,
    pub(super) notice: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Arrival {
    done: String,
}

impl InTeam {
    pub(super) fn is_admin(&self) -> bool {
        self.team.has_admin(self.me.person().id)
    }

    pub(super) fn must_be_an_admin(&self) -> Result<(), PageError> {
        self.is_admin().then_some(()).ok_or(PageError::AdminsOnly)
    }

    /// Or a mailbox would be enough to drop the need for passkeys, or to seat another voter.
    pub(super) async fn must_be_confirmed(&self) -> Result<(), PageError> {
        match self.team.settings.requires_passkeys() {
            true => self.me.must_be_confirmed(&self.web.store).await,
            false => Ok(()),
        }
    }

    /// Makes that change to the team, or says why not.
    pub(super) async fn change(
        &self,
        change: impl FnOnce(&mut TeamSettings) -> Result<(), Refusal>,
    ) -> Result<Result<(), Refusal>, PageError> {
        self.must_be_confirmed().await?;
        let mut settings = self.team.settings.clone();
        if let Err(refusal) = change(&mut settings) {
            return Ok(Err(refusal));
        }
        Ok(self
            .web
            .store
            .change_team(&self.team, settings, Some(&self.me.person().email))
            .await?
            .map(drop))
    }

    /// `tab` is the path after the team's own.
    pub(super) fn back_to(&self, tab: &str, done: &str) -> Response {
        Redirect::to(&format!("/teams/{}{tab}?done={done}", self.team.id)).into_response()
    }

    pub(super) fn news(&self, arrival: &Arrival) -> News {
        let words = self.me.words();
        let notice = match arrival.done.as_str() {
            "saved" => Some(words.saved()),
            "revoked" => Some(words.revoked()),
            crate::pages::webhooks::REMOVED => Some(words.webhook_removed()),
            _ => None,
        };
        News { problem: None, notice }
    }

    pub(super) fn page(&self, title: String, news: &News, main: impl Template) -> Response {
        self.me.page(title, main).refusing(news.problem.is_some()).into_response()
    }

    pub(super) fn tabs(&self) -> [(&'static str, String); 4] {
        let words = self.me.words();
        [
            ("", words.members()),
            ("/policies", words.policies()),
            ("/agents", words.agents()),
            ("/record", words.record()),
        ]
    }
}

impl From<Problem> for News {
    fn from(problem: Problem) -> Self {
        Self { problem: Some(problem), notice: None }
    }
}

impl FromRequestParts<Arc<Web>> for InTeam {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, Response> {
        let me = SignedIn::from_request_parts(parts, web).await?;
        let Ok(web) = WithWeb::from_request_parts(parts, web).await;
        let Id::<AccountId>(id) =
            Id::from_request_parts(parts, &()).await.map_err(IntoResponse::into_response)?;
        let team = me.team(&web.store, id).await.map_err(IntoResponse::into_response)?;
        Ok(Self { web, me, team })
    }
}
