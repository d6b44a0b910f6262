//! How well reports are grouped by problem. A model wrote and labelled both files. The rules were
//! tuned on `tuning.jsonl` and others like it: never tune them on `held_out.jsonl`.
//!
//! With `--nocapture`, it prints the figures of `docs/feedback.md`.

use std::collections::HashMap;

use askback_core::cursor::Cursor;
use askback_core::feedback::Project;
use askback_core::id::ReportId;
use askback_core::text::Text;
use serde_json::{Value, json};

use crate::support::App;

struct Sorted {
    problem: Value,
    group: Value,
    /// The group that it would have if its action alone decided.
    action: Value,
}

/// Of the pairs that share a group, the part that share a problem. Then the other way round.
fn precision_and_recall(reports: &[Sorted], group: fn(&Sorted) -> &Value) -> [f64; 2] {
    let pairs = |key: &dyn Fn(&Sorted) -> Value| {
        let mut sizes = HashMap::<Value, f64>::new();
        reports.iter().for_each(|report| *sizes.entry(key(report)).or_default() += 1.0);
        sizes.values().map(|size| size * (size - 1.0) / 2.0).sum::<f64>()
    };
    let right = pairs(&|it| json!([group(it), it.problem]));
    [right / pairs(&|it| group(it).clone()), right / pairs(&|it| it.problem.clone())]
}

async fn measure(name: &str, lines: &str) -> [f64; 2] {
    let app = App::start().await;
    let store = &app.local.data.store;
    let owner = store.person_by_email(&app.local.stack.owner).await.unwrap().unwrap();
    let project = Project::first(owner.account).id;
    let mut sent = HashMap::new();
    for line in lines.lines() {
        let report: Value = serde_json::from_str(line).unwrap();
        let action = report["related_action"].as_str().and_then(|it| Text::line(it, 200).ok());
        let action = json!(store.group_for(project, action.as_ref()).await.unwrap());
        let receipt = app.agent.report(report.clone()).await;
        sent.insert(receipt["id"].clone(), (report["problem"].clone(), action));
        app.local.pump().await.unwrap();
    }

    let filed = store
        .reports_after(project, 500, Cursor { order: 0, id: ReportId::from_bytes([0; 16]) })
        .await
        .unwrap()
        .items;
    let reports = Vec::from_iter(filed.iter().map(|report| {
        let (problem, action) = sent.remove(&json!(report.id)).unwrap();
        Sorted { problem, action, group: json!(report.group) }
    }));
    assert!(sent.is_empty());
    let figures = precision_and_recall(&reports, |it| &it.group);
    let by_action = precision_and_recall(&reports, |it| &it.action);
    println!("{name}, {} reports: {figures:.2?}; by action: {by_action:.2?}", reports.len());
    figures
}

#[tokio::test]
async fn grouping_is_as_good_as_the_docs_say() {
    let [precision, recall] = measure("tuning", include_str!("tuning.jsonl")).await;
    assert!(precision >= 0.85 && recall >= 0.58, "{precision} {recall}");
    let [precision, recall] = measure("held out", include_str!("held_out.jsonl")).await;
    assert!(precision >= 0.74 && recall >= 0.44, "{precision} {recall}");
}
