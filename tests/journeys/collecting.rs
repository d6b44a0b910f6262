//! An answer that waits for its call to come back, and goes to one caller.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{Agent, App, OWNER, assert_fields};

async fn ask(agent: &Agent, question: &str) -> Value {
    let body = json!({"question": question, "call_key": "a call", "wait_seconds": 0});
    agent.post("/v1/questions", body).await.json
}

async fn collect(agent: &Agent, asked: &Value, token: impl ToString) -> bool {
    let path = format!("/v1/questions/{}/collect", asked["id"].as_str().unwrap());
    agent.post(&path, json!({"token": token.to_string()})).await.json["collected"] == true
}

#[tokio::test]
async fn one_token_collects_a_closed_question_however_often_it_tries() {
    let app = App::start().await;
    let asked = ask(&app.agent, "Deploy?").await;
    assert!(!collect(&app.agent, &asked, "early").await);
    app.page_of(OWNER, &asked).await.press("Yes").await;
    assert_fields!(ask(&app.agent, "Deploy?").await, {"id": asked["id"], "choice": "Yes"});
    assert!(!collect(&app.connect(OWNER).await, &asked, "another connection").await);

    let race = || join_all((0..10).map(|token| collect(&app.agent, &asked, token)));
    let winners = race().await;
    assert_eq!((winners.iter().filter(|&&won| won).count(), race().await), (1, winners));
    assert_fields!(ask(&app.agent, "Deploy?").await, {"status": "pending", "duplicate": null});
}

#[tokio::test]
async fn a_yes_is_found_by_no_other_text_and_not_for_ever() {
    let app = App::start().await;
    let asked = ask(&app.agent, "List the files?").await;
    app.page_of(OWNER, &asked).await.press("Yes").await;
    assert_fields!(ask(&app.agent, "Delete the files?").await, {"status": "pending"});
    app.pass(3_599);
    assert_fields!(ask(&app.agent, "List the files?").await, {"status": "answered"});
    app.pass(1);
    assert_fields!(ask(&app.agent, "List the files?").await, {"status": "pending"});
}
