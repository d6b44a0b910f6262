//! Whom a team's notice tells.

use serde_json::json;

use super::{DAY, done};
use crate::support::{A, App, B, C, OWNER, Slack, assert_fields, assert_says};

const NEWS: &str = "The backup is done.";

#[tokio::test]
async fn the_first_step_and_the_policys_channel_are_told_and_nobody_later() {
    let (app, slack) = App::with_slack().await;
    let (crew, first) = (app.team(&[A, B, C]).await, format!("{OWNER}, {A}"));
    let steps = [("ask0", &*first), ("ask1", B), ("minutes1", "10")];
    let rules =
        [("approvals", "2"), ("exclude_requester", "yes"), ("slack_channel", "C0123456789")];
    let told = crew.agent(&[steps, rules].concat()).await.notify(done()).await;
    for seconds in [600, DAY, DAY, 60] {
        app.after(seconds).await;
    }
    assert_eq!(app.asked(NEWS).await, [A, OWNER]);
    assert_eq!(slack.calls("chat.postMessage").len(), 3);
    assert_says(slack.message_in("C0123456789"), "lets the team Platform know");
    assert_eq!(Slack::buttons(&slack.message_in("C0123456789")).len(), 0);
    app.wire.take();
    app.after(60).await;
    assert_eq!(app.wire.count("* QUESTION#"), 0, "nothing is left to do");

    let url = app.web(&format!("/notices/{}", told["id"].as_str().unwrap()));
    let page = app.signed_in(C).await.open(&url).await;
    assert_says(page.text(), "Sent to owner@example.com, first@example.com.");
    crew.member("remove", C).await;
    assert_eq!(page.reload().await.status, 404);

    let exported = &crew.export().await["notices"][0];
    assert_fields!(exported, {"id": told["id"], "message": NEWS, "team": "Platform", "policy": "rule"});
    assert_fields!(exported["deliveries"][0], {"to": OWNER, "channel": "email", "state": "sent"});
}

#[tokio::test]
async fn the_next_step_is_told_if_the_first_cannot_be_reached() {
    let app = App::for_teams(|_| {}).await;
    let agent =
        app.team(&[A, B]).await.agent(&[("ask0", A), ("ask1", B), ("minutes1", "10")]).await;
    let told = agent.notify(done()).await;
    assert_eq!(app.asked(NEWS).await, [A]);
    let id: askback_core::id::NoticeId = told["id"].as_str().unwrap().parse().unwrap();
    app.local.data.store.fail_mail(id.into(), 0, "the mail bounced").await.unwrap();
    assert_eq!(app.asked(NEWS).await, [A, B]);
}

#[tokio::test]
async fn a_member_who_was_removed_meanwhile_is_not_told() {
    let app = App::for_teams(|_| {}).await;
    let crew = app.team(&[A]).await;
    let channels = app.signed_in(A).await.open(&app.web("/settings/channels")).await;
    channels.submit("Save", &[("email_minutes", "5")]).await;
    crew.agent(&[]).await.notify(json!({"message": NEWS})).await;
    app.after(1).await;
    crew.member("remove", A).await;
    app.after(300).await;
    assert_eq!(app.asked(NEWS).await, [OWNER]);
}
