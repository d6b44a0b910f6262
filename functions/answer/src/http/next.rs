//! The page that an address belongs to: where to go after signing in, or from a form's address.

use axum::http::{Method, StatusCode, Uri};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

/// It is always one of our own pages, whatever a link asks for.
#[derive(Default, Deserialize)]
pub(crate) struct Next(String);

impl Next {
    pub(crate) fn of(uri: &Uri) -> Self {
        Self(uri.path().into())
    }

    pub(crate) fn path(&self) -> String {
        let is_name = |name: &str| {
            (1..=100).contains(&name.len())
                && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-".contains(&b))
        };
        match Vec::from_iter(self.0.split('/'))[..] {
            ["", "consent" | "inbox" | "notices", name]
            | ["", "feedback", "groups" | "projects", name]
                if is_name(name) =>
            {
                self.0.clone()
            }
            ["", "feedback", list @ "groups", id, _]
            | ["", "feedback", list @ "projects", id, "status"]
                if is_name(id) =>
            {
                format!("/feedback/{list}/{id}")
            }
            ["", "feedback", "projects", id, ..] if is_name(id) => {
                format!("/feedback/projects/{id}/setup")
            }
            ["", "teams", id, tab @ ("policies" | "agents" | "record"), ..] if is_name(id) => {
                format!("/teams/{id}/{tab}")
            }
            ["", "teams", id, ..] if is_name(id) => format!("/teams/{id}"),
            ["", "webhooks", id, ..] if is_name(id) => format!("/webhooks/{id}"),
            ["", "settings", "channels" | "phone" | "protection" | "telegram", ..] => {
                "/settings/channels".into()
            }
            ["", "settings", "passkeys", ..] => "/settings/passkeys".into(),
            ["", "settings", "delete"] => self.0.clone(),
            ["", page @ ("settings" | "feedback" | "notices" | "teams" | "webhooks"), ..] => {
                format!("/{page}")
            }
            _ => "/inbox".into(),
        }
    }

    pub(crate) fn by_way_of(&self, page: &str) -> Redirect {
        Redirect::to(&format!("{page}?next={}", self.path()))
    }
}

/// For an address that only takes a form.
pub(crate) async fn to_its_page(method: Method, uri: Uri) -> Response {
    match method {
        Method::GET | Method::HEAD => Redirect::to(&Next::of(&uri).path()).into_response(),
        _ => StatusCode::METHOD_NOT_ALLOWED.into_response(),
    }
}
