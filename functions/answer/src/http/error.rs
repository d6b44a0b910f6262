//! Why a request cannot be served.

use askback_core::people::Channel;
use axum::Extension;
use axum::response::{IntoResponse, Response};

#[derive(Clone, Copy, Debug)]
pub(crate) enum PageError {
    /// Wrong, cut or outdated. The page does not say which, so it confirms no guess.
    BadLink,
    /// Ours, but its message no longer speaks for its person.
    LinkEnded(Channel),
    /// An OAuth request that has expired or been decided.
    StaleRequest,
    NotAMember,
    GuestsGetMail,
    GuestsGetNoProjects,
    GuestsGetNoTeams,
    AdminsOnly,
    /// A link to a team's question, in a browser where someone else is signed in.
    SomeoneElsesLink,
    /// A team, a project, a group or a webhook that this person does not have.
    Gone,
    /// A form came after its sign-in had ended.
    SignedOut,
    /// It would change a factor, and the browser has not just shown one.
    Unconfirmed,
    CrossSite,
    TooLarge,
    /// The person changed under the request. It is shown only if that keeps happening.
    Outdated,
    Fault,
}

impl From<askback_store::Error> for PageError {
    fn from(error: askback_store::Error) -> Self {
        if error.is_outdated() {
            return Self::Outdated;
        }
        tracing::error!(event = "page_fault", %error);
        Self::Fault
    }
}

/// Leaves the page to `error_page`, which knows the reader's language.
impl IntoResponse for PageError {
    fn into_response(self) -> Response {
        Extension(self).into_response()
    }
}
