//! What a request says: a form's fields, a GET's query, or a part of the path.

use std::convert::Infallible;
use std::str::FromStr;

use askback_core::limits::BODY_BYTES;
use axum::Form;
use axum::body::{Bytes, to_bytes};
use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::error::PageError;

/// Begins the name of the control for one of a question's fields.
pub(crate) const FIELD: &str = "field.";

/// What cannot be read counts as empty, so the handler answers with its own form and message.
pub(crate) struct Fields<T>(pub(crate) T);

impl<T: DeserializeOwned + Default, S: Send + Sync> FromRequest<S> for Fields<T> {
    type Rejection = Infallible;

    async fn from_request(request: Request, state: &S) -> Result<Self, Infallible> {
        Ok(Self(
            Form::from_request(request, state).await.map(|Form(fields)| fields).unwrap_or_default(),
        ))
    }
}

/// A form in which a name may repeat, as that of a row of boxes does.
#[derive(Default, Deserialize)]
#[serde(transparent)]
pub(crate) struct Pairs(Vec<(String, String)>);

impl Pairs {
    /// What cannot be read is left out.
    pub(crate) fn parsed<T: FromStr>(&self, name: &str) -> Vec<T> {
        self.0.iter().filter(|(own, _)| own == name).flat_map(|(_, value)| value.parse()).collect()
    }
}

/// A request whose body can be read more than once.
pub(crate) struct Buffered {
    pub(crate) parts: Parts,
    pub(crate) body: Bytes,
}

impl Buffered {
    pub(crate) async fn read(request: Request) -> Result<Self, PageError> {
        let (parts, body) = request.into_parts();
        Ok(Self { parts, body: to_bytes(body, BODY_BYTES).await.map_err(|_| PageError::TooLarge)? })
    }

    pub(crate) fn copy(&self) -> Request {
        Request::from_parts(self.parts.clone(), self.body.clone().into())
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (String, String)> {
        url::form_urlencoded::parse(&self.body).into_owned()
    }
}

/// The one variable part of a route's path. One that cannot be read is a bad link.
pub(crate) async fn path_part<T>(
    parts: &mut Parts,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<T, PageError> {
    let text = Path::<String>::from_request_parts(parts, &()).await;
    text.ok().and_then(|text| parse(text.trim())).ok_or(PageError::BadLink)
}

/// An id in a route's path.
pub(crate) struct Id<T>(pub(crate) T);

impl<T: FromStr, S: Sync> FromRequestParts<S> for Id<T> {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, PageError> {
        path_part(parts, |text| text.parse().ok()).await.map(Self)
    }
}
