//! The maker's pages: a project's groups, one group, and the project's set-up.

mod figures;
mod group;
mod ranking;
mod setup;
mod statuses;
mod view;

use std::sync::Arc;

use askback_core::feedback::Project;
use askback_core::id::ProjectId;
use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::http::{Account, Id, SignedIn};
use crate::{Routes, Web};

pub(crate) fn router() -> Routes {
    Router::new()
        .route("/feedback", get(ranking::show_first).post(ranking::create_project))
        .route("/feedback/projects/{id}", get(ranking::show))
        .route("/feedback/projects/{id}/status", post(statuses::change))
        .route("/feedback/projects/{id}/setup", get(setup::show).post(setup::rename))
        .route("/feedback/projects/{id}/keys", post(setup::create_key))
        .route("/feedback/projects/{id}/keys/revoke", post(setup::revoke_key))
        .route("/feedback/projects/{id}/webhooks", post(setup::add_webhook))
        .route("/feedback/projects/{id}/delete", post(setup::delete))
        .route("/feedback/groups/{id}", get(group::show).post(group::save))
        .route("/feedback/groups/{id}/split", post(group::split))
        .route("/feedback/groups/{id}/handoff", post(group::to_webhooks))
        .route("/feedback/groups/{id}/github", post(group::to_github))
}

/// A project of the signed-in person's, or of one of their teams. To anyone else it does not exist.
struct Maker {
    me: SignedIn,
    account: Account,
    project: Project,
}

/// The same, for someone who may set it up.
struct Manager(Maker);

impl FromRequestParts<Arc<Web>> for Manager {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, Response> {
        let maker = Maker::from_request_parts(parts, web).await?;
        maker.account.must_manage().map_err(IntoResponse::into_response)?;
        Ok(Self(maker))
    }
}

impl FromRequestParts<Arc<Web>> for Maker {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, Response> {
        let me = SignedIn::from_request_parts(parts, web).await?;
        let own = async {
            let Id::<ProjectId>(id) = Id::from_request_parts(parts, web).await?;
            me.project(&web.store, id).await
        };
        let (account, project) = own.await.map_err(IntoResponse::into_response)?;
        Ok(Self { me, account, project })
    }
}
