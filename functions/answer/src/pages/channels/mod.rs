//! The page where a person chooses how questions reach them. Each of its forms has a file.

mod order;
mod pairing;
mod phone;
mod protection;

use std::sync::Arc;

use askama::Template;
use askback_core::access::Token;
use askback_core::access::sign_in::Claim;
use askback_core::people::{Channel, Passkeys, Person, PhoneNumber, Standing};
use askback_store::Allowance;
use axum::Router;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use serde::Deserialize;

use crate::http::{Fields, PageError, Problem, SignedIn, WithWeb};
use crate::{Routes, Web};

const PATH: &str = "/settings/channels";

pub(crate) fn router() -> Routes {
    Router::new()
        .route(PATH, get(show).post(order::save))
        .route("/settings/telegram", post(pairing::start))
        .route("/settings/telegram/remove", post(pairing::remove))
        .route("/settings/phone", post(phone::send_code))
        .route("/settings/phone/verify", post(phone::verify))
        .route("/settings/phone/remove", post(phone::remove))
        .route("/settings/protection", post(protection::set))
}

/// A signed-in person who is no guest. Guests have mail alone, so none of this is theirs to set.
struct Member(SignedIn);

impl FromRequestParts<Arc<Web>> for Member {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, Response> {
        let me = SignedIn::from_request_parts(parts, web).await?;
        match me.standing() {
            Standing::Member => Ok(Self(me)),
            Standing::Guest { .. } => Err(PageError::GuestsGetMail.into_response()),
        }
    }
}

/// What the forms hold when it could not be saved.
#[derive(Default)]
struct Forms {
    order: Option<order::Form>,
    number: String,
    problem: Option<Problem>,
    notice: Option<String>,
}

#[derive(Template)]
#[template(path = "channels/page.html")]
struct ChannelsPage<'a> {
    web: &'a Web,
    me: &'a SignedIn,
    order: order::Form,
    forms: Forms,
    /// The number to which a code has been texted.
    checking: Option<PhoneNumber>,
    texts_left: u32,
    passkeys: Passkeys,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arrival {
    saved: String,
}

async fn show(
    web: WithWeb,
    Member(me): Member,
    Fields(arrival): Fields<Arrival>,
) -> Result<Response, PageError> {
    let notice = (!arrival.saved.is_empty()).then(|| me.words().saved());
    page(&web, &me, Forms { notice, ..Forms::default() }).await
}

async fn page(web: &Web, me: &SignedIn, mut forms: Forms) -> Result<Response, PageError> {
    let texts = Allowance::daily_sms(me.person(), web.limits, web.store.now());
    let (checking, texts_left) =
        tokio::try_join!(number_being_checked(web, &me.token), web.store.left(&texts))?;
    // With no code left to enter, its field is not on the page.
    if let Some(problem) =
        forms.problem.as_mut().filter(|it| it.is_at("code") && checking.is_none())
    {
        problem.field = None;
    }
    let order = forms.order.take().unwrap_or_else(|| (&me.person().settings).into());
    let has_problem = forms.problem.is_some();
    let passkeys = web.store.passkeys(me.person()).await?;
    let main = ChannelsPage { web, me, order, forms, checking, texts_left, passkeys };
    Ok(me.page(me.words().channels(), main).refusing(has_problem).into_response())
}

async fn refuse(
    web: &Web,
    me: &SignedIn,
    problem: impl Into<Problem>,
) -> Result<Response, PageError> {
    page(web, me, Forms { problem: Some(problem.into()), ..Forms::default() }).await
}

fn saved() -> Response {
    Redirect::to(&format!("{PATH}?saved=yes")).into_response()
}

async fn number_being_checked(
    web: &Web,
    browser: &Token,
) -> askback_store::Result<Option<PhoneNumber>> {
    let challenge =
        web.store.challenge(browser).await?.filter(|challenge| challenge.tries_left() > 0);
    Ok(challenge.and_then(|challenge| match challenge.claim {
        Claim::Phone { number } => Some(number),
        Claim::SignIn { .. } => None,
    }))
}

impl Web {
    pub(crate) fn offers(&self, channel: &Channel) -> bool {
        self.channels.offer(*channel)
    }

    pub(crate) fn reaches(&self, person: &Person, channel: Channel) -> bool {
        self.offers(&channel) && person.has(channel)
    }

    /// Whether they could still sign in here if mail brought no code.
    async fn finds_a_factor(&self, me: &SignedIn, person: &Person) -> askback_store::Result<bool> {
        Ok(self.reaches_a_phone(person) || self.store.passkeys(person).await?.any_at(&me.origin))
    }

    pub(crate) fn reaches_a_phone(&self, person: &Person) -> bool {
        self.reaches(person, Channel::Telegram) || self.reaches(person, Channel::Sms)
    }
}
