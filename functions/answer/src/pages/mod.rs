//! Each job has a module with its own router. They share only `question`, the page that both a link
//! and the inbox lead to, parts of forms, and the count of standing approvals.

mod channels;
mod consent;
mod feedback;
mod filter_fields;
mod inbox;
mod links;
mod new_key;
mod passkeys;
mod policy_choice;
mod question;
mod settings;
mod sign_in;
mod teams;
mod triage_boxes;
mod webhooks;

use std::sync::Arc;

use askback_core::feedback::FeedbackSettings;
use axum::middleware::{from_fn, from_fn_with_state};
use axum::routing::get;
use axum::{Extension, Router};

use crate::{Routes, Web, http};

pub(crate) fn router(web: &Arc<Web>, feedback: FeedbackSettings) -> Routes {
    // A request meets the last layer first.
    let signed_in = Router::new()
        .merge(sign_in::signed_in_router())
        .merge(consent::router())
        .merge(inbox::router())
        .merge(settings::router())
        .merge(channels::router())
        .merge(passkeys::router())
        .merge(feedback::router())
        .merge(teams::router())
        .merge(webhooks::router())
        .route_layer(from_fn_with_state(web.clone(), http::identify));
    let with_forms = |routes: Routes| {
        routes
            .method_not_allowed_fallback(http::to_its_page)
            .layer(from_fn(http::repeat_if_outdated))
            .layer(from_fn_with_state(web.clone(), http::handle_once))
    };
    let with_cookies = with_forms(signed_in.merge(sign_in::router()))
        .layer(Extension(feedback))
        .layer(from_fn(http::require_same_origin));
    with_forms(links::router()).merge(with_cookies).route("/passkey.js", get(http::passkey_script))
}
