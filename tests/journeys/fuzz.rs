//! Random input at every door of the agent's side, and at the SMS handler. `PROPTEST_CASES` sets how
//! much, and a failure prints the input that belongs in a test of its own.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::{Config, TestRunner};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{App, PHONE, assert_fields, report};

fn samples<T: std::fmt::Debug>(strategy: impl Strategy<Value = T>) -> impl Iterator<Item = T> {
    let mut runner = TestRunner::deterministic();
    (0..Config::default().cases).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        "(?s).{0,12}".prop_map(Value::from),
        "[ \n\u{200b}\u{202e}\u{301}]{0,3}|-?[0-9]{1,20}(\\.[0-9]|e999)?|NaN|\\[\"a\", ?\"b\"\\]|none|open|[0-9]{15}\\.(q|group|report)_0{32}".prop_map(Value::from),
        ("[x聊🙂\u{0}]", 75..310_usize).prop_map(|(unit, times)| unit.repeat(times).into()),
        any::<i64>().prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        any::<Option<bool>>().prop_map(Value::from),
    ].boxed();
    let nested = leaf.clone().prop_recursive(2, 8, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            prop::collection::vec(("label|value|description|.{0,3}", inner), 0..3)
                .prop_map(Value::from_iter),
        ]
    });
    prop_oneof![4 => leaf, 1 => nested]
}

#[tokio::test]
async fn any_argument_gets_a_result_or_an_error_that_names_its_cause() {
    let app = App::with(|options| options.limits.daily_questions = u32::MAX).await;
    let receipt = app.agent.report(report(json!({"related_action": "save"}))).await;
    let (question, group, triager) =
        (app.agent.ask("Pay?").await, app.group("save").await, app.triager().await);
    let mut doors = Vec::new();
    for agent in [&app.agent, &triager] {
        for tool in
            agent.rpc("tools/list", json!({})).await.json["result"]["tools"].as_array().unwrap()
        {
            let names = tool["inputSchema"]["properties"].as_object().unwrap().keys();
            doors.extend(
                names
                    .filter(|name| *name != "wait_seconds")
                    .map(|name| (agent, tool.clone(), name.clone())),
            );
        }
    }
    let sound = report(json!({
        "question": "Pay?", "message": "Paid.", "id": question["id"], "wait_seconds": 0,
        "group": group["id"], "reports": [receipt["id"]],
    }));

    let values = Vec::from_iter(samples(any_value()).step_by(8));
    for ((agent, tool, name), value) in
        doors.iter().flat_map(|door| values.iter().map(move |value| (door, value.clone())))
    {
        let mut arguments = sound.clone();
        arguments
            .as_object_mut()
            .unwrap()
            .retain(|name, _| tool["inputSchema"]["properties"].get(name).is_some());
        arguments[name] = value;
        match agent.call(tool["name"].as_str().unwrap(), arguments.clone()).await {
            Ok(result) => assert!(result.get("choice").is_none(), "{arguments}"),
            Err(error) => assert!(error.contains(&format!("`{name}`")), "{arguments} got {error}"),
        }
    }
    // Whatever was accepted can be shown.
    let owner = app.owner().await;
    for path in ["/inbox", "/feedback?status=all", "/settings/export"] {
        assert_eq!(owner.open(&app.web(path)).await.status, 200);
    }
}

#[tokio::test]
async fn no_text_without_its_number_answers() {
    let app = App::with_phone(|_| {}).await;
    let question = app.agent.ask("Pay?").await;
    let code = app.reply_code().await;
    for body in samples(prop_oneof!["(?s).{0,20}", "[0-9０-９ .-]{0,3}(yes|Pay|1|ok)?"]).step_by(2)
    {
        app.text_from(PHONE, &format!("{body}x {code}1")).await;
        app.text_from(PHONE, &body).await;
    }
    assert_fields!(app.agent.look(&question).await, {"status": "pending"});
    app.text_from(PHONE, &format!("{code}1")).await;
    assert_fields!(app.agent.look(&question).await, {"choice": "Pay"});
}

/// The body is never finished, so a server that read all of it before refusing would hang the test.
#[tokio::test]
async fn a_body_past_the_limit_is_refused_before_it_ends() {
    let app = App::start().await;
    let (api, web) = (app.local.stack.api.port(), app.local.stack.web.port());
    for (port, path) in [
        (api, "/mcp"),
        (api, "/v1/feedback"),
        (api, "/register"),
        (web, "/sign-in"),
        (web, "/feedback"),
    ] {
        let mut socket = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
        let head = format!(
            "POST {path} HTTP/1.1\r\nhost: 127.0.0.1\r\ncontent-length: 10000000000\r\n\r\n"
        );
        socket.write_all(&[head.as_bytes(), &[b'['; 256 * 1024 + 1]].concat()).await.unwrap();
        let mut status = [0; 12];
        socket.read_exact(&mut status).await.unwrap();
        assert_eq!(&status, b"HTTP/1.1 413", "{path}");
    }
    let nested = app.agent.request(Method::POST, "/mcp").body("[".repeat(200_000));
    assert_eq!(nested.send().await.unwrap().status(), 400);
}
