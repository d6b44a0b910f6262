//! A look at each JSON-RPC message before rmcp's, whose errors would not say that nothing is
//! approved.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use rmcp::ErrorData;
use rmcp::model::ErrorCode;
use serde_json::{Value, json};

use crate::error::NOT_APPROVED;
use crate::json;

pub(crate) struct Malformed {
    id: Option<Value>,
    error: Box<ErrorData>,
}

impl Malformed {
    fn new(code: ErrorCode, mend: &str) -> Self {
        Self {
            id: None,
            error: ErrorData::new(code, format!("{mend} {NOT_APPROVED}"), None).into(),
        }
    }

    pub(crate) fn request(mend: &str) -> Self {
        Self::new(ErrorCode::INVALID_REQUEST, mend)
    }

    pub(crate) fn about(self, id: Value) -> Self {
        Self { id: Some(id).filter(is_an_id), ..self }
    }

    pub(crate) fn reply(self) -> Value {
        let mut reply = json!({"jsonrpc": "2.0", "error": self.error});
        if let Some(id) = self.id {
            reply["id"] = id;
        }
        reply
    }
}

/// Gives the message back, with its arguments unwrapped if they came as a JSON string.
pub(crate) fn check(body: &[u8]) -> Result<Value, Malformed> {
    let as_a_report = || json::read(&json::as_utf8(body)).ok().filter(is_a_report);
    let parsed = json::read(body).or_else(|error| as_a_report().ok_or(error));
    let mut message: Value = parsed.map_err(|error| {
        Malformed::new(ErrorCode::PARSE_ERROR, &format!("The body is not JSON: {error}."))
    })?;
    let (id, is_a_report) = (message["id"].clone(), is_a_report(&message));
    if message["jsonrpc"] != "2.0" || !message.get("id").is_none_or(is_an_id) {
        let mend = r#"Send an object with `"jsonrpc": "2.0"`, and a string or an integer as `id`."#;
        return Err(Malformed::request(mend).about(id));
    }
    if let Some(arguments) = message.pointer_mut("/params/arguments") {
        if let Some(Ok(unwrapped)) = arguments.as_str().map(|text| json::read(text.as_bytes())) {
            *arguments = unwrapped;
        }
        if !arguments.is_object() && is_a_report {
            // Its receipt will name the missing fields, and is no error.
            *arguments = json!({});
        }
        if !arguments.is_object() && !arguments.is_null() {
            return Err(Malformed::new(
                ErrorCode::INVALID_PARAMS,
                "Send `arguments` as an object.",
            )
            .about(id));
        }
    }
    Ok(message)
}

/// MCP allows no other kind, not even `null` in an error.
fn is_an_id(id: &Value) -> bool {
    id.is_string() || id.is_i64()
}

/// By a task's id, or by a tool's `id`.
pub(crate) fn question_named(message: &Value) -> Option<&str> {
    let params = &message["params"];
    params["taskId"].as_str().or(params["arguments"]["id"].as_str())
}

pub(crate) fn is_a_report(message: &Value) -> bool {
    message["method"] == "tools/call" && message["params"]["name"] == askback_feedback::tool::NAME
}

impl IntoResponse for Malformed {
    fn into_response(self) -> Response {
        let is_a_call = self.id.is_some() && self.error.code == ErrorCode::INVALID_PARAMS;
        let status = if is_a_call { StatusCode::OK } else { StatusCode::BAD_REQUEST };
        (status, Json(self.reply())).into_response()
    }
}
