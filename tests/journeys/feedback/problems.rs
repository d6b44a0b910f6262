//! A group is one problem, and what the maker decides about groups holds for later reports.

use serde_json::{Value, json};

use crate::support::{App, Fault, Receiver, assert_fields, assert_says, report, saying};

const SLOW: [&str; 2] = ["It timed out on a large table.", "ETIMEDOUT after thirty seconds."];
const GARBLED: [&str; 2] = ["Accents come out garbled.", "The file is not valid UTF-8."];
/// Near enough to join those of `SLOW`, and another fault.
const HANGS: &str = "The login prompt hangs in a container without a terminal, until the deadline.";

/// The problems of each group's reports, the oldest first, and the groups in the order of those.
async fn grouped(app: &App) -> Value {
    app.local.pump().await.unwrap();
    let (triager, mut all) = (app.triager().await, Vec::new());
    for group in triager.groups(json!({"status": "open"})).await {
        let mut reports = reports(app, &group).await;
        reports.reverse();
        let count = group.get("count_with_duplicates").unwrap_or(&group["count"]);
        assert_eq!(count, reports.len());
        all.push(reports);
    }
    all.sort_by_key(|reports| reports[0]["created_at"].to_string());
    all.iter()
        .map(|it| Value::from_iter(it.iter().map(|it| it["observed_problem"].clone())))
        .collect()
}

async fn reports(app: &App, group: &Value) -> Vec<Value> {
    let arguments = json!({"group": group["id"], "limit": 20});
    let read = app.triager().await.call("get_feedback", arguments).await.unwrap();
    read["reports"].as_array().unwrap().clone()
}

async fn group_saying(app: &App, problem: &str) -> Value {
    let groups = app.triager().await.groups(json!({})).await;
    groups.into_iter().find(|it| it["latest_problem"] == problem).unwrap()
}

#[tokio::test]
async fn two_faults_of_one_tool_are_two_groups_with_a_status_and_a_note_each() {
    let app = App::start().await;
    app.reports_saying(&[SLOW[0], GARBLED[0], SLOW[1], GARBLED[1]]).await;
    assert_eq!(grouped(&app).await, json!([SLOW, GARBLED]));

    let page = app.group_page(&app.owner().await, &group_saying(&app, SLOW[1]).await).await;
    assert_eq!(page.texts("#siblings a"), [GARBLED[1]]);
    page.submit("Save", &[("status", "fixed"), ("note", "Pass a limit.")]).await;
    assert_fields!(app.agent.report(saying(GARBLED[0])).await, {"note": null});
    assert_eq!(grouped(&app).await, json!([[GARBLED[0], GARBLED[1], GARBLED[0]]]));
    assert_fields!(app.agent.report(saying("A timeout, again.")).await, {"note": "Pass a limit."});
}

#[tokio::test]
async fn one_fault_under_any_spelling_is_one_group() {
    let app = App::start().await;
    for action in ["export_rows", "exportRows", "mcp_db_export_rows", "export-rows"] {
        app.reports_on(1, action).await;
    }
    assert_fields!(app.group("export_rows").await, {"count": 4});
}

#[tokio::test]
async fn a_report_that_moves_to_its_group_is_counted_once_whatever_is_lost() {
    let app = App::start().await;
    app.reports_saying(&[SLOW[0]]).await;
    app.wire.fail_times(1, r#"PutItem "report""#, Fault::ReplyLost);
    app.wire.fail_times(1, "TransactWriteItems GROUP#", Fault::ReplyLost);
    app.reports_saying(&[GARBLED[0]]).await;
    app.after(120).await;
    assert_eq!(grouped(&app).await, json!([[SLOW[0]], [GARBLED[0]]]));
}

#[tokio::test]
async fn a_split_on_the_page_holds_for_later_reports_and_a_double_click_splits_once() {
    let app = App::start().await;
    app.reports_saying(&[SLOW[0], HANGS, SLOW[1]]).await;
    assert_eq!(grouped(&app).await, json!([[SLOW[0], HANGS, SLOW[1]]]));

    let page = app.group_page(&app.owner().await, &app.group("export_rows").await).await;
    let (button, ids) = ("Split off the ticked reports", page.attributes("[name=report]", "value"));
    assert_says(page.press(button).await.alert(), "Tick the reports");
    let all = Vec::from_iter(ids.iter().map(|id| ("report", id.as_str())));
    assert_says(page.submit(button, &all).await.alert(), "no report left");
    assert_says(page.double_click(button, &all[1..2]).await.text(), "This is the new group.");
    assert_says(page.submit(button, &all[1..2]).await.alert(), "has moved");

    let again = "With no terminal the login prompt hangs.";
    app.reports_saying(&[again, SLOW[0]]).await;
    assert_eq!(grouped(&app).await, json!([[SLOW[0], SLOW[1], SLOW[0]], [HANGS, again]]));
}

#[tokio::test]
async fn an_agent_splits_and_merges_and_both_hold_for_later_reports() {
    let app = App::start().await;
    app.reports_saying(&[SLOW[0], HANGS, GARBLED[0]]).await;
    let (triager, mixed) = (app.triager().await, group_saying(&app, HANGS).await);
    let split = async |reports: Value| {
        triager.call("split_feedback", json!({"group": mixed["id"], "reports": reports})).await
    };
    assert_says(split(json!([])).await.unwrap_err(), "`reports` must name 1 to 40");
    assert_says(split(json!(["nonsense"])).await.unwrap_err(), "among the group's latest");
    let new = split(json!([reports(&app, &mixed).await[0]["id"]])).await.unwrap();
    assert_fields!(new["group"], {"count": 1, "latest_problem": HANGS});

    triager.merge(&new["group"], &group_saying(&app, GARBLED[0]).await).await;
    app.reports_saying(&[HANGS]).await;
    assert_eq!(grouped(&app).await, json!([[SLOW[0]], [HANGS, GARBLED[0], HANGS]]));
}

#[tokio::test]
async fn a_group_that_is_erased_leaves_no_word_of_its_reports() {
    let app = App::start().await;
    app.reports_saying(&[SLOW[0], GARBLED[0]]).await;
    let ignored = json!({"status": "ignored"});
    app.triager().await.update(&group_saying(&app, GARBLED[0]).await, ignored).await.unwrap();
    app.after(91 * 86_400).await;
    app.wire.take();
    app.reports_saying(&[SLOW[1]]).await;
    let read = json!(app.wire.items_read()).to_string();
    assert!(read.contains("tabl") && !read.contains("accen"));
}

#[tokio::test]
async fn an_odd_spelling_takes_no_id_that_the_plain_one_needs() {
    let app = App::start().await;
    app.reports_saying(&[SLOW[0]]).await;
    for (action, problem) in
        [("`export_rows`()", GARBLED[0]), ("export_rows( )", "Rows come twice.")]
    {
        app.agent
            .report(report(json!({"related_action": action, "observed_problem": problem})))
            .await;
        app.after(1).await;
    }
    app.reports_saying(&["403 Forbidden."]).await;
    assert_eq!(grouped(&app).await.as_array().unwrap().len(), 4);
}

#[tokio::test]
async fn a_webhook_for_an_action_hears_of_it_under_any_spelling() {
    let (app, receiver) = (App::start().await, Receiver::start().await);
    app.add_webhook(&app.owner().await, &receiver, &[("action", "export_rows")]).await;
    for action in ["exportRows", "db.export_rows", "export_rows_fast"] {
        app.reports_on(1, action).await;
    }
    assert_eq!(receiver.received().len(), 2);
}

#[tokio::test]
async fn a_split_loses_no_post_and_leaves_each_group_its_latest_reports() {
    let (app, receiver) = App::with_receiver().await;
    app.reports_saying(&[SLOW[0], SLOW[1]]).await;
    receiver.answer(Some(503));
    app.reports_saying(&[HANGS; 5]).await;
    let group = app.group("export_rows").await;
    let newest =
        Value::from_iter(reports(&app, &group).await.iter().take(5).map(|it| it["id"].clone()));
    app.triager()
        .await
        .call("split_feedback", json!({"group": group["id"], "reports": newest}))
        .await
        .unwrap();

    receiver.answer(Some(204));
    let failed = receiver.received().len();
    app.after(600).await;
    assert_eq!(receiver.received().len(), failed + 5);
    app.after(400 * 86_400).await;
    assert_eq!(grouped(&app).await, json!([SLOW, [HANGS, HANGS, HANGS, HANGS, HANGS]]));
}

#[tokio::test]
async fn past_the_most_groups_a_new_problem_joins_an_open_one_and_is_told_nothing() {
    let app = App::start().await;
    let word = |number: u8| {
        format!("zz{}{}", char::from(b'a' + number / 26), char::from(b'a' + number % 26))
    };
    for number in 0..50 {
        app.reports_saying(&[&word(number)]).await;
    }
    let triager = app.triager().await;
    for group in &triager.groups(json!({"limit": 50})).await[1..] {
        triager.update(group, json!({"fixed_in": "2"})).await.unwrap();
    }
    let mut another = saying(&word(50));
    another["server_version"] = "1".into();
    assert_fields!(app.agent.post("/v1/feedback", another).await.json, {"recorded": true, "fixed_in": null});
    assert_eq!(grouped(&app).await, json!([[word(49), word(50)]]));
}
