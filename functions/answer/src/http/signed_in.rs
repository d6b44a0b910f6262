//! The person behind a browser's cookie.

use std::ops::Deref;
use std::sync::Arc;

use askama::Template;
use askback_core::access::{Proof, Token, Trusted};
use askback_core::origin::Origin;
use askback_core::people::Standing;
use askback_store::Store;
use askback_views::{Page, Reader, Wording};
use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::{Extension, middleware};

use super::cookies::{Cookie, Cookies};
use super::error::PageError;
use super::forms::Viewer;
use super::next::Next;
use super::with_web::WithWeb;
use crate::Web;

#[derive(Clone)]
pub(crate) struct SignedIn {
    trusted: Trusted,
    pub(crate) reader: Reader,
    pub(crate) token: Token,
    /// Where they are signed in. A stack with a domain has two addresses.
    pub(crate) origin: Origin,
}

impl SignedIn {
    pub(crate) fn words(&self) -> Wording {
        self.reader.words
    }

    /// A guest could otherwise make this server post to any address, at its operator's cost.
    pub(crate) fn must_be_a_member(&self) -> Result<(), PageError> {
        (self.standing() == Standing::Member).then_some(()).ok_or(PageError::GuestsGetNoProjects)
    }

    pub(crate) async fn may_change_factors(&self, store: &Store) -> Result<bool, PageError> {
        Ok(!self.person().guards_factors() || store.is_confirmed(&self.token).await?)
    }

    /// Or whoever is signed in could give themself a factor, or take the person's away.
    pub(crate) async fn must_be_confirmed(&self, store: &Store) -> Result<(), PageError> {
        self.may_change_factors(store).await?.then_some(()).ok_or(PageError::Unconfirmed)
    }

    pub(crate) fn page<T: Template>(&self, title: String, main: T) -> Page<T> {
        Page::new(self.words(), title, main).with_menu(true)
    }
}

impl Deref for SignedIn {
    type Target = Trusted;

    fn deref(&self) -> &Trusted {
        &self.trusted
    }
}

/// The only maker of a [`SignedIn`], so no route has one without the store that checks its writes.
pub(crate) async fn identify(
    web: WithWeb,
    cookies: Cookies,
    mut request: Request,
    next: middleware::Next,
) -> Result<Response, PageError> {
    let Some(token) = cookies.get(Cookie::SignIn) else { return Ok(next.run(request).await) };
    let writes = !request.method().is_safe();
    let person = match writes {
        true => web.store.still_signed_in(&token).await?,
        false => web.store.signed_in(&token).await?,
    };
    let Some(person) = person else { return Ok(next.run(request).await) };
    let reader = Reader::new(&person.settings);
    let Some(trusted) = web.members.trust(person, Proof::SignIn) else {
        let error = (Extension(reader.words), PageError::NotAMember);
        return Ok((cookies.clear(Cookie::SignIn), error).into_response());
    };
    if writes {
        request.extensions_mut().insert(web.acting_as(&trusted));
    }
    let about = (Extension(Viewer(token.digest())), Extension(reader.words));
    let origin = askback_lambda::own_origin(request.headers()).ok_or(PageError::BadLink)?;
    request.extensions_mut().insert(SignedIn { trusted, reader, token, origin });
    Ok((about, next.run(request).await).into_response())
}

impl FromRequestParts<Arc<Web>> for SignedIn {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, _: &Arc<Web>) -> Result<Self, Response> {
        parts.extensions.get().cloned().ok_or_else(|| match parts.method.is_safe() {
            true => Next::of(&parts.uri).by_way_of("/sign-in").into_response(),
            false => PageError::SignedOut.into_response(),
        })
    }
}
