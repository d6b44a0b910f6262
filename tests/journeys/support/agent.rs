//! An agent with a credential, speaking MCP or plain HTTP.

use std::sync::{Arc, Mutex};

use reqwest::header::{CONTENT_LENGTH, HeaderMap, HeaderName, RETRY_AFTER};
use reqwest::{Client, Method, RequestBuilder};
use serde_json::{Value, json};

#[derive(Clone)]
pub(crate) struct Agent {
    pub(super) http: Client,
    pub(crate) api: String,
    pub(crate) token: String,
    pub(super) endpoint: String,
    pub(super) told: Arc<Mutex<String>>,
}

#[derive(Debug)]
pub(crate) struct Reply {
    pub(crate) status: u16,
    pub(crate) headers: HeaderMap,
    pub(crate) json: Value,
}

impl Reply {
    pub(crate) async fn to(request: RequestBuilder) -> Self {
        let response = request.send().await.unwrap();
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Self { status, headers, json: response.json().await.unwrap_or_default() }
    }
}

impl Agent {
    pub(crate) fn with_token(&self, token: &str) -> Self {
        Self { token: token.into(), ..self.clone() }
    }

    /// The same agent, speaking MCP at another path.
    pub(crate) fn at(&self, endpoint: &str) -> Self {
        Self { endpoint: endpoint.into(), ..self.clone() }
    }

    /// A request with no credential.
    pub(crate) fn anonymous(&self, method: Method, path: &str) -> RequestBuilder {
        self.http.request(method, format!("{}{path}", self.api))
    }

    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        self.anonymous(method, path).bearer_auth(&self.token)
    }

    async fn hear(&self, request: RequestBuilder) -> Reply {
        let reply = Reply::to(request).await;
        // These are bare numbers, which a random four-digit code can equal by chance.
        let is_a_count = |name: &HeaderName| name == CONTENT_LENGTH || name == RETRY_AFTER;
        let headers = Vec::from_iter(reply.headers.iter().filter(|(name, _)| !is_a_count(name)));
        *self.told.lock().unwrap() += &format!("{headers:?} {}\n", reply.json);
        reply
    }

    pub(crate) async fn get(&self, path: &str) -> Reply {
        self.hear(self.request(Method::GET, path)).await
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> Reply {
        self.hear(self.request(Method::POST, path).json(&body)).await
    }

    pub(crate) async fn rpc(&self, method: &str, params: Value) -> Reply {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), &[]).await
    }

    pub(crate) async fn send(&self, json: impl ToString, headers: &[(&str, &str)]) -> Reply {
        let request = self
            .request(Method::POST, &self.endpoint)
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream");
        let request = headers.iter().fold(request, |it, (name, value)| it.header(*name, *value));
        self.hear(request.body(json.to_string())).await
    }

    /// The result, or the text of a tool error. Both halves of every result must agree.
    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> Result<Value, String> {
        let reply = self.rpc("tools/call", json!({"name": tool, "arguments": arguments})).await;
        let result = &reply.json["result"];
        let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply:?}"));
        if result["isError"] == true {
            assert_ne!(tool, "send_feedback", "{text}");
            if self.endpoint == "/mcp" {
                super::assert_says(text, "Nothing is approved, so do not act");
            }
            return Err(text.into());
        }
        assert_eq!(serde_json::from_str::<Value>(text).unwrap(), result["structuredContent"]);
        Ok(result["structuredContent"].clone())
    }

    /// Does not wait.
    pub(crate) async fn try_ask(&self, mut arguments: Value) -> Result<Value, String> {
        arguments["wait_seconds"] = 0.into();
        self.call("ask_human", arguments).await
    }

    pub(crate) async fn ask(&self, question: &str) -> Value {
        self.try_ask(json!({"question": question, "options": ["Pay", "Wait"]})).await.unwrap()
    }

    pub(crate) async fn notify(&self, arguments: Value) -> Value {
        self.call("notify_human", arguments).await.unwrap()
    }

    /// The question as it stands.
    pub(crate) async fn look(&self, question: &Value) -> Value {
        self.call("wait_for_answer", json!({"id": question["id"], "wait_seconds": 0}))
            .await
            .unwrap()
    }

    pub(crate) async fn cancel(&self, question: &Value) -> Value {
        self.call("cancel_question", json!({"id": question["id"]})).await.unwrap()
    }

    pub(crate) async fn list(&self, arguments: Value) -> Value {
        self.call("list_questions", arguments).await.unwrap()
    }
}
