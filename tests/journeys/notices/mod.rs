//! Notices, which tell and never ask.

mod channels;
mod records;
mod teams;

use askback_core::asking::{Ending, Party};
use serde_json::{Value, json};

use crate::support::{App, Receiver, assert_fields, assert_says};

const DAY: i64 = 24 * 3600;

fn done() -> Value {
    json!({"message": "The backup is done."})
}

#[tokio::test]
async fn the_tool_and_the_route_each_mail_a_notice_with_no_way_to_answer() {
    let app = App::start().await;
    let full =
        json!({"message": "<b>Done</b>", "context": "1. Yes\n4 files", "agent_name": "Backup"});
    let told = app.agent.notify(full).await;
    assert_eq!(Vec::from_iter(told.as_object().unwrap().keys()), ["id", "message"]);
    assert_says(&told["message"], "it approves nothing");

    let mail = app.last_mail().await;
    assert_eq!(mail.subject, "<b>Done</b>");
    assert_eq!(mail.texts("h1"), ["<b>Done</b>"]);
    assert_says(&mail.text, "lets you know\nThe agent calls itself “Backup”\n\n> <b>Done</b>");
    assert_says(&mail.text, "> 1. Yes\n> 4 files");
    assert_eq!(mail.links(), [app.web(&format!("/notices/{}", told["id"].as_str().unwrap()))]);
    assert!(mail.open("See it in the inbox").await.asks_to_sign_in());

    assert_eq!(app.agent.post("/v1/notices", done()).await.status, 200);
    assert_eq!(app.last_mail().await.subject, "The backup is done.");
}

#[tokio::test]
async fn its_definition_is_short() {
    let listed = App::start().await.agent.rpc("tools/list", json!({})).await.json;
    let tools = listed["result"]["tools"].as_array().unwrap();
    let definition = tools.iter().find(|it| it["name"] == "notify_human").unwrap().to_string();
    assert!(definition.len() < 900, "{} bytes", definition.len());
}

#[tokio::test]
async fn nothing_takes_it_for_a_question() {
    let app = App::start().await;
    let (owner, receiver) = (app.owner().await, Receiver::start().await);
    let webhooks = owner.open(&app.web("/webhooks")).await;
    webhooks.submit("Add the webhook", &[("url", &receiver.url)]).await;
    let id = app.agent.notify(done()).await["id"].as_str().unwrap().to_owned();

    for id in [id.clone(), id.replace("notice_", "q_")] {
        for tool in ["wait_for_answer", "cancel_question"] {
            let refusal = app.agent.call(tool, json!({"id": id})).await.unwrap_err();
            assert_says(refusal, "No question has that `id`");
        }
        let page = app.web(&format!("/inbox/{id}"));
        assert_eq!(owner.post(&page, &[("choice", "0")]).await.status, 404);
    }
    let store = &app.local.data.store;
    let notice = store.notice(id.parse().unwrap()).await.unwrap().unwrap();
    let ending = Ending::Cancelled { by: Party::Agent, reason: None };
    assert_eq!(store.close(&notice, ending).await.unwrap().outcome, None);

    for seconds in [0, 3 * DAY] {
        app.after(seconds).await;
        for filter in [json!({}), json!({"scope": "account"}), json!({"status": "pending"})] {
            assert_eq!(app.agent.list(filter).await, json!({"questions": []}));
        }
    }
    let items = app.wire.items_seen();
    assert!(items.iter().all(|item| item["kind"]["S"] != "post"), "no webhook is told");
    let stored = items.iter().find(|item| item["kind"]["S"] == "question").unwrap();
    assert_eq!(stored["format"]["N"], "2", "the first release would ask it");
}

#[tokio::test]
async fn a_retry_is_sent_once_and_the_same_news_later_is_sent_again() {
    let app = App::start().await;
    let (first, twin) = tokio::join!(app.agent.notify(done()), app.agent.notify(done()));
    assert_eq!(first["id"], twin["id"]);
    assert_says(&app.agent.notify(done()).await["message"], "not sent again");
    app.after(60).await;
    assert_ne!(app.agent.notify(done()).await["id"], first["id"]);
    assert_eq!(app.mails().await.len(), 2);
}

#[tokio::test]
async fn a_key_stands_for_its_notice_for_a_week_and_apart_from_questions() {
    let app = App::start().await;
    let keyed = |message| json!({"message": message, "idempotency_key": "invoice 42"});
    app.agent.try_ask(json!({"question": "Paid", "idempotency_key": "invoice 42"})).await.unwrap();
    let first = app.agent.notify(keyed("Paid")).await;
    app.after(6 * DAY).await;
    assert_eq!(app.agent.notify(keyed("Paid")).await["id"], first["id"]);
    assert_eq!(app.agent.post("/v1/notices", keyed("Refunded")).await.status, 409);
    assert_eq!(app.mails().await.len(), 2);
}

#[tokio::test]
async fn it_counts_against_the_daily_limit_and_bad_input_does_not() {
    let app = App::with(|options| options.limits.daily_questions = 2).await;
    for (field, arguments) in [
        ("message", json!({})),
        ("message", json!({"message": " \n"})),
        ("message", json!({"message": "x".repeat(301)})),
        ("context", json!({"message": "Done", "context": "x".repeat(10_001)})),
        ("options", json!({"message": "Done", "options": ["Yes", "No"]})),
    ] {
        let reply = app.agent.post("/v1/notices", arguments).await;
        assert_fields!(reply.json, {"status": 400, "field": field});
    }
    app.agent.notify(done()).await;
    app.agent.ask("Pay?").await;
    assert_eq!(app.agent.post("/v1/notices", json!({"message": "More"})).await.status, 429);
    assert_says(app.agent.try_ask(json!({"question": "More?"})).await.unwrap_err(), "limit of 2");
}
