//! `POST /v1/feedback`, for drop-ins and scripts.

use askback_core::access::{Purpose, Token};
use askback_core::feedback::{FeedbackKey, Surface};
use askback_feedback::Receipt;
use axum::Json;
use axum::body::Bytes;
use axum::http::request::Parts;
use serde_json::{Map, Value};

use super::{Details, Intake, Reporter, in_time, name, no_storage};
use crate::caller::{Caller, Denial, Refusal, bearer};
use crate::json;
use crate::rest::read_object;

pub(crate) async fn handle(
    intake: Intake,
    parts: Parts,
    body: Bytes,
) -> Result<Json<Receipt>, Refusal> {
    let receipt = in_time(async move {
        let reporter = reporter(&intake, &parts).await?;
        let record = async {
            let arguments = read_object(&json::as_utf8(&body))
                .map_err(|_| Receipt::not_recorded("the body is not a JSON object in UTF-8"))?;
            intake.record(reporter?, &arguments, details(&arguments)).await
        };
        Ok(record.await.unwrap_or_else(|failure| failure))
    });
    receipt.await.unwrap_or_else(Ok).map(Json)
}

/// Only OAuth is refused outright, because a 401 is what makes its client sign in or refresh.
async fn reporter(intake: &Intake, parts: &Parts) -> Result<Result<Reporter, Receipt>, Refusal> {
    let credential = bearer(parts).unwrap_or_default();
    if FeedbackKey::parse(credential).is_some() {
        return Ok(intake.by_key(credential).await);
    }
    let is_oauth =
        credential.is_empty() || Token::parse(Purpose::AccessToken, credential).is_some();
    Ok(match Caller::identify(&intake.api, parts, None).await {
        Ok(caller) => Ok(Reporter::from(&caller)),
        Err(Refusal::Fault(_)) => Err(no_storage()),
        Err(refusal) if is_oauth => return Err(refusal),
        Err(Refusal::Denied(Denial::NotAMember, _)) => {
            Err(Receipt::not_recorded("the key's owner may no longer use this server"))
        }
        Err(_) => Err(Receipt::not_recorded("the key is unknown, or has been revoked")),
    })
}

fn details(arguments: &Map<String, Value>) -> Details {
    let surface = arguments.get("surface").and_then(Value::as_str).unwrap_or_default();
    Details {
        surface: serde_json::from_value(surface.trim().to_lowercase().into())
            .unwrap_or(Surface::Api),
        client: name(arguments.get("client")),
        workspace: name(arguments.get("workspace")),
        server_version: name(arguments.get("server_version")),
    }
}
