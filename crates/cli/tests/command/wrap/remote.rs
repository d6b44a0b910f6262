//! `--url`. The outside tests put official servers behind it.

use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use axum::response::IntoResponse;
use axum::routing::post;
use serde_json::{Value, json};

use super::{Gateway, askback, call};
use crate::stand_in::listen;

const STATELESS: &str = r#""_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}"#;

#[tokio::test]
async fn an_approved_call_is_posted_once_as_it_was_written() {
    let (askback, _folder) = askback().await;
    let seen = Arc::<Mutex<Vec<(HeaderMap, String)>>>::default();
    let record = seen.clone();
    let answer = async move |headers: HeaderMap, body: String| {
        record.lock().unwrap().push((headers, body.clone()));
        let request: Value = serde_json::from_str(&body).unwrap();
        let schema = json!({"properties": {"region": {"x-mcp-header": "Region"}}});
        let tools = json!({"id": request["id"], "result": {"tools": [{"name": "pay", "inputSchema": schema}]}});
        match request["method"] == "tools/list" {
            true => format!("{tools:#}").into_response(),
            false => ([("content-type", "text/event-stream")], "id: 1\nretry: 1\ndata:\n\n")
                .into_response(),
        }
    };
    let resume = async |headers: HeaderMap| {
        assert_eq!(headers["last-event-id"], "1");
        ([("content-type", "text/event-stream")], "data: {\"id\": 7,\ndata: \"result\": {}}\n\n")
    };
    let url = listen(Router::new().route("/", post(answer).get(resume))).await;

    let mut gateway =
        Gateway::start(askback.client("wrap", &["--url", &url, "--header", " X-Key : a:b "]));
    let pay = call(
        7,
        "pay",
        &format!(r#"{{"region": "île", "id": 12345678901234567890123}}, {STATELESS}"#),
    );
    gateway.send(&pay).await;
    askback.press(0, "0", "").await;
    assert_eq!(gateway.next().await, json!({"id": 7, "result": {}}));

    let seen = seen.lock().unwrap();
    let [_listing, (headers, body)] = &seen[..] else { panic!("{seen:?}") };
    assert_eq!(*body, pay);
    let sent = ["x-key", "mcp-method", "mcp-name", "mcp-param-region"].map(|name| &headers[name]);
    assert_eq!(sent, ["a:b", "tools/call", "pay", "=?base64?w65sZQ==?="]);
    assert!(!headers.contains_key("authorization"));
}

#[tokio::test]
async fn a_request_that_the_server_does_not_answer_gets_the_cause() {
    let (askback, _folder) = askback().await;
    let nameless =
        json!({"id": null, "error": {"code": -32000, "message": "No session"}}).to_string();
    let routes = Router::new()
        .route("/locked", post(async || StatusCode::UNAUTHORIZED))
        .route("/nameless", post(async move || (StatusCode::BAD_REQUEST, nameless)))
        .route("/cut", post(async || ([("content-type", "text/event-stream")], ": wait\n\n")))
        .route(
            "/moved",
            post(async || (StatusCode::TEMPORARY_REDIRECT, [("location", "http://127.0.0.1:1/")])),
        );
    let origin = listen(routes).await;
    for (url, cause) in [
        (format!("{origin}/locked"), "with --header"),
        (format!("{origin}/nameless"), "No session"),
        (format!("{origin}/cut"), "with no response"),
        (format!("{origin}/moved"), "answered 307"),
        ("http://127.0.0.1:1/?key=secret".into(), "cannot be reached"),
    ] {
        let mut gateway = Gateway::start(askback.client("wrap", &["--url", &url]));
        gateway.send(json!({"id": 1, "method": "ping"})).await;
        let reply = gateway.next().await;
        let message = reply["error"]["message"].as_str().unwrap();
        assert!(
            reply["id"] == 1 && message.contains(cause) && !message.contains("secret"),
            "{reply}"
        );
    }
}

#[tokio::test]
async fn a_batch_that_fails_gets_a_reply_for_each_request() {
    let (askback, _folder) = askback().await;
    let url = listen(Router::new().route("/", post(async || StatusCode::BAD_GATEWAY))).await;
    let mut gateway = Gateway::start(askback.client("wrap", &["--url", &url]));
    gateway
        .send(json!([{"id": 1, "method": "ping"}, {"method": "note"}, {"id": 2, "method": "ping"}]))
        .await;
    assert_eq!([gateway.next().await["id"].take(), gateway.next().await["id"].take()], [1, 2]);
}
