//! The agent's side: the tools, over MCP at `/mcp` and over plain HTTP under `/v1`, and OAuth.
//!
//! It holds no secret, sends no message, sets no cookie and cannot write an answer.

mod arguments;
mod batch;
mod caller;
mod connect;
mod definition;
mod envelope;
mod error;
mod feedback;
mod guard;
mod issuer;
mod json;
mod oauth;
mod problem;
mod rest;
mod result;
mod server;
mod tasks;
mod tools;
mod transport;
mod triage;
mod waiting;

use std::sync::Arc;

use askback_core::feedback::FeedbackSettings;
use askback_core::limits::Limits;
use askback_core::origin::Origin;
use askback_core::people::Members;
use askback_outbound::Outbound;
use askback_store::Store;
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};

use crate::problem::Problem;

pub struct Api {
    pub store: Store,
    pub members: Members,
    pub limits: Limits,
    pub outbound: Outbound,
    pub web: Origin,
}

impl Api {
    pub fn router(self) -> Router {
        self.router_with(FeedbackSettings::default())
    }

    pub fn router_with(self, feedback: FeedbackSettings) -> Router {
        let mcp = Router::new()
            // Anything but a prompt 405 for GET and DELETE makes clients reconnect without end.
            .route("/mcp", post(server::handle))
            .route("/mcp/", post(server::handle))
            .route("/mcp/triage", post(triage::handle))
            .route("/mcp/triage/", post(triage::handle))
            .route("/mcp/feedback/{key}", post(feedback::by_key::handle))
            .route("/mcp/feedback/{key}/", post(feedback::by_key::handle))
            .route_layer(middleware::from_fn(batch::split));
        let tools = mcp
            .route("/v1/feedback", post(feedback::rest::handle))
            .merge(rest::router())
            .method_not_allowed_fallback(async || Problem::wrong_method())
            .layer(Extension(feedback))
            .layer(Extension(feedback::Uncounted::default()))
            .layer(guard::open_to_pages())
            .layer(middleware::from_fn(guard::check_origin));
        Router::new()
            .route("/", get(connect::page))
            .merge(tools)
            .merge(oauth::router())
            .fallback(async || Problem::no_route())
            .layer(middleware::from_fn(guard::bound))
            .with_state(Arc::new(self))
    }
}
