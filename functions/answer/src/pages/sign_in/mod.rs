//! Signing in, by a code, a passkey or an operator's link, and signing out.

mod code;
mod email;
mod invitation;
mod passkey;

use askback_core::access::Token;
use axum::Router;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};

use crate::Routes;
use crate::http::{Cookie, Cookies, Fields, Next, PageError, SignedIn, WithWeb};

pub(crate) fn router() -> Routes {
    Router::new()
        .route("/sign-in", get(email::show).post(email::submit))
        .route("/sign-in/code", get(code::show).post(code::submit))
        .route("/sign-in/link/{token}", get(invitation::show).post(invitation::submit))
        .route("/sign-in/passkey", get(passkey::show).post(passkey::submit))
        .route("/sign-out", post(sign_out))
}

pub(crate) fn signed_in_router() -> Routes {
    Router::new()
        .route("/sign-in/confirm", get(passkey::show_confirmation))
        .route("/sign-out/everywhere", post(sign_out_everywhere))
}

fn enter(cookies: &Cookies, token: &Token, next: &Next) -> Response {
    (cookies.set(Cookie::SignIn, token), Redirect::to(&next.path())).into_response()
}

/// The consent page signs out with `next`, so that another person can sign in and carry on.
async fn sign_out(
    web: WithWeb,
    cookies: Cookies,
    Fields(form): Fields<email::Form>,
) -> Result<impl IntoResponse, PageError> {
    if let Some(token) = cookies.get(Cookie::SignIn) {
        web.store.sign_out(&token).await?;
    }
    Ok((cookies.clear(Cookie::SignIn), form.next.by_way_of("/sign-in")))
}

async fn sign_out_everywhere(
    web: WithWeb,
    me: SignedIn,
    cookies: Cookies,
) -> Result<impl IntoResponse, PageError> {
    web.store.sign_out_everywhere(me.person().id).await?;
    Ok((cookies.clear(Cookie::SignIn), Redirect::to("/sign-in")))
}
