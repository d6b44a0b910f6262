//! `send_feedback`: it records, and whatever goes wrong it never breaks the agent's task.

mod accuracy;
mod filters;
mod fixed_in;
mod grouping;
mod handoff;
mod list;
mod merging;
mod pages;
mod problems;
mod projects;
mod spellings;
mod triage;

use askback_core::feedback::FeedbackSettings;
use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Fault, Reply, about, assert_fields, assert_says, logs, report, until};

/// The receipts of one report sent in each of the four ways.
async fn every_way(app: &App, arguments: Value) -> Vec<Value> {
    let mut receipts = Vec::new();
    for agent in [&app.agent, &app.with_feedback_key()] {
        let (by_mcp, by_api) = tokio::join!(
            agent.report(arguments.clone()),
            agent.post("/v1/feedback", arguments.clone())
        );
        assert_eq!(by_api.status, 200);
        receipts.extend([by_mcp, by_api.json]);
    }
    receipts
}

#[track_caller]
fn assert_calm(receipt: &Value, cause: &str) {
    assert_fields!(receipt, {"recorded": false, "id": null});
    assert_says(&receipt["message"], cause);
    assert_says(&receipt["message"], "Carry on with your task");
}

#[tokio::test]
async fn a_report_is_recorded_with_where_it_came_from() {
    let (app, receiver) = App::with_receiver().await;
    let receipt = app
        .agent
        .report(report(json!({"ai_model": " m-1 ", "unknown": 1, "workspace": "not for agents"})))
        .await;
    let passed =
        json!({"surface": "CLI", "client": "notes", "workspace": "w1", "server_version": 1.5});
    app.with_feedback_key().post("/v1/feedback", report(passed)).await;
    Reply::to(
        app.with_feedback_key()
            .request(Method::POST, "/v1/feedback")
            .header("user-agent", "curl/9")
            .json(&about("x")),
    )
    .await;
    app.local.pump().await.unwrap();

    let reports = receiver.data("feedback.reported");
    let from = |client: &str| {
        reports.iter().find(|it| it["client"] == client).unwrap_or_else(|| panic!("{reports:?}"))
    };
    assert_fields!(receipt, {"recorded": true, "note": null});
    assert_fields!(from("Local agent"), {
        "id": receipt["id"], "surface": "mcp", "ai_model": "m-1", "workspace": null, "created_at": "2030-03-04T09:00:00Z",
        "situation": "Saving a file.", "account": null,
    });
    assert_fields!(from("notes"), {"surface": "cli", "workspace": "w1", "server_version": "1.5"});
    assert_fields!(from("curl/9"), {"surface": "api"});
}

#[tokio::test]
async fn long_text_is_cut_with_a_mark() {
    let (app, receiver) = App::with_receiver().await;
    app.agent.report(report(json!({"observed_problem": "聊".repeat(50_000), "situation": "x".repeat(4_000), "ai_model": "m".repeat(201)}))).await;
    app.local.pump().await.unwrap();
    assert_fields!(receiver.data("feedback.reported")[0], {
        "observed_problem": format!("{} [cut]", "聊".repeat(4_000)), "situation": "x".repeat(4_000), "ai_model": format!("{} [cut]", "m".repeat(200)),
    });
}

#[tokio::test]
async fn a_secret_is_in_no_item_webhook_or_log() {
    let (app, receiver) = App::with_receiver().await;
    let text = concat!(
        "Bearer SWORDFISH1 AKIA",
        "SWORDFISH0123456 eyJ",
        "SWORDFISH0123.SWORDFISH.SWORDFISH https://u:SWORDFISH@h.example ",
        "https://h.example/?X-Amz-Signature=SWORDFISH -----BEGIN PRIVATE",
        " KEY-----SWORDFISH",
    );
    let kept = "3f786850e387550fdab836ed7e6dc881de23001b 123e4567-e89b-12d3-a456-426614174000 https://example.com/a?b=c";
    let fields = [
        "observed_problem",
        "situation",
        "related_action",
        "ai_model",
        "agent_harness",
        "client",
        "workspace",
        "server_version",
    ];
    let mut arguments = Value::from_iter(fields.map(|field| (field, text)));
    arguments["expected_solution"] = kept.into();
    every_way(&app, arguments).await;
    app.local.pump().await.unwrap();

    assert_eq!(receiver.data("feedback.reported")[3]["expected_solution"], kept);
    let stored = app.wire.take().into_iter().map(|call| call.body);
    for seen in stored.chain(receiver.received().into_iter().map(|it| it.body)).chain([logs::all()])
    {
        assert!(!seen.contains("SWORDFISH"), "{seen}");
    }
}

#[tokio::test]
async fn missing_fields_are_named() {
    let app = App::start().await;
    for receipt in every_way(&app, json!({"situation": "x", "expected_solution": " "})).await {
        assert_calm(&receipt, "`observed_problem`, `expected_solution` must be given");
    }
    assert_calm(&app.agent.report(json!([1])).await, "`observed_problem`");
    assert_calm(&app.with_feedback_key().report(Value::Null).await, "`observed_problem`");
    assert_calm(
        &app.agent.report(report(json!({"situation": "\u{200b}"}))).await,
        "`situation` is blank",
    );
    assert_calm(
        &Reply::to(app.agent.request(Method::POST, "/v1/feedback").body("{")).await.json,
        "not a JSON object",
    );
}

#[tokio::test]
async fn half_an_emoji_does_not_lose_the_report() {
    let (app, receiver) = App::with_receiver().await;
    let arguments = r#"{"observed_problem": "\ud83d\ude42 \\ud83d \ud83d", "situation": "s", "expected_solution": "e"}"#;
    let call = format!(
        r#"{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {{"name": "send_feedback", "arguments": {arguments}}}}}"#
    );
    for (path, body) in [("/mcp", call), ("/v1/feedback", arguments.into())] {
        let request =
            app.agent.request(Method::POST, path).header("content-type", "application/json");
        assert_says(
            Reply::to(request.header("accept", "application/json, text/event-stream").body(body))
                .await
                .json,
            "Recorded",
        );
    }
    app.local.pump().await.unwrap();
    assert_eq!(receiver.data("feedback.reported")[1]["observed_problem"], "🙂 \\ud83d \u{fffd}");
}

#[tokio::test]
async fn a_dead_key_still_lists_the_tool_and_gets_a_receipt() {
    let app = App::start().await;
    app.setup_page(&app.owner().await).await.press("Yes, revoke it").await;
    let revoked = app.with_feedback_key();
    for agent in [&revoked, &app.agent.with_token("nonsense").at("/mcp/feedback/%FF")] {
        assert_eq!(
            agent.rpc("tools/list", json!({})).await.json["result"]["tools"][0]["name"],
            "send_feedback"
        );
        assert_calm(&agent.report(about("x")).await, "unknown, or has been revoked");
        assert_calm(
            &agent.post("/v1/feedback", about("x")).await.json,
            "unknown, or has been revoked",
        );
    }
    assert_eq!(
        Reply::to(app.agent.anonymous(Method::POST, "/v1/feedback").json(&about("x"))).await.status,
        401
    );
}

#[tokio::test]
async fn a_feedback_key_can_do_nothing_else() {
    let app = App::start().await;
    let shipped = app.with_feedback_key();
    assert_eq!(
        shipped.rpc("tools/list", json!({})).await.json["result"]["tools"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
    assert_says(
        &shipped.rpc("tools/call", json!({"name": "ask_human"})).await.json["error"],
        "no tool",
    );
    assert_eq!(shipped.get("/v1/questions").await.status, 401);
    for endpoint in ["/mcp", "/mcp/triage"] {
        assert_eq!(shipped.at(endpoint).rpc("tools/list", json!({})).await.status, 401);
    }
}

#[tokio::test]
async fn each_limit_is_named_and_renewed() {
    let app = App::with_feedback(FeedbackSettings { daily: 301, webhook: None }, |_| {}).await;
    let shipped = app.with_feedback_key();
    for _ in 0..30 {
        let receipts = join_all((0..10).map(|_| shipped.post("/v1/feedback", about("x")))).await;
        assert!(receipts.iter().all(|receipt| receipt.json["recorded"] == true));
    }
    every_way(&app, about("x"))
        .await
        .iter()
        .for_each(|it| assert_calm(it, "limit of 300 reports a minute"));
    app.pass(60);
    assert_eq!(shipped.report(about("x")).await["recorded"], true);
    every_way(&app, about("x"))
        .await
        .iter()
        .for_each(|it| assert_calm(it, "limit of 301 reports a day"));
    app.pass(86_400);
    assert_eq!(shipped.report(about("x")).await["recorded"], true);
}

#[tokio::test]
async fn a_table_that_is_down_or_hangs_gets_a_truthful_receipt() {
    let never = || Fault::Held(Default::default());
    let faults = [
        ("*", Fault::DOWN, "Not recorded"),
        ("*", never(), "may still arrive"),
        ("GetItem USAGE#", Fault::DOWN, "Not recorded"),
        (r#"PutItem "report""#, never(), "may still arrive"),
        (r#"PutItem "report""#, Fault::ReplyLost, "may still arrive"),
    ];
    join_all(faults.map(async |(pattern, fault, cause)| {
        let app = App::start().await;
        app.wire.fail(pattern, fault);
        every_way(&app, about("x")).await.iter().for_each(|receipt| assert_calm(receipt, cause));
    }))
    .await;
}

#[tokio::test]
async fn a_report_that_was_too_slow_to_confirm_still_arrives() {
    let app = App::start().await;
    let gate = app.wire.hold("GetItem KEY#");
    assert_calm(&app.agent.report(about("x")).await, "may still arrive");
    gate.notify_one();
    until(|| app.wire.count(r#"PutItem "report""#) == 1).await;
}

#[tokio::test]
async fn a_write_that_is_retried_is_one_report_and_a_lost_note_is_no_loss() {
    let app = App::start().await;
    app.wire.fail_times(1, r#"PutItem "report""#, Fault::ReplyLost);
    app.wire.fail("GetItem NOTE#", Fault::Held(Default::default()));
    assert_eq!(app.agent.report(about("x")).await["recorded"], true);
    assert_eq!(app.group("x").await["count"], 1);
}

#[tokio::test]
async fn a_webhook_that_hangs_holds_up_neither_a_report_nor_a_question() {
    let (app, receiver) = App::with_receiver().await;
    receiver.answer(None);
    let meanwhile = async {
        app.agent.report(about("x")).await;
        until(|| receiver.received().len() == 1).await;
        assert_eq!(app.agent.report(about("x")).await["recorded"], true);
        app.agent.ask("Pay?").await;
        until(|| app.wire.count("SendEmail") == 1).await;
        // Recording the timeout would be the second write to the post after its creation.
        assert_eq!(app.wire.count(r#"PutItem "post""#), 1);
    };
    tokio::select! {
        never = app.local.run() => match never {},
        () = meanwhile => {}
    }
}

#[tokio::test]
async fn a_receipt_waits_for_no_write_that_another_report_shares() {
    let app = App::start().await;
    let shipped = app.with_feedback_key();
    app.wire.fail("UpdateItem", Fault::Held(Default::default()));
    for _ in 0..5 {
        assert_fields!(shipped.post("/v1/feedback", about("x")).await.json, {"recorded": true});
    }
    assert_eq!(app.wire.count("TransactWriteItems"), 0);
}
