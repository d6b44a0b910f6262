//! What an agent may send.

use serde_json::{Value, json};

use super::{payment, with};
use crate::support::{App, OWNER, assert_fields, assert_says};

#[tokio::test]
async fn a_bad_field_is_refused_by_name_before_anyone_is_asked() {
    let app = App::start().await;
    let many = |count| Value::from_iter((0..count).map(|it| json!({"name": format!("f{it}")})));
    let numbers = Value::from_iter(0..21);
    for (fields, problem) in [
        (
            json!([{"name": "to"}, {"name": "To", "label": "Other"}]),
            "`To`, whose `name` is repeated",
        ),
        (json!([{"name": "a", "label": "To"}, {"name": "to"}]), "`to`, whose `label` looks like"),
        (json!([{"name": "day", "type": "date"}]), "`day`, whose `type` is none of `text`"),
        (
            json!([{"name": "a", "type": "select", "choices": ["x"], "value": "y"}]),
            "`a`, whose `value` is not among",
        ),
        (
            json!([{"name": "a", "type": "multi_select", "choices": ["x"], "value": ["x", "y"]}]),
            "`a`, whose `value` is not among",
        ),
        (json!([{"name": "a", "type": "select"}]), "`a`, that takes 1 to 20 `choices`, not 0"),
        (json!([{"name": "a", "type": "select", "choices": numbers}]), "not 21"),
        (json!([{"name": "a", "type": "select", "choices": ["x", " X"]}]), "look the same"),
        (json!([{"name": "a", "choices": ["x"]}]), "`a`, with `choices`, which only"),
        (
            json!([{"name": "a", "type": "number", "value": "1,234"}]),
            "`a`, whose `value` is not a plain number",
        ),
        (
            json!([{"name": "a", "value": 12_345_678_901_234_567_890_u64}]),
            "`a`, whose `value` has over 15 digits",
        ),
        (json!([{"name": "a", "type": "boolean", "value": "maybe"}]), "neither true nor false"),
        (json!([{"name": "a", "value": {"b": 1}}]), "is not a single value"),
        (json!([{"name": "a", "default": 1}]), "`a`, with `default`, which is not known"),
        (json!([{"name": "a\u{202e}"}]), "has a hidden character"),
        (json!([{"value": 1}]), "number 1, whose `name` is blank"),
        (json!(["amount"]), "number 1, that is not an object"),
        (json!({"amount": 1}), "is not an array"),
        (many(11), "up to 10 fields, not 11"),
        (
            json!([{"name": "a", "value": "é".repeat(5_001)}, {"name": "b", "value": "é".repeat(5_000)}]),
            "10001 characters",
        ),
    ] {
        assert_says(app.agent.try_ask(with(fields.clone())).await.unwrap_err(), problem);
        let refused = app.agent.post("/v1/questions", with(fields)).await;
        assert_eq!((refused.status, &refused.json["field"]), (400, &json!("fields")));
    }
    assert_eq!(app.mails().await.len(), 0);
}

#[tokio::test]
async fn values_written_as_text_come_back_in_their_own_types() {
    let app = App::start().await;
    let fields = json!([
        {"name": "a", "type": "Number", "value": " 12.50 "},
        {"name": "b", "type": "boolean", "value": "TRUE"},
        {"name": "c", "type": "multi_select", "choices": ["x", "y"], "value": r#"["Y", "x"]"#},
        {"name": "d", "type": "select", "choices": [1, 2], "value": 2},
        {"name": "e", "value": 7, "label": null, "choices": []},
        {"name": "f"},
    ]);
    let asked = app.agent.try_ask(with(fields.to_string().into())).await.unwrap();
    app.page_of(OWNER, &asked).await.press("Yes").await;
    let values = json!({"a": 12.5, "b": true, "c": ["x", "y"], "d": "2", "e": "7", "f": ""});
    assert_fields!(app.agent.look(&asked).await, {"values": values, "edited": []});
}

#[tokio::test]
async fn another_proposal_is_another_question() {
    let app = App::start().await;
    let (first, mut dearer) = (app.agent.try_ask(payment()).await.unwrap(), payment());
    dearer["fields"][0]["value"] = 429.into();
    assert_eq!(app.agent.try_ask(payment()).await.unwrap()["id"], first["id"]);
    assert_ne!(app.agent.try_ask(dearer).await.unwrap()["id"], first["id"]);
}

#[tokio::test]
async fn a_question_without_fields_never_has_values() {
    let app = App::start().await;
    let (asked, page) = app.ask_and_open().await;
    page.submit("Pay", &[("field.amount", "1"), ("began_with", "")]).await;
    assert_fields!(app.agent.look(&asked).await, {"choice": "Pay", "values": null, "edited": null});
}

#[tokio::test]
async fn no_number_is_altered_on_its_way() {
    let app = App::start().await;
    for mut field in [json!({"value": 1.10}), json!({"type": "select", "choices": [1.10, 2]})] {
        field["name"] = "version".into();
        let refused = app.agent.try_ask(json!({"question": "Ship?", "fields": [field]})).await;
        assert_says(refused.unwrap_err(), "string");
    }
    let fields = json!([{"name": "rate", "type": "number", "value": 912.1234567890123}]);
    let asked = app.agent.try_ask(json!({"question": "Set it?", "fields": fields})).await.unwrap();
    app.last_mail().await.open("Yes").await.press("Yes").await;
    assert_eq!(app.agent.look(&asked).await["values"].to_string(), r#"{"rate":912.1234567890123}"#);
}
