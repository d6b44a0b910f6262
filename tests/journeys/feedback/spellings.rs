//! One tool has one group, however a client spells its name.

use askback_core::feedback::Report;
use askback_core::id::{GroupId, ReportId};
use askback_core::text::Text;
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::support::{App, Receiver, about, assert_fields, assert_says};

const SPELLINGS: [&str; 4] =
    ["db:export_rows", "db.export_rows", "db/export_rows", "export_rows(limit=5)"];

/// By action.
async fn counts(app: &App) -> Value {
    app.local.pump().await.unwrap();
    let groups = app.triager().await.groups(json!({})).await;
    groups.iter().map(|it| (it["related_action"].as_str().unwrap(), it["count"].clone())).collect()
}

#[tokio::test]
async fn every_plain_spelling_has_one_group_one_note_and_one_filter() {
    let (app, receiver) = (App::start().await, Receiver::start().await);
    let owner = app.owner().await;
    app.add_webhook(&owner, &receiver, &[("action", "db.export_rows")]).await;
    for action in SPELLINGS {
        app.agent.report(about(action)).await;
    }
    assert_eq!(counts(&app).await, json!({"export_rows": 4}));
    assert_eq!(receiver.received().len(), 4);

    let page = app.group_page(&owner, &app.group("export_rows").await).await;
    page.submit("Save", &[("note", "Pass a limit.")]).await;
    for action in SPELLINGS {
        assert_fields!(app.agent.report(about(action)).await, {"note": "Pass a limit."});
        let list = owner.open(&app.web(&format!("/feedback?action={action}"))).await;
        assert_eq!(list.texts(".group h2"), ["export_rows"]);
    }
}

#[tokio::test]
async fn different_tools_stay_apart() {
    let app = App::start().await;
    for action in [
        "users.list",
        "users/list",
        "orders.list",
        "code.create_issue",
        "desk:create_issue",
        "desk.create_issue(id=1)",
        "create_issue",
    ] {
        app.reports_on(1, action).await;
    }
    let expected =
        json!({"users.list": 2, "orders.list": 1, "create_issue": 2, "desk.create_issue": 2});
    assert_eq!(counts(&app).await, expected);
}

#[tokio::test]
async fn an_ambiguous_name_gets_an_offer_to_merge() {
    let app = App::start().await;
    for (count, action) in [(3, "db.export_rows"), (2, "my_db_export_rows"), (1, "import_rows")] {
        app.reports_on(count, action).await;
    }
    let (owner, triager, plain) =
        (app.owner().await, app.triager().await, app.group("export_rows").await);
    let prefixed = triager
        .update(&app.group("my_db_export_rows").await, json!({"priority": "low"}))
        .await
        .unwrap();
    assert_says(
        owner.open(&app.web("/feedback")).await.text(),
        "Perhaps the same tool as export_rows",
    );
    let read = triager.call("get_feedback", json!({"group": prefixed["id"]})).await.unwrap();
    assert_eq!(
        read["similar_groups"],
        json!([{"id": plain["id"], "related_action": "export_rows"}])
    );

    let page = app.group_page(&owner, &plain).await;
    assert_eq!(page.texts(".offer a"), ["my_db_export_rows"]);
    page.submit("Save", &[("note", "Pass a limit."), ("summary", "Slow.")]).await;
    assert!(page.press("Merge the two").await.texts(".offer").is_empty());
    assert_fields!(app.agent.report(about("my_db_export_rows")).await, {"note": "Pass a limit."});
    assert_fields!(app.group("export_rows").await, {"count_with_duplicates": 6, "summary": "Slow."});
}

#[tokio::test]
async fn a_group_that_an_earlier_release_made_for_one_spelling_keeps_its_id_and_its_reports() {
    let app = App::start().await;
    app.reports_on(1, "export_rows").await;
    let (store, plain) = (&app.local.data.store, app.group("export_rows").await);
    let reports = store.reports(plain["id"].as_str().unwrap().parse().unwrap(), 1, None).await;
    let model = reports.unwrap().items.remove(0);
    for action in SPELLINGS {
        let related_action = Text::line(action, 200).ok();
        let group = GroupId::of(model.project, related_action.as_ref());
        let old = Report { id: ReportId::random(), group, related_action, ..model.clone() };
        store.add_report(&old, SignedDuration::from_hours(1)).await.unwrap();
        app.age_group(&app.group(action).await).await;

        app.reports_on(1, action).await;
        assert_fields!(app.group(action).await, {"id": group, "count": 2});
    }
    assert_eq!(app.group("export_rows").await["count"], 1);
    assert_eq!(app.group_page(&app.owner().await, &plain).await.texts(".offer").len(), 3);
}
