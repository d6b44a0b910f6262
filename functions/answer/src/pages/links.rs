//! Answer links: `/a/{token}`.

use crate::http::{Cookie, Cookies};
use askback_core::access::Trusted;
use axum::response::Redirect;
use std::sync::Arc;

use askback_core::asking::Recipient;
use askback_core::delivery::AnswerLink;
use askback_views::Wording;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Router};

use crate::http::{Fields, PageError, RelyingParty, path_part};
use crate::pages::question::{Entrance, Picked, Submission, Visit};
use crate::{Routes, Web};

pub(crate) fn router() -> Routes {
    Router::new().route("/a/{token}", get(show).post(submit))
}

async fn show(Link(visit): Link, picked: Picked) -> Response {
    visit.show(picked)
}

async fn submit(
    Link(visit): Link,
    Fields(submission): Fields<Submission>,
) -> Result<Response, PageError> {
    visit.submit(submission).await
}

/// A link that this stack signed, and whose message still speaks for its person.
struct Link(Visit);

impl FromRequestParts<Arc<Web>> for Link {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, Response> {
        Self::open(parts, web).await.unwrap_or_else(|error| Err(error.into_response()))
    }
}

impl Link {
    async fn open(parts: &mut Parts, web: &Arc<Web>) -> Result<Result<Self, Response>, PageError> {
        let link = path_part(parts, AnswerLink::parse).await?;
        let question =
            web.store.stored_question(link.question()).await?.ok_or(PageError::BadLink)?;
        let delivery = link.verify(&web.secret, &question).ok_or(PageError::BadLink)?;
        let Some(who) = web.services().recipient(delivery, None).await? else {
            return why_it_ended(web, delivery.to).await.map(Err);
        };
        let party = RelyingParty::from_request_parts(parts, web).await?;
        let visit = Visit::open(web, question, &who, Entrance::Link, party).await?;
        Ok(match visit.question.quorum.is_some() && is_someone_elses(web, parts, &who).await? {
            true if parts.method.is_safe() => {
                let picked = Picked::of(parts).query();
                Err(Redirect::to(&format!("/inbox/{}{picked}", visit.question.id)).into_response())
            }
            true => Err(PageError::SomeoneElsesLink.into_response()),
            false => Ok(Self(visit)),
        })
    }
}

/// A forwarded link would put a vote under its addressee's name, so whoever is signed in as someone
/// else votes in their own inbox.
async fn is_someone_elses(
    web: &Web,
    parts: &Parts,
    addressee: &Trusted,
) -> Result<bool, PageError> {
    let Some(token) = Cookies::of(&parts.headers).get(Cookie::SignIn) else { return Ok(false) };
    Ok(web.store.signed_in(&token).await?.is_some_and(|person| person.id != addressee.person().id))
}

/// Someone who is no longer let in learns nothing.
async fn why_it_ended(web: &Web, to: Recipient) -> Result<Response, PageError> {
    let person = web.store.person(to.person).await?;
    let person = person
        .filter(|it| web.members.standing(&it.email).is_some_and(|it| it.may_use(to.channel)));
    let words = Wording(person.ok_or(PageError::BadLink)?.settings.language);
    Ok((Extension(words), PageError::LinkEnded(to.channel)).into_response())
}
