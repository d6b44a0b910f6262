//! MCP, as clients of each revision see it.

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Browser, Reply, assert_fields, assert_says};

#[tokio::test]
async fn each_revision_with_a_handshake_is_spoken_without_a_session() {
    let app = App::start().await;
    for revision in ["2025-03-26", "2025-06-18", "2025-11-25"] {
        let client = json!({"name": "test", "version": "1"});
        let hello = json!({"protocolVersion": revision, "capabilities": {}, "clientInfo": client});
        let reply = app.agent.rpc("initialize", hello).await;
        assert_eq!(reply.json["result"]["protocolVersion"], revision);
        assert_says(&reply.json["result"]["instructions"], "Do not act before the answer");
        let first_line = reply.json["result"]["instructions"].as_str().unwrap().lines().next();
        assert_says(first_line.unwrap(), "`ask_human` before you pay");
        assert!(!reply.headers.contains_key("mcp-session-id"));
    }
}

#[tokio::test]
async fn every_tool_is_described_with_flat_schemas() {
    let app = App::start().await;
    let reply = app.agent.rpc("tools/list", json!({})).await;
    let mut tools = reply.json["result"]["tools"].as_array().unwrap().clone();
    let triage = app.triager().await.rpc("tools/list", json!({})).await;
    tools.extend(triage.json["result"]["tools"].as_array().unwrap().clone());
    let names: Vec<_> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(
        names,
        [
            "ask_human",
            "wait_for_answer",
            "cancel_question",
            "list_questions",
            "notify_human",
            "send_feedback",
            "list_feedback",
            "get_feedback",
            "update_feedback",
            "split_feedback"
        ]
    );
    for tool in tools {
        assert!(tool["title"].is_string());
        assert!((200..2_000).contains(&tool["description"].as_str().unwrap().chars().count()));
        assert_eq!(tool["annotations"]["destructiveHint"], false);
        assert_eq!(tool["inputSchema"]["additionalProperties"], false);
        assert_flat(&tool["inputSchema"]);
        assert_flat(&tool["outputSchema"]);
    }
}

fn assert_flat(schema: &Value) {
    for keyword in ["$ref", "$schema", "anyOf", "oneOf", "nullable", "format"] {
        assert!(schema.get(keyword).is_none(), "{keyword} in {schema}");
    }
    match schema["type"].as_str().expect("one type to a node") {
        "array" => assert_flat(&schema["items"]),
        "object" => schema["properties"].as_object().unwrap().values().for_each(assert_flat),
        _ => {}
    }
}

#[tokio::test]
async fn every_field_of_every_result_is_in_the_schema_and_none_is_null() {
    let app = App::start().await;
    for button in ["Pay", "Something else", "Dismiss"] {
        app.ask_and_open().await.1.submit(button, &[("comment", "Why")]).await;
    }
    app.agent.ask("Expires?").await;
    app.pass(3600);
    app.agent.ask("Pending?").await;

    let tools = app.agent.rpc("tools/list", json!({})).await.json;
    let schema = &tools["result"]["tools"][0]["outputSchema"]["properties"];
    let listed = app.agent.list(json!({})).await["questions"].as_array().unwrap().clone();
    assert_eq!(listed.len(), 5);
    for result in listed.iter().chain([&app.agent.ask("Pending?").await]) {
        for (field, value) in result.as_object().unwrap() {
            assert!(schema.get(field).is_some() && !value.is_null(), "{field} in {result}");
        }
    }
}

#[tokio::test]
async fn get_and_delete_are_refused_at_once() {
    let app = App::start().await;
    for method in [Method::GET, Method::DELETE] {
        let reply = Reply::to(app.agent.anonymous(method, "/mcp")).await;
        assert_eq!((reply.status, reply.headers["allow"].to_str().unwrap()), (405, "POST"));
    }
}

#[tokio::test]
async fn a_call_needs_a_known_key() {
    let app = App::start().await;
    for token in ["", "wrong", &app.agent.token[..40]] {
        let reply = app.agent.with_token(token).rpc("tools/list", json!({})).await;
        assert_eq!(reply.status, 401);
        assert_says(reply.headers["www-authenticate"].to_str().unwrap(), "Bearer");
    }
    let untidy = format!("bearer  {} ", app.agent.token);
    assert_eq!(
        Reply::to(
            app.agent.anonymous(Method::GET, "/v1/questions").header("authorization", untidy)
        )
        .await
        .status,
        200
    );
}

#[tokio::test]
async fn another_site_cannot_reach_local_mode_through_a_browser() {
    let app = App::start().await;
    for (header, value, status) in [
        ("origin", "https://example.com", 403),
        ("origin", "null", 403),
        ("host", "example.com", 403),
        ("origin", "http://localhost:6274", 200),
    ] {
        let request = app.agent.request(Method::GET, "/v1/questions").header(header, value);
        assert_eq!(Reply::to(request).await.status, status, "{header}: {value}");
    }
}

#[tokio::test]
async fn only_a_page_on_this_computer_passes_local_modes_preflight() {
    let app = App::start().await;
    for (origin, allowed) in [("http://localhost:6274", true), ("https://example.com", false)] {
        let preflight = (app.agent.anonymous(Method::OPTIONS, "/mcp").header("origin", origin))
            .header("access-control-request-method", "POST")
            .header("access-control-request-headers", "authorization");
        let reply = Reply::to(preflight).await;
        let headers = reply.headers.get("access-control-allow-headers");
        assert_eq!(headers.is_some_and(|it| it == "authorization"), allowed, "{origin}");
        assert!(!reply.headers.contains_key("access-control-allow-credentials"));
    }
}

#[tokio::test]
async fn the_argument_that_gemini_adds_is_passed_over() {
    let app = App::start().await;
    let asked = app.agent.try_ask(json!({"question": "Pay?", "wait_for_previous": true})).await;
    assert_eq!(asked.unwrap()["status"], "pending");
    assert!(app.triager().await.groups(json!({"wait_for_previous": false})).await.is_empty());
}

#[tokio::test]
async fn a_malformed_message_is_mended_or_approves_nothing() {
    let app = App::start().await;
    let wrapped = json!({"question": "Pay?", "wait_seconds": 0}).to_string();
    assert_eq!(app.agent.call("ask_human", wrapped.into()).await.unwrap()["question"], "Pay?");

    let raw = |body: &'static str| Reply::to(app.agent.request(Method::POST, "/mcp").body(body));
    for (reply, status, id) in [
        (
            app.agent.rpc("tools/call", json!({"name": "ask_human", "arguments": []})).await,
            200,
            Some(1),
        ),
        (app.agent.rpc("tools/call", json!({"name": "approve"})).await, 200, Some(1)),
        (raw(r#"{"id": 1, "method": "ping"}"#).await, 400, Some(1)),
        (raw(r#"{"jsonrpc": "2.0", "id": 1.5, "method": "ping"}"#).await, 400, None),
        (raw(r#"{"question": "\ud83d"}"#).await, 400, None),
        (raw("[]").await, 400, None),
    ] {
        assert_says(&reply.json["error"]["message"], "Nothing is approved");
        assert_eq!((reply.status, reply.json.get("id").cloned()), (status, id.map(Value::from)));
    }
}

#[tokio::test]
async fn a_client_need_not_accept_event_streams() {
    let app = App::start().await;
    let list = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list"});
    let shipped = format!("/mcp/feedback/{}", app.local.feedback_key.expose());
    let triager = app.triager().await;
    for (agent, path) in [(&app.agent, "/mcp"), (&app.agent, &shipped), (&triager, "/mcp/triage")] {
        for accept in ["application/json", "*/*", "application/*", ""] {
            let request = agent.request(Method::POST, path).header("accept", accept);
            let reply = Reply::to(request.json(&list)).await;
            assert!(reply.json["result"]["tools"].is_array(), "{accept}: {reply:?}");
        }
    }
}

#[tokio::test]
async fn half_an_emoji_is_asked_with_a_mark_and_another_encoding_is_refused() {
    let app = App::start().await;
    let arguments = r#"{"question": "Pay \ud83d\ude42 \ud83d", "options": "[\"\\ude42 A\", \"B\"]", "wait_seconds": 0}"#;
    let call = |arguments: &str| {
        format!(
            r#"{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {{"name": "ask_human", "arguments": {arguments}}}}}"#
        )
    };
    let post = |path, body: Vec<u8>| {
        let request = app.agent.request(Method::POST, path);
        Reply::to(request.header("content-type", "application/json").body(body))
    };
    for (path, body, result) in [
        ("/v1/questions", arguments.into(), ""),
        ("/mcp", call(arguments), "/result/structuredContent"),
        ("/mcp", call(&json!(arguments).to_string()), "/result/structuredContent"),
        ("/mcp", format!("[{}]", call(arguments)), "/0/result/structuredContent"),
    ] {
        let reply = post(path, body.clone().into()).await.json;
        assert_fields!(reply.pointer(result).unwrap(), {"question": "Pay 🙂 \u{fffd}", "options": ["\u{fffd} A", "B"]});

        let latin = body.bytes().map(|byte| if byte == b'P' { 0xe9 } else { byte });
        assert_eq!(post(path, latin.collect()).await.status, 400);
    }
}

#[tokio::test]
async fn the_web_url_tells_a_program_where_to_go() {
    let app = App::start().await;
    for path in ["/mcp", "/mcp/triage", "/v1/questions"] {
        let reply = Reply::to(Browser::new().http.post(app.web(path))).await;
        assert_eq!(reply.status, 404);
        assert_says(&reply.json["detail"], &app.local.mcp_url());
    }
}
