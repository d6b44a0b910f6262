//! What the gateway itself tells the client.

use serde_json::{Value, json};

use crate::message::{Id, Message};

const INVALID_REQUEST: i32 = -32600;
const INTERNAL_ERROR: i32 = -32603;

/// A request that the gateway may have to answer.
#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) id: Id,
    pub(crate) is_stateless: bool,
}

impl Request {
    pub(crate) fn of(message: &Message<'_>) -> Option<Self> {
        let id = message.request_id()?.clone();
        Some(Self { id, is_stateless: message.stateless_meta().is_some() })
    }

    pub(crate) fn result(&self, mut result: Value) -> String {
        if self.is_stateless {
            result["resultType"] = "complete".into();
        }
        response(Some(&self.id), "result", &result)
    }

    /// A tool error, which a client shows to its model. `why` is whole sentences.
    pub(crate) fn did_not_run(&self, why: &str) -> String {
        let text = format!("This call did not run. {why}");
        self.result(json!({"content": [{"type": "text", "text": text}], "isError": true}))
    }
}

/// For a message that was not passed on. `why` is a clause.
pub(crate) fn refusal(id: Option<&Id>, why: &str) -> String {
    let message = format!("This did not run: askback did not pass it on, since {why}.");
    response(id, "error", &json!({"code": INVALID_REQUEST, "message": message}))
}

/// For a request that the server was sent, and will not answer.
pub(crate) fn failure(id: &Id, why: &str) -> String {
    let message = format!("No reply came, and this may or may not have run: {why}.");
    response(Some(id), "error", &json!({"code": INTERNAL_ERROR, "message": message}))
}

pub(crate) fn response(id: Option<&Id>, kind: &str, body: &Value) -> String {
    let id = id.map(|id| format!(r#""id":{},"#, id.0)).unwrap_or_default();
    format!(r#"{{"jsonrpc":"2.0",{id}"{kind}":{body}}}"#)
}
