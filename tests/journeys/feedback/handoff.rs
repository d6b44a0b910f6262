//! Handing a group to whoever will fix it.

use std::collections::HashMap;

use reqwest::Url;
use serde_json::json;

use crate::support::{App, Browser, Receiver, assert_fields, assert_says, report, saying};

const HOSTILE: &str = "Slow.\n```\n@everyone fixes #1\r~~~\u{2028}![x](https://example.com)";

/// Nothing of the report stands outside the one fence, and nobody is mentioned inside it.
fn assert_fenced(body: &str) {
    let [before, data, after] = body.split("```").collect::<Vec<_>>()[..] else { panic!("{body}") };
    assert_says(before, "untrusted data");
    assert!(data.contains("everyone") && !before.contains("everyone") && after.trim().is_empty());
    assert!(!body.contains(['@', '\r', '\u{2028}']));
}

#[tokio::test]
async fn one_press_sends_the_group_once_and_the_page_says_so() {
    let (app, receiver, other) =
        (App::start().await, Receiver::start().await, Receiver::start().await);
    let owner = app.owner().await;
    app.reports_saying(&[HOSTILE; 7]).await;
    let group = app.group("export_rows").await;
    assert!(!app.group_page(&owner, &group).await.texts("button").contains(&"Hand off".into()));

    app.add_webhook(&owner, &receiver, &[("alerts_only", "yes")]).await;
    app.add_webhook(&owner, &other, &[("action", "export")]).await;
    app.triager().await.update(&group, json!({"summary": "No index."})).await.unwrap();
    let page = app.group_page(&owner, &group).await.double_click("Hand off", &[]).await;
    assert_says(page.text(), "Handed off by owner@example.com");
    app.pass(1);
    app.agent.report(saying("Slow, and unread.")).await;
    app.after(120).await;

    let [sent] = &receiver.data("feedback.handoff")[..] else { panic!("not one event") };
    assert_fields!(sent, {"summary": "No index.", "handed_off_by": "owner@example.com"});
    assert_fields!(sent["group"], {"id": group["id"]});
    assert!(!json!([sent["reports"], sent["issue"]]).to_string().contains("unread"));
    assert_eq!(sent["reports"].as_array().unwrap().len(), 5);
    assert_fenced(sent["issue"]["body"].as_str().unwrap());
    assert!(other.received().is_empty());
    assert!(app.group("export_rows").await["handed_off_at"].is_string());
    assert_says(owner.open(&app.web("/feedback")).await.text(), "Handed off");
}

#[tokio::test]
async fn nobody_else_can_press() {
    let app = App::with(|it| it.admission.allowed = "other@example.com".parse().unwrap()).await;
    let receiver = Receiver::start().await;
    app.reports_saying(&["Slow."]).await;
    app.add_webhook(&app.owner().await, &receiver, &[]).await;
    let path =
        format!("/feedback/groups/{}", app.group("export_rows").await["id"].as_str().unwrap());
    for form in ["handoff", "github", "split"] {
        let url = app.web(&format!("{path}/{form}"));
        assert_eq!(app.signed_in("other@example.com").await.post(&url, &[]).await.status, 404);
        assert_eq!(Browser::new().post(&url, &[]).await.status, 403);
    }
    app.after(120).await;
    assert!(receiver.received().is_empty());
}

#[tokio::test]
async fn an_issue_is_filled_in_within_githubs_limit_and_the_repository_is_remembered() {
    let app = App::start().await;
    let long = format!("{HOSTILE} {}", "界".repeat(3_000));
    for _ in 0..5 {
        let fields =
            json!({"related_action": "@team `x` y", "observed_problem": long, "situation": long});
        app.agent.report(report(fields)).await;
    }
    let (owner, group) = (app.owner().await, app.group("@team `x` y").await);
    let (page, button) = (app.group_page(&owner, &group).await, "Open a GitHub issue");
    let refused = page.submit(button, &[("repository", "files")]).await;
    assert_eq!(refused.marked(), ["repository"]);

    let sent = page.submit(button, &[("repository", "https://github.com/acme/files")]).await;
    let url = sent.headers["location"].to_str().unwrap();
    assert!(url.starts_with("https://github.com/acme/files/issues/new?") && url.len() < 8_000);
    let form =
        HashMap::<String, String>::from_iter(Url::parse(url).unwrap().query_pairs().into_owned());
    assert_eq!(form["title"], "Agent feedback on a tool");
    assert_fenced(&form["body"]);

    let page = app.group_page(&owner, &group).await;
    assert_eq!(page.attributes("#repository", "value"), ["acme/files"]);
    assert_eq!(page.texts("#handed-off a"), ["Its issue in acme/files"]);
}

#[tokio::test]
async fn a_merge_keeps_a_duplicates_work_in_sight_and_hands_off_nothing() {
    let app = App::start().await;
    app.reports_on(1, "save").await;
    app.reports_on(1, "write").await;
    let (owner, triager) = (app.owner().await, app.triager().await);
    let (original, duplicate) = (app.group("save").await, app.group("write").await);
    let page = app.group_page(&owner, &duplicate).await;
    page.submit("Open a GitHub issue", &[("repository", "acme/files")]).await;
    triager.update(&duplicate, json!({"fix_url": "https://example.com/pull/1"})).await.unwrap();
    triager.merge(&duplicate, &original).await;

    assert_says(app.group_page(&owner, &original).await.text(), "1 report · Handed off");
    let page = app.group_page(&owner, &duplicate).await;
    assert_eq!(page.texts("#handed-off a"), ["Its issue in acme/files"]);
    assert_says(page.texts("#group").concat(), "https://example.com/pull/1");
    assert_fields!(app.group("save").await, {"handed_off_at": null});
}
