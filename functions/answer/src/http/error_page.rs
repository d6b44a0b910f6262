//! The plain page that says why a request was not served.

use askama::Template;
use askback_core::asking::FieldValue;
use askback_core::limits::BODY_BYTES;
use askback_core::people::Channel;
use askback_views::{Page, Wording, browser_language, forms_may_leave};
use axum::extract::Request;
use axum::http::header::{REFERRER_POLICY, SET_COOKIE};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::middleware;
use axum::response::{IntoResponse, Response};

use super::cookies::{Cookie, Cookies};
use super::error::PageError;
use super::fields::{Buffered, FIELD};
use super::forms::ONCE;
use super::next::Next;
use super::same_origin::is_same_origin;
use super::with_web::WithWeb;
use crate::Web;

/// The fields that take some effort to type again.
const TYPED: [&str; 8] =
    ["comment", "fix_url", "name", "note", "people", "phone", "summary", "url"];

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage {
    words: Wording,
    error: PageError,
    title: String,
    text: String,
    unsent: Option<Unsent>,
}

/// A form of ours that met the error.
struct Unsent {
    action: String,
    page: Next,
    fields: Vec<(String, String)>,
}

pub(crate) async fn explain_errors(
    web: WithWeb,
    request: Request,
    next: middleware::Next,
) -> Response {
    let headers = request.headers().clone();
    let (response, request) = match Buffered::read(request).await {
        Ok(request) => (next.run(request.copy()).await, Some(request)),
        Err(error) => (error.into_response(), None),
    };
    let Some(&error) = response.extensions().get::<PageError>() else { return response };
    let words = match response.extensions().get() {
        Some(&words) => words,
        None => words_of_the_browser(&web, &headers).await,
    };
    let (status, title, text) = error.describe(words);
    let unsent = request.as_ref().and_then(Unsent::of);
    let policy = unsent
        .as_ref()
        .filter(|it| it.action.starts_with("/consent/") || it.action.ends_with("/github"))
        .map(|_| forms_may_leave());
    let cookies = response.headers().get(SET_COOKIE).map(|cookie| [(SET_COOKIE, cookie.clone())]);
    let page = Page::new(words, title.clone(), ErrorPage { words, error, title, text, unsent });
    // As on the page that the form came from, so that it can be sent again.
    let referrer =
        response.headers().get(REFERRER_POLICY).map(|it| [(REFERRER_POLICY, it.clone())]);
    (cookies, policy, referrer, page.with_status(status)).into_response()
}

/// Its account's language, and the browser's own if it is not signed in.
async fn words_of_the_browser(web: &Web, headers: &HeaderMap) -> Wording {
    let person = match Cookies::of(headers).get(Cookie::SignIn) {
        Some(token) => web.store.signed_in(&token).await.ok().flatten(),
        None => None,
    };
    Wording(person.map_or_else(|| browser_language(headers), |person| person.settings.language))
}

impl PageError {
    fn describe(self, words: Wording) -> (StatusCode, String, String) {
        let missing = |title, text| (StatusCode::NOT_FOUND, title, text);
        let refused = |title, text| (StatusCode::FORBIDDEN, title, text);
        match self {
            Self::BadLink => missing(words.bad_link_title(), words.bad_link()),
            Self::LinkEnded(Channel::Email) => {
                missing(words.link_ended_title(), words.link_ended_by_protection())
            }
            Self::LinkEnded(_) => {
                missing(words.link_ended_title(), words.link_ended_with_its_phone())
            }
            Self::StaleRequest => missing(words.stale_request_title(), words.stale_request()),
            Self::Gone => missing(words.gone_title(), words.gone()),
            Self::NotAMember => refused(words.not_a_member_title(), words.not_a_member()),
            Self::GuestsGetMail => refused(words.channels(), words.guests_get_mail()),
            Self::GuestsGetNoProjects => refused(words.feedback(), words.guests_get_no_projects()),
            Self::GuestsGetNoTeams => refused(words.teams(), words.guests_get_no_teams()),
            Self::AdminsOnly => refused(words.admins_only_title(), words.admins_only()),
            Self::SomeoneElsesLink => {
                refused(words.someone_elses_link_title(), words.someone_elses_link())
            }
            Self::SignedOut => refused(words.signed_out_title(), words.signed_out()),
            Self::Unconfirmed => refused(words.confirm_it_is_you(), words.unconfirmed()),
            Self::CrossSite => refused(words.cross_site_title(), words.cross_site()),
            Self::TooLarge => (
                StatusCode::PAYLOAD_TOO_LARGE,
                words.too_large_title(),
                words.too_large(BODY_BYTES / 1024),
            ),
            Self::Outdated | Self::Fault => {
                (StatusCode::SERVICE_UNAVAILABLE, words.fault_title(), words.fault())
            }
        }
    }

    fn leads_to_the_inbox(&self) -> bool {
        matches!(self, Self::LinkEnded(_) | Self::SomeoneElsesLink)
    }

    fn may_pass(&self) -> bool {
        matches!(self, Self::SignedOut | Self::Unconfirmed | Self::Outdated | Self::Fault)
    }
}

impl Unsent {
    /// Another site must not get its words onto our page, nor a button that sends its form.
    fn of(request: &Buffered) -> Option<Self> {
        let parts = &request.parts;
        (parts.method == Method::POST && is_same_origin(&parts.headers)).then(|| Self {
            action: parts.uri.path().into(),
            page: Next::of(&parts.uri),
            fields: request.fields().filter(|(name, _)| name != ONCE).collect(),
        })
    }

    fn typed(&self) -> Vec<&str> {
        let typed = self.fields.iter().filter(|(name, entry)| {
            TYPED.contains(&name.as_str())
                || (name.starts_with(FIELD) && entry != FieldValue::TICKED)
        });
        typed.map(|(_, text)| text.trim()).filter(|text| !text.is_empty()).collect()
    }
}
