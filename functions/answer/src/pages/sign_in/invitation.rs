//! The link that `askback admin sign-in` prints. Opening it only shows a button.

use std::sync::Arc;

use askama::Template;
use askback_core::access::{Proof, Trusted};
use askback_core::access::{Purpose, Token};
use askback_views::{Page, Wording};
use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};

use super::email::Form;
use super::enter;
use crate::Web;
use crate::http::{Cookies, PageError, WithWeb, path_part};

#[derive(Template)]
#[template(path = "sign_in/invitation.html")]
pub(super) struct Invitation {
    token: Token,
    who: Trusted,
    words: Wording,
}

pub(super) async fn show(invitation: Invitation) -> impl IntoResponse {
    Page::new(invitation.words, invitation.words.sign_in(), invitation)
}

pub(super) async fn submit(
    web: WithWeb,
    cookies: Cookies,
    query: Result<Query<Form>, QueryRejection>,
    invitation: Invitation,
) -> Result<Response, PageError> {
    let token = web.store.accept_invitation(&invitation.token, invitation.who.person()).await?;
    Ok(enter(
        &cookies,
        &token.ok_or(PageError::BadLink)?,
        &query.map(|it| it.0.next).unwrap_or_default(),
    ))
}

impl FromRequestParts<Arc<Web>> for Invitation {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, PageError> {
        let token = path_part(parts, |text| Token::parse(Purpose::Invitation, text)).await?;
        let person = web.store.signed_in(&token).await?.ok_or(PageError::BadLink)?;
        let words = Wording(person.settings.language);
        let who = web.members.trust(person, Proof::SignIn).ok_or(PageError::NotAMember)?;
        Ok(Self { token, words, who })
    }
}
