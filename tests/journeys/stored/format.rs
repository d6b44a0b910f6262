//! A value inside a row is stored in its serde form, so a rename would change the format unseen.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::support::{App, Fault, OAuthClient, OWNER, OWNER_CHAT, PHONE, Receiver, about, report};

/// The path and type of each value in an attribute.
fn paths(path: &str, attribute: &Value, found: &mut BTreeSet<String>) {
    let (kind, value) = attribute.as_object().unwrap().iter().next().unwrap();
    match (kind.as_str(), value) {
        ("M", Value::Object(fields)) => {
            fields.iter().for_each(|(name, it)| paths(&format!("{path}.{name}"), it, found))
        }
        ("L", Value::Array(items)) => {
            items.iter().for_each(|it| paths(&format!("{path}[]"), it, found))
        }
        ("NULL", _) => {}
        _ => drop(found.insert(format!("{}: {kind}", &path[1..]))),
    }
}

/// A line may be added to this snapshot, if items without it still open. Changing or removing one
/// needs a new format for its kind, and code that reads the old.
#[tokio::test]
async fn items_keep_their_attributes_and_are_in_the_docs() {
    let (app, telegram, channels) = App::with_every_channel().await;
    let channels = channels.submit("Save", &[("quiet_from", "22:00"), ("quiet_to", "07:00")]).await;
    let client = OAuthClient::register(&app).await;
    let agent = client.agent(&client.connect(&app.owner().await).await);
    let receiver = Receiver::start().await;
    let (owner, triager) = (app.owner().await, app.triager().await);
    app.add_webhook(
        &owner,
        &receiver,
        &[("action", "read"), ("model", "m"), ("harness", "h"), ("alerts_only", "yes")],
    )
    .await;
    owner
        .open(&app.web("/webhooks"))
        .await
        .submit("Add the webhook", &[("url", &receiver.url)])
        .await;
    let details = json!({"related_action": "read", "ai_model": "m", "agent_harness": "h", "workspace": "w", "server_version": "1"});
    app.with_feedback_key().post("/v1/feedback", report(details)).await;
    app.agent.report(about("open")).await;
    let (read, open) = (app.group("read").await, app.group("open").await);
    triager
        .call("update_feedback", json!({"group": open["id"], "duplicate_of": read["id"]}))
        .await
        .unwrap();
    let verdict = [
        ("status", "fixed"),
        ("priority", "low"),
        ("summary", "s"),
        ("fix_url", "https://example.com"),
        ("fixed_in", "1"),
        ("note", "n"),
    ];
    let page = app.group_page(&owner, &read).await.submit("Save", &verdict).await;
    page.press("Hand off").await.submit("Open a GitHub issue", &[("repository", "a/b")]).await;
    let question = json!({"question": "Pay?", "context": "Due today.", "agent_name": "Invoices"});
    agent.try_ask(question.clone()).await.unwrap();
    app.after(600).await;
    app.text_from(PHONE, "00001").await;
    let message = telegram.last();
    telegram.write(OWNER_CHAT, "By card", Some(&message));
    telegram.tap(OWNER_CHAT, &message, "Yes");
    app.poll().await;
    app.wire.fail("SendEmail", Fault::DOWN);
    agent.try_ask(question).await.unwrap();
    app.after(3600).await;
    app.wire.mend();
    let team = app.team_of(owner.clone(), "Platform", &[]).await;
    let rotation = [
        ("action", "save"),
        ("people", OWNER),
        ("starts", "2030-03-04T09:00"),
        ("zone", "UTC"),
        ("days", "7"),
    ];
    team.post("/rotation", &rotation).await;
    team.post("/rotation", &[("action", "override"), ("stand_in", OWNER), ("hours", "1")]).await;
    let asked = team.agent(&[]).await.ask("Ours?").await;
    app.page_of(OWNER, &asked).await.submit("Pay", &[("comment", "By card")]).await;
    team.open("/record").await.submit("Delete for good", &[("name", "Platform")]).await;
    let confirm = channels.follow("Settings").await.follow("Delete my account").await;
    confirm.submit("Delete for good", &[("email", "owner@example.com")]).await;
    app.after(1).await;

    // What was read has been through updates too. What was put may never have been read.
    let items = app.wire.items_seen().into_iter().filter(|item| item.get("kind").is_some());
    let mut kinds: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for item in items {
        let found = kinds.entry(item["kind"]["S"].as_str().unwrap().into()).or_default();
        paths("", &json!({"M": item}), found);
    }
    for kind in kinds.keys() {
        assert!(
            include_str!("../../../docs/table.md").contains(&format!("| `{kind}` |")),
            "{kind}"
        );
    }
    let lines = kinds
        .iter()
        .flat_map(|(kind, paths)| paths.iter().map(move |path| format!("{kind}: {path}\n")));
    insta::assert_snapshot!(lines.collect::<String>());
}
