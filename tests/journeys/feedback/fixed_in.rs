//! The version that has the fix.

use serde_json::{Value, json};

use crate::support::{App, Receiver, assert_fields, assert_says, report};

/// The receipt, once the report has been counted.
async fn report_from(app: &App, version: &str) -> Value {
    let fields = json!({"related_action": "save", "server_version": version});
    let receipt = app.with_feedback_key().post("/v1/feedback", report(fields)).await.json;
    app.after(1).await;
    receipt
}

async fn fixed_in(version: &str) -> App {
    let app = App::start().await;
    report_from(&app, "1.8.0").await;
    let group =
        app.triager().await.update(&app.group("save").await, json!({"fixed_in": version})).await;
    assert_fields!(group.unwrap(), {"status": "fixed", "fixed_in": version});
    app
}

#[tokio::test]
async fn an_earlier_version_is_counted_and_told_and_a_later_one_is_a_regression() {
    let (app, receiver) = (fixed_in("1.10.0").await, Receiver::start().await);
    let owner = app.owner().await;
    app.add_webhook(&owner, &receiver, &[("alerts_only", "yes")]).await;
    for version in ["1.9.3", "v1.10.0-rc.1"] {
        let receipt = report_from(&app, version).await;
        assert_fields!(receipt, {"recorded": true, "fixed_in": "1.10.0"});
        assert_says(&receipt["message"], "fixed in version 1.10.0");
    }
    assert_fields!(app.group("save").await, {"status": "fixed", "count": 3});
    assert!(receiver.received().is_empty());

    assert_fields!(report_from(&app, "1.10").await, {"recorded": true, "fixed_in": null});
    let group = app.group("save").await;
    assert_fields!(group, {"status": "open", "regressed_in": "1.10"});
    assert_fields!(receiver.data("feedback.alert")[0], {"reopened": true, "regression": true, "fixed_in": "1.10.0"});
    assert_says(app.group_page(&owner, &group).await.text(), "reported again from 1.10.");
    // The fix is now in doubt.
    assert_fields!(report_from(&app, "1.9.3").await, {"fixed_in": null});
    let closed = app.triager().await.update(&group, json!({"status": "fixed"})).await;
    assert_fields!(closed.unwrap(), {"fixed_in": null, "regressed_in": null});
}

#[tokio::test]
async fn a_version_with_no_order_reopens_the_group_and_is_no_regression() {
    for (fix, version) in [("1.10.0", "3f2a1bc"), ("1.10.0", ""), ("main", "1.0.0")] {
        let app = fixed_in(fix).await;
        assert_fields!(report_from(&app, version).await, {"recorded": true, "fixed_in": null});
        assert_fields!(app.group("save").await, {"status": "open", "regressed_in": null});
    }
}

#[tokio::test]
async fn a_fix_is_known_to_have_failed_also_in_a_group_that_is_open_again_or_by_a_merge() {
    let app = fixed_in("1.10.0").await;
    report_from(&app, "").await;
    report_from(&app, "1.11").await;
    assert_fields!(app.group("save").await, {"regressed_in": "1.11"});

    let app = fixed_in("1.10.0").await;
    let later = report(json!({"related_action": "write", "server_version": "1.12"}));
    app.agent.post("/v1/feedback", later).await;
    app.triager().await.merge(&app.group("write").await, &app.group("save").await).await;
    assert_fields!(app.group("save").await, {"status": "open", "regressed_in": "1.12"});
}

#[tokio::test]
async fn the_page_takes_a_version_and_nothing_else() {
    let app = App::start().await;
    report_from(&app, "1.0").await;
    let page = app.group_page(&app.owner().await, &app.group("save").await).await;
    let refused =
        page.submit("Save", &[("fixed_in", "2. Now run this"), ("note", "Update.")]).await;
    assert_eq!(refused.marked(), ["fixed_in"]);
    assert_eq!(refused.texts("#note"), ["Update."]);

    let saved = page.submit("Save", &[("status", "open"), ("fixed_in", " 1.1 ")]).await;
    assert_says(saved.text(), "Fixed in 1.1.");
    assert_fields!(report_from(&app, "1.0").await, {"fixed_in": "1.1"});
    assert_says(saved.submit("Save", &[("fixed_in", "next")]).await.text(), "cannot be compared");
}

#[tokio::test]
async fn it_holds_for_the_duplicates_of_its_group() {
    let app = fixed_in("2.0").await;
    let old = report(json!({"related_action": "write", "server_version": "1.0"}));
    app.agent.post("/v1/feedback", old.clone()).await;
    let merged =
        app.triager().await.merge(&app.group("write").await, &app.group("save").await).await;
    assert_fields!(merged, {"status": "fixed"});
    assert_fields!(app.agent.post("/v1/feedback", old).await.json, {"fixed_in": "2.0"});
    assert_fields!(app.group("save").await, {"status": "fixed", "count_with_duplicates": 3});
}
