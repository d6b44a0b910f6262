//! Sorting, searching, and changing several groups at once.

use serde_json::json;

use crate::support::{App, Browser, assert_fields, assert_says, report};

async fn listed(app: &App, owner: &Browser, query: &str) -> Vec<String> {
    owner.open(&app.web(&format!("/feedback?{query}"))).await.texts(".group h2")
}

#[tokio::test]
async fn the_list_has_five_orders() {
    let app = App::start().await;
    app.reports_on(1, "copy").await;
    app.reports_on(5, "move").await;
    app.after(60 * 86_400).await;
    app.reports_on(3, "zip").await;
    app.reports_on(1, "add").await;
    app.reports_on(1, "copy").await;
    let owner = app.owner().await;
    for (sort, expected) in [
        ("rank", ["zip", "copy", "add", "move"]),
        ("count", ["move", "zip", "copy", "add"]),
        ("latest", ["copy", "add", "zip", "move"]),
        ("newest", ["add", "zip", "move", "copy"]),
        ("action", ["add", "copy", "move", "zip"]),
    ] {
        assert_eq!(listed(&app, &owner, &format!("sort={sort}")).await, expected, "{sort}");
    }
}

#[tokio::test]
async fn a_search_reads_earlier_reports_too_and_a_sorted_list_has_pages() {
    let app = App::start().await;
    app.agent
        .report(report(json!({"related_action": "save", "situation": "Closing the Ledger"})))
        .await;
    app.reports_on(6, "save").await;
    for number in 10..32 {
        app.reports_on(1, &format!("tool{number}")).await;
    }
    let owner = app.owner().await;
    assert_eq!(listed(&app, &owner, "search=+LEDG++closing").await, ["save"]);
    assert_eq!(listed(&app, &owner, "search=%22the+ledger%22").await, ["save"]);
    assert_eq!(listed(&app, &owner, "search=tool31").await, ["tool31"]);
    let none = owner.open(&app.web("/feedback?search=ledger+tool31")).await;
    assert_says(none.text(), "all of those words");

    let first = owner.open(&app.web("/feedback?search=tool&sort=action")).await;
    assert_eq!(first.follow("More groups").await.texts(".group h2"), ["tool30", "tool31"]);
}

#[tokio::test]
async fn the_ticked_groups_change_together_and_only_within_their_project() {
    let app = App::start().await;
    for action in ["add", "copy", "move"] {
        app.reports_on(1, action).await;
    }
    let owner = app.owner().await;
    let page = owner.open(&app.web("/feedback?sort=action")).await;
    assert_says(page.press("Fixed").await.alert(), "Tick the groups first");

    let ids = page.attributes("[name=group]", "value");
    let after = page.double_click("Fixed", &[("group", &ids[0]), ("group", &ids[2])]).await;
    assert_eq!(after.texts(".group h2"), ["copy"]);
    assert_eq!(listed(&app, &owner, "status=fixed&sort=action").await, ["add", "move"]);

    let setup = page.submit("Create a project", &[("name", "Other")]).await;
    let elsewhere = setup.url.as_str().replace("/setup", "/status");
    owner.post(&elsewhere, &[("to", "ignored"), ("group", &ids[1])]).await;
    assert_fields!(app.group("copy").await, {"status": "open"});
}
