//! Fields in Slack's dialog, and on the channels that cannot edit them.

use serde_json::{Value, json};

use super::{DRAFT, payment, proposed, with};
use crate::support::{App, Browser, OWNER, Slack, Telegram, assert_fields, assert_says};

fn link_in(text: &str) -> &str {
    text.split_whitespace().find(|word| word.contains("/a/")).expect("an answer link")
}

#[tokio::test]
async fn a_text_and_telegram_bring_the_link_and_no_way_to_choose() {
    let (app, telegram, _) = App::with_every_channel().await;
    for way in ["sms", "telegram"] {
        let asked = app.agent.try_ask(payment()).await.unwrap();
        app.after(600).await;
        let (text, message) = (app.last_text().await, telegram.last());
        assert!(!text.contains("Wait"), "{text}");
        assert_eq!(Telegram::buttons(&message).len(), 0);
        let text = if way == "sms" { &text } else { message["text"].as_str().unwrap() };
        Browser::new().open(link_in(text)).await.submit("Pay", &[("field.amount", "40")]).await;
        assert_fields!(app.agent.look(&asked).await, {"edited": ["amount"], "answered_via": way});
        app.poll().await;
        assert_says(&telegram.last()["text"], "Pay (changed: Amount in euros: 40)");
    }
}

/// As Slack sends a dialog whose inputs hold what they began with, apart from `changes`.
fn submission(view: &Value, changes: Value) -> Value {
    let mut payload = Slack::submission(OWNER, view, "0", "");
    for block in view["blocks"].as_array().unwrap() {
        let (id, element) = (block["block_id"].as_str().unwrap_or_default(), &block["element"]);
        let untouched = json!({
            "value": element["initial_value"],
            "selected_option": element["initial_option"],
            "selected_options": element["initial_options"],
        });
        if id.starts_with("field.") {
            payload["view"]["state"]["values"][id]["entry"] =
                changes.get(id).cloned().unwrap_or(untouched);
        }
    }
    payload
}

#[tokio::test]
async fn slack_edits_them_in_a_dialog() {
    let (app, slack) = App::with_slack().await;
    let changed = json!({
        "field.0": {"value": "40"},
        "field.2": {"selected_options": []},
        "field.3": {"selected_option": {"value": "1"}},
        "field.4": {"selected_options": [{"value": "2"}, {"value": "1"}]},
    });
    let corrected = json!({"amount": 40, "draft": DRAFT, "receipt": false, "account": "Personal", "copies": ["Legal", "Sales"]});
    for (changes, values) in [(json!({}), proposed()), (changed, corrected)] {
        let asked = app.agent.try_ask(payment()).await.unwrap();
        app.mails().await;
        let message = slack.message_in(OWNER);
        assert_eq!(Slack::buttons(&message).len(), 1);
        let made_up = json!({"type": "block_actions", "user": {"id": OWNER}, "actions": [{"action_id": "0", "value": asked["id"]}]});
        app.via_slack(&slack, &made_up).await;
        app.via_slack(&slack, &Slack::press(OWNER, &message, "Check the values and answer")).await;
        let view = &slack.calls("views.open").pop().unwrap()["view"];

        let unclear = submission(view, json!({"field.0": {"value": "1,234"}}));
        let refused = app.via_slack(&slack, &unclear).await;
        assert_says(&refused.json["errors"]["field.0"], "Write 1234 or");
        assert_fields!(app.agent.look(&asked).await, {"status": "pending"});
        app.via_slack(&slack, &submission(view, changes)).await;
        assert_fields!(app.agent.look(&asked).await, {"values": values, "answered_via": "slack"});
    }
}

#[tokio::test]
async fn what_slacks_dialog_cannot_hold_gets_the_link() {
    let (app, slack) = App::with_slack().await;
    for field in [
        json!({"name": "long", "value": "x".repeat(3_001)}),
        json!({"name": "hidden", "value": "100\u{202e}00"}),
        json!({"name": "choice", "type": "select", "choices": ["x".repeat(76)]}),
    ] {
        app.agent.try_ask(with(json!([field]))).await.unwrap();
        app.mails().await;
        assert_eq!(Slack::buttons(&slack.message_in(OWNER)).len(), 0);
        assert_says(slack.message_in(OWNER), "/inbox/");
    }
}
