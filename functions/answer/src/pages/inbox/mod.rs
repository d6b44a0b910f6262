//! The inbox: its lists, the page of each question, the notices, and the test question.

mod lists;
mod notices;
mod test_question;

use std::sync::Arc;

use askback_core::id::QuestionId;
use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};

use crate::http::{Fields, Id, PageError, RelyingParty, SignedIn, WithWeb};
use crate::pages::question::{Entrance, Picked, Submission, Visit};
use crate::{Routes, Web};

pub(crate) fn router() -> Routes {
    Router::new()
        .route("/", get(async || Redirect::to("/inbox")))
        .route("/inbox", get(lists::show))
        .route("/inbox/{id}", get(show).post(submit))
        .route("/notices", get(notices::list))
        .route("/notices/{id}", get(notices::show))
        .route("/test-question", post(test_question::ask))
}

async fn show(Own(visit): Own, picked: Picked) -> Response {
    visit.show(picked)
}

async fn submit(
    Own(visit): Own,
    Fields(submission): Fields<Submission>,
) -> Result<Response, PageError> {
    visit.submit(submission).await
}

/// A question of the signed-in person's, or of one of their teams. To anyone else it does not exist.
struct Own(Visit);

impl FromRequestParts<Arc<Web>> for Own {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, Response> {
        let me = SignedIn::from_request_parts(parts, web).await?;
        let visit = async {
            let party = RelyingParty::from_request_parts(parts, web).await?;
            let Ok(web) = WithWeb::from_request_parts(parts, web).await;
            let Id::<QuestionId>(id) = Id::from_request_parts(parts, &()).await?;
            let question = web.store.stored_question(id).await?;
            Visit::open(&web, question.ok_or(PageError::BadLink)?, &me, Entrance::Inbox, party)
                .await
        };
        visit.await.map(Self).map_err(IntoResponse::into_response)
    }
}
