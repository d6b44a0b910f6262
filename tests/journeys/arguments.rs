//! Arguments as models really send them.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::{App, assert_says};

/// In `expect`, `minutes` is how long the question is open, `refused` is the field that the error
/// must name, and the rest are fields of the result.
#[tokio::test]
async fn each_case_is_read_or_refused_by_name() {
    let app = App::start().await;
    for case in serde_json::from_str::<Vec<Value>>(include_str!("arguments.json")).unwrap() {
        let (name, expect) = (&case["name"], case["expect"].as_object().unwrap());
        app.wire.take();
        let result = app.agent.try_ask(case["arguments"].clone()).await;
        if let Some(field) = expect.get("refused") {
            assert_says(
                result.expect_err(name.as_str().unwrap()),
                &format!("`{}`", field.as_str().unwrap()),
            );
            assert_eq!(app.wire.count("* QUESTION"), 0, "{name} wrote something");
            continue;
        }
        let mut result = result.unwrap_or_else(|error| panic!("{name}: {error}"));
        let time = |field: &str| result[field].as_str().unwrap().parse::<Timestamp>().unwrap();
        result["minutes"] = time("expires_at").duration_since(time("created_at")).as_mins().into();
        for (field, expected) in expect {
            assert_eq!(&result[field], expected, "{name}: {field}");
        }
        app.agent.cancel(&result).await;
    }
}

#[tokio::test]
async fn each_text_has_a_limit_in_characters() {
    let app = App::start().await;
    for (field, limit) in [
        ("question", 300),
        ("context", 10_000),
        ("agent_name", 80),
        ("idempotency_key", 128),
        ("options", 80),
    ] {
        let ask = |length: usize| {
            let text = "🦀".repeat(length);
            let mut arguments = json!({"question": "Pay?"});
            arguments[field] = if field == "options" { json!([text, "No"]) } else { json!(text) };
            app.agent.try_ask(arguments)
        };
        ask(limit).await.unwrap();
        let error = ask(limit + 1).await.unwrap_err();
        assert_says(&error, &format!("`{field}`"));
        assert_says(&error, &format!("has {} characters, and the limit is {limit}", limit + 1));
    }
}

#[tokio::test]
async fn a_misnamed_argument_is_told_the_right_names() {
    let app = App::start().await;
    let error = app.agent.try_ask(json!({"question": "Pay?", "choices": ["Pay", "Wait"]})).await;
    insta::assert_snapshot!(error.unwrap_err(), @"`choices` is not an argument of this tool. Use only `question`, `options`, `context`, `fields`, `agent_name`, `expires_in_minutes`, `wait_seconds`, `idempotency_key`, then call again. Nothing is approved, so do not act.");
}

#[tokio::test]
async fn what_an_option_says_besides_its_label_is_shown_too() {
    let app = App::start().await;
    let options = json!([
        {"label": "Pay", "value": "pay", "description": "also deletes the backups", "fee": 3},
        {"label": "Wait", "description": ""},
    ]);
    app.agent
        .try_ask(json!({"question": "Pay?", "options": options, "context": "Due today."}))
        .await
        .unwrap();
    let page = app.last_mail().await.open("Pay").await;
    assert_eq!(page.texts(".well"), ["Due today.\n\nPay: also deletes the backups; fee 3"]);
}
