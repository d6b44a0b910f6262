//! The tools over plain HTTP, for scripts.

mod gates;
mod openapi;

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, Query, RawPathParams, Request};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, RequestExt, Router};
use serde_json::{Map, Value, json};

use crate::Api;
use crate::caller::Caller;
use crate::error::CallError;
use crate::problem::Problem;
use crate::tools::Tool;

pub(crate) fn router() -> Router<Arc<Api>> {
    let call = |tool: Tool| {
        async move |caller: Caller, Given(given)| reply(tool.call(&caller, given).await)
    };
    let ask = async |caller: Caller, Given(given)| reply(gates::ask(&caller, given).await);
    let collect = async |caller: Caller, Given(given)| reply(gates::collect(&caller, given).await);
    Router::new()
        .route("/v1/questions", post(ask).get(call(Tool::ListQuestions)))
        .route("/v1/questions/{id}", get(look))
        .route("/v1/questions/{id}/cancel", post(call(Tool::CancelQuestion)))
        .route("/v1/questions/{id}/collect", post(collect))
        .route("/v1/notices", post(call(Tool::NotifyHuman)))
        .route("/v1/connection", get(connection))
        .route("/v1/openapi.json", get(async || Json(openapi::document())))
}

/// Checks a credential without asking anything.
async fn connection(Caller { connection, owner, .. }: Caller) -> Json<Value> {
    let mut json = json!({"name": connection.name, "language": owner.settings().language});
    if let Some(team) = owner.team() {
        let channels =
            team.settings.policies.iter().filter_map(|it| {
                Some((it.name.as_written(), it.slack_channel.as_ref()?.as_written()))
            });
        json["slack_channels"] = Value::from_iter(channels);
    }
    Json(json)
}

/// Unlike the tool, a GET waits only when asked to.
async fn look(caller: Caller, Given(mut given): Given) -> Result<Json<Value>, Problem> {
    if given.get("wait_seconds").is_none_or(|seconds| seconds == "") {
        given.insert("wait_seconds".into(), 0.into());
    }
    reply(Tool::WaitForAnswer.call(&caller, given).await)
}

fn reply(result: Result<Value, CallError>) -> Result<Json<Value>, Problem> {
    Ok(Json(result?))
}

/// A tool's arguments, gathered from the query, a JSON body and the path.
struct Given(Map<String, Value>);

impl<S: Send + Sync> FromRequest<S> for Given {
    type Rejection = Problem;

    async fn from_request(mut request: Request, state: &S) -> Result<Self, Problem> {
        let unreadable = |detail: String| Problem::new(StatusCode::BAD_REQUEST, detail);
        let Query(mut given) = Query::<Map<String, Value>>::try_from_uri(request.uri())
            .map_err(|error| unreadable(format!("{error}.")))?;
        let path = request
            .extract_parts::<RawPathParams>()
            .await
            .map_err(|_| CallError::UnknownQuestion)?;

        let body = Bytes::from_request(request, state).await.map_err(|_| Problem::too_large())?;
        if !body.trim_ascii().is_empty() {
            let fields = read_object(&body).map_err(|error| {
                unreadable(format!(
                    "The body is not a JSON object in UTF-8: {error}. Send the arguments as one."
                ))
            })?;
            given.extend(fields);
        }
        given.extend(path.iter().map(|(name, value)| (name.to_owned(), value.into())));
        Ok(Self(given))
    }
}

/// Windows tools begin a file with a byte order mark.
pub(crate) fn read_object(body: &[u8]) -> serde_json::Result<Map<String, Value>> {
    crate::json::read(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body))
}
