//! Each report is counted once, in the right group.

use futures_util::future::join_all;
use serde_json::{Value, json};

use crate::support::{App, Fault, Receiver, about, assert_fields, report, until};

const DAY: i64 = 86_400;

/// Of each group.
async fn counts(app: &App) -> Vec<Value> {
    let groups = app.triager().await.groups(json!({})).await;
    groups.iter().map(|group| group["count"].clone()).collect()
}

#[tokio::test]
async fn two_hundred_reports_are_one_group_and_four_alerts_however_the_stream_repeats() {
    let app = App::start().await;
    let receiver = Receiver::start().await;
    app.add_webhook(&app.owner().await, &receiver, &[("alerts_only", "yes")]).await;
    let (shipped, spellings) = (app.with_feedback_key(), ["save", " Save", "mcp__files__save"]);
    // On a slow machine some are not confirmed in time. None may be lost.
    join_all((0..200).map(|n| shipped.post("/v1/feedback", about(spellings[n % 3])))).await;
    until(|| app.wire.count(r#"PutItem "report""#) == 200).await;

    let mut batches = Vec::new();
    while let Some(batch) = app.local.next_news().await.unwrap() {
        batches.push(batch);
    }
    // All 200 reach rival announcers at once. What those give up on comes again, and so does the rest.
    join_all(batches.iter().map(|batch| app.local.announcer().handle(batch.clone()))).await;
    for batch in batches {
        assert!(app.local.announcer().handle(batch).await.batch_item_failures.is_empty());
    }
    app.after(120).await;

    assert_eq!(counts(&app).await, [200]);
    let mut counts = Vec::from_iter(
        receiver.received().iter().map(|it| it.json["data"]["count"].as_u64().unwrap()),
    );
    counts.sort();
    assert_eq!(counts, [1, 3, 10, 100]);
}

#[tokio::test]
async fn an_announcer_that_is_overtaken_joins_the_group_that_its_rival_made() {
    const READ: &str = "GetItem GROUP#";
    let app = App::start().await;
    let file = async |batch| app.local.announcer().handle(batch).await.batch_item_failures;
    let mut batches = Vec::new();
    for _ in 0..2 {
        while app.local.next_news().await.unwrap().is_some() {}
        app.agent.report(about("save")).await;
        batches.push(app.local.next_news().await.unwrap().unwrap());
    }

    // The first read finds no group. The second, which looks for a free id, comes after the rival's write.
    app.wire.take();
    app.wire.hold(READ).notify_one();
    let second_read = app.wire.hold(READ);
    let failures = tokio::join!(file(batches[0].clone()), async {
        until(|| app.wire.count(READ) == 2).await;
        let failures = file(batches[1].clone()).await;
        second_read.notify_one();
        failures
    });
    assert_eq!(failures, (vec![], vec![]));
    assert_eq!(counts(&app).await, [2]);
}

#[tokio::test]
async fn two_spellings_in_one_batch_make_one_group() {
    let app = App::start().await;
    for action in ["export_rows", "exportRows"] {
        app.agent.report(about(action)).await;
    }
    app.local.pump().await.unwrap();
    assert_eq!(counts(&app).await, [2]);
}

#[tokio::test]
async fn in_a_burst_a_report_waits_for_no_counter_and_no_note() {
    let app = App::start().await;
    let counters = std::sync::Arc::default();
    app.wire.fail("UpdateItem ADD", Fault::Held(counters));
    let shipped = app.with_feedback_key();
    for _ in 0..30 {
        app.wire.take();
        assert_fields!(shipped.post("/v1/feedback", about("save")).await.json, {"recorded": true});
    }
    assert_eq!((app.wire.count("PutItem"), app.wire.count("Query")), (1, 0));
}

#[tokio::test]
async fn the_sweeper_recovers_a_report_whose_record_was_lost() {
    let (app, receiver) = App::with_receiver().await;
    app.agent.report(about("save")).await;
    while app.local.next_news().await.unwrap().is_some() {}
    assert_eq!(app.group("save").await, Value::Null);

    app.wire.fail_times(1, "TransactWriteItems GROUP#", Fault::ReplyLost);
    app.after(60).await;
    assert_eq!(app.group("save").await["count"], 1);
    app.after(600).await;
    assert_eq!(receiver.received().len(), 1);
}

#[tokio::test]
async fn a_group_counts_by_model_harness_and_version() {
    let app = App::start().await;
    for (model, version) in [("Small", "1"), ("large", "2"), ("LARGE ", "2"), ("", "2")] {
        let fields = json!({"related_action": "save", "ai_model": model, "agent_harness": "h", "server_version": version});
        app.agent.post("/v1/feedback", report(fields)).await;
        app.after(1).await;
    }
    assert_fields!(app.group("save").await, {
        "count": 4, "status": "open", "first_at": "2030-03-04T09:00:00Z", "last_at": "2030-03-04T09:00:03Z",
        "by_model": [{"name": "large", "count": 2}, {"name": "Small", "count": 1}],
        "by_harness": [{"name": "h", "count": 4}],
        "by_version": [{"name": "2", "count": 3}, {"name": "1", "count": 1}],
    });
}

#[tokio::test]
async fn groups_rank_by_count_and_recency() {
    let app = App::start().await;
    for (action, count, days_after) in
        [("old and many", 6, 30), ("many", 4, 1), ("one", 1, 0), ("two", 2, 0)]
    {
        join_all((0..count).map(|_| app.agent.report(about(action)))).await;
        app.after(days_after * DAY).await;
    }
    let groups = app.triager().await.groups(json!({})).await;
    assert_eq!(
        Vec::from_iter(groups.iter().map(|it| &it["related_action"])),
        ["many", "two", "one", "old and many"]
    );
}

#[tokio::test]
async fn an_open_group_and_its_latest_reports_outlive_the_retention_and_a_closed_one_does_not() {
    let app = App::start().await;
    for number in 0..8 {
        app.agent.report(report(json!({"related_action": "save", "situation": number}))).await;
        app.after(1).await;
    }
    app.after(400 * DAY).await;
    let (group, triager) = (app.group("save").await, app.triager().await);
    let read =
        triager.call("get_feedback", json!({"group": group["id"], "limit": 20})).await.unwrap();
    assert_eq!(
        Vec::from_iter(read["reports"].as_array().unwrap().iter().map(|it| &it["situation"])),
        ["7", "6", "5", "4", "3"]
    );

    triager
        .call("update_feedback", json!({"group": group["id"], "status": "fixed"}))
        .await
        .unwrap();
    app.after(89 * DAY).await;
    assert_eq!(app.group("save").await["count"], 8);
    app.after(DAY).await;
    assert_eq!(app.group("save").await, Value::Null);
    let left = app
        .local
        .data
        .store
        .reports(group["id"].as_str().unwrap().parse().unwrap(), 20, None)
        .await;
    assert!(left.unwrap().items.is_empty());
}
