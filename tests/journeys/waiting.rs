//! Calls that wait, and calls that come back later.

mod tasks;

use std::collections::HashSet;

use askback_core::access::{Purpose, Token};
use serde_json::json;

use crate::support::{App, Fault, assert_fields, assert_says, until};

#[tokio::test]
async fn a_waiting_call_returns_the_persons_answer() {
    let app = App::start().await;
    let question =
        json!({"question": "Pay the invoice of €42.90?", "options": ["Pay", "Wait", "Refuse"]});
    let call = app.start_waiting("ask_human", question).await;
    app.pass(20);
    let page = app.last_mail().await.open("Pay").await;
    page.submit("Pay", &[("comment", "Use the business card")]).await;

    let mut result = call.await.unwrap();
    result["id"] = "[id]".into();
    insta::assert_snapshot!(format!("{result:#}"));
}

#[tokio::test]
async fn an_answer_after_the_client_gave_up_is_there_for_every_later_wait() {
    let app = App::start().await;
    let call = app.start_waiting("ask_human", json!({"question": "Pay?"})).await;
    let mail = app.last_mail().await;
    app.polls_go_by().await;
    app.pass(45);
    let pending = call.await.unwrap();
    assert_fields!(pending, {"status": "pending", "delivery": "sent", "seconds_left": 3555, "retry_after_seconds": null});

    app.pass(45);
    mail.open("Yes").await.press("Yes").await;
    for _ in 0..3 {
        let next = &pending["next"];
        let result = app
            .agent
            .call(next["tool"].as_str().unwrap(), next["arguments"].clone())
            .await
            .unwrap();
        assert_fields!(result, {"status": "answered", "choice": "Yes", "closed_at": "2030-03-04T09:01:30Z"});
        app.pass(20 * 86_400);
    }
}

#[tokio::test]
async fn no_two_waits_in_a_row_look_alike() {
    let app = App::start().await;
    let mut result = app.agent.ask("Pay?").await;
    let (mut results, mut calls) = (HashSet::new(), HashSet::new());
    for waits in 1..=25 {
        let mut arguments = result["next"]["arguments"].clone();
        assert!(calls.insert(arguments.to_string()));
        arguments["wait_seconds"] = 0.into();
        result = app.agent.call("wait_for_answer", arguments).await.unwrap();
        assert!(results.insert(result.to_string()));
        assert_eq!(result["message"].to_string().contains("end your turn"), waits >= 5);
    }
}

#[tokio::test]
async fn a_wait_is_brought_into_range_and_its_end_closes_nothing() {
    let app = App::start().await;
    let asked =
        app.agent.call("ask_human", json!({"question": "Pay?", "wait_seconds": -5})).await.unwrap();
    assert_fields!(asked, {"status": "pending", "seconds_left": 3600});

    let call = app
        .start_waiting("wait_for_answer", json!({"id": asked["id"], "wait_seconds": 86_400}))
        .await;
    app.pass(44);
    app.polls_go_by().await;
    assert!(!call.is_finished());
    app.pass(1);
    assert_fields!(call.await.unwrap(), {"status": "pending", "seconds_left": 3555});
}

#[tokio::test]
async fn a_wait_ends_at_the_deadline() {
    let app = App::start().await;
    let asked = app.agent.ask("Pay?").await;
    app.pass(3590);
    let call = app.start_waiting("wait_for_answer", json!({"id": asked["id"]})).await;
    app.pass(10);
    assert_fields!(call.await.unwrap(), {"status": "expired", "closed_at": asked["expires_at"], "next": null});
}

#[tokio::test]
async fn hanging_up_ends_the_wait_and_leaves_the_question_open() {
    let app = App::with(|options| options.limits.max_holds = 1).await;
    let asked = app.agent.ask("Pay?").await;
    app.start_waiting("wait_for_answer", json!({"id": asked["id"]})).await.abort();
    until(|| app.wire.count("DeleteItem HOLD") == 1).await;
    assert_fields!(app.agent.look(&asked).await, {"status": "pending"});
}

#[tokio::test]
async fn a_fault_during_the_wait_still_gives_the_id() {
    let app = App::start().await;
    let call = app.start_waiting("ask_human", json!({"question": "Pay?"})).await;
    app.wire.fail("GetItem", Fault::DOWN);
    let result = call.await.unwrap();
    assert_fields!(result, {"status": "pending", "retry_after_seconds": 5});
    app.wire.mend();
    assert_fields!(app.agent.look(&result).await, {"status": "pending"});
}

#[tokio::test]
async fn cancelling_gives_its_reason_or_the_true_outcome() {
    let app = App::start().await;
    let (asked, page) = app.ask_and_open().await;
    let cancelled = app
        .agent
        .call("cancel_question", json!({"id": asked["id"], "reason": "Paid already"}))
        .await;
    assert_fields!(cancelled.unwrap(), {"status": "cancelled", "cancelled_by": "agent", "reason": "Paid already"});
    assert_says(page.press("Pay").await.text(), "Paid already");

    let (asked, page) = app.ask_and_open().await;
    page.press("Wait").await;
    assert_fields!(app.agent.cancel(&asked).await, {"status": "answered", "choice": "Wait"});
}

#[tokio::test]
async fn a_revoked_connection_is_left_with_no_last_use() {
    let app = App::start().await;
    let store = &app.local.data.store;
    let holder = store.key_holder(&app.local.key).await.unwrap().unwrap();
    let connection = store.connection(holder.account, holder.connection).await.unwrap().unwrap();
    let call = app.agent.get("/v1/connection");
    let revoke = async { store.revoke(&connection).await.unwrap() };
    app.wire.overtake("GetItem LAST#", call, revoke).await;
    assert_eq!(app.wire.count("PutItem LAST#"), 0);
}

#[tokio::test]
async fn a_look_spares_the_read_of_the_key_that_asked_and_of_no_other() {
    let app = App::start().await;
    let asked = app.agent.ask("Pay?").await;
    let path = format!("/v1/questions/{}", asked["id"].as_str().unwrap());
    let second = app.connect("owner@example.com").await;
    for (agent, reads_of_its_key) in [(&app.agent, 0), (&second, 2)] {
        app.wire.take();
        assert_fields!(agent.look(&asked).await, {"status": "pending"});
        assert_fields!(agent.get(&path).await.json, {"status": "pending"});
        assert_eq!(app.wire.count("GetItem KEY#"), reads_of_its_key);
        assert_eq!(app.wire.count("GetItem PERSON#"), 2);
    }

    let unknown = Token::generate(Purpose::AgentKey);
    assert_eq!(app.agent.with_token(unknown.expose()).get(&path).await.status, 401);
}
