//! "And do not ask again."

use serde_json::{Value, json};

use crate::support::{A, Agent, App, B, Browser, OWNER, Page, assert_fields, assert_says, serial};

const SCOPE: &str = "github: create_issue";

async fn ask_with(agent: &Agent, mut body: Value) -> Value {
    (body["question"], body["wait_seconds"]) =
        (format!("Open issue {}?", serial()).into(), 0.into());
    agent.post("/v1/questions", body).await.json
}

async fn ask(agent: &Agent) -> Value {
    ask_with(agent, json!({"scope": SCOPE})).await
}

/// Gives the page that they pressed on.
async fn grant(app: &App, agent: &Agent, person: &str, minutes: &str) -> Page {
    let page = app.page_of(person, &ask(agent).await).await;
    assert_eq!(page.texts("#scope"), [SCOPE]);
    assert_says(
        page.double_click("Yes", &[("standing", minutes)]).await.text(),
        "a standing approval until",
    );
    page
}

async fn settings(app: &App, browser: &Browser) -> Page {
    browser.open(&app.web("/settings")).await
}

#[tokio::test]
async fn it_closes_questions_at_once_until_its_time_is_up() {
    for minutes in [60, 1_440, 10_080] {
        let app = App::start().await;
        grant(&app, &app.agent, OWNER, &minutes.to_string()).await;
        app.pass(minutes * 60 - 1);
        let closed = ask(&app.agent).await;
        assert_fields!(closed, {"status": "answered", "choice": "Yes", "answered_by": OWNER, "answered_via": "standing"});
        assert_eq!((app.mails().await.len(), app.agent.look(&closed).await), (1, closed));
        app.pass(1);
        assert_fields!(ask(&app.agent).await, {"status": "pending"});
    }
}

#[tokio::test]
async fn it_covers_no_other_scope_connection_or_kind_of_question() {
    let app = App::start().await;
    grant(&app, &app.agent, OWNER, "60").await;
    for body in [
        json!({}),
        json!({"scope": "github: create_issues"}),
        json!({"scope": "GitHub: create_issue"}),
        json!({"scope": SCOPE, "options": ["Delete it all", "Wait"]}),
        json!({"scope": SCOPE, "fields": [{"name": "title"}]}),
        json!({"scope": "another", "standing": 60}),
    ] {
        assert_ne!(ask_with(&app.agent, body).await["status"], "answered");
    }
    assert_fields!(ask(&app.connect(OWNER).await).await, {"status": "pending"});
    let over_mcp = app.agent.try_ask(json!({"question": "Open it?", "scope": SCOPE})).await;
    assert_says(over_mcp.unwrap_err(), "`scope` is not an argument");
    assert_fields!(ask_with(&app.agent, json!({"scope": "x".repeat(201)})).await, {"field": "scope"});
}

#[tokio::test]
async fn only_a_plain_yes_for_an_offered_time_grants_one() {
    let app = App::start().await;
    for (button, minutes, comment, status) in [
        ("No", "60", "", "answered"),
        ("Yes", "60", "Only this once", "answered"),
        ("Yes", "", "", "answered"),
        ("Dismiss", "60", "", "cancelled"),
        ("Yes", "525600", "", "pending"),
    ] {
        let asked = ask(&app.agent).await;
        assert_fields!(asked, {"status": "pending"});
        let page = app.page_of(OWNER, &asked).await;
        assert_eq!(
            page.submit(button, &[("standing", minutes), ("comment", comment)]).await.shows(),
            status
        );
    }
    assert_eq!(settings(&app, &app.owner().await).await.texts("#standing").len(), 0);
    assert_eq!(app.ask_and_open().await.1.texts("#standing").len(), 0);
}

#[tokio::test]
async fn the_person_sees_what_it_let_through_and_ends_it_for_good() {
    let app = App::start().await;
    let granted_on = grant(&app, &app.agent, OWNER, "60").await;
    let mut latest = Value::Null;
    for _ in 0..4 {
        app.pass(1);
        latest = ask(&app.agent).await;
    }
    let inbox = app.owner().await.open(&app.web("/inbox")).await;
    assert_eq!(inbox.text().matches("by a standing approval").count(), 4);
    let list = inbox.follow("Standing approvals in force: 1").await;
    assert_says(list.texts("#standing").concat(), "Let through so far: 4");
    assert_eq!(list.texts(".uses a")[0], latest["question"]);
    assert_eq!(list.follow("All that it has let through").await.texts(".uses a").len(), 4);

    assert_says(list.double_click("End", &[]).await.text(), "The standing approval has ended");
    granted_on.submit("Yes", &[("standing", "60")]).await;
    assert_fields!(ask(&app.agent).await, {"status": "pending"});
}

#[tokio::test]
async fn a_use_that_was_in_flight_does_not_outlast_its_end() {
    let app = App::start().await;
    grant(&app, &app.agent, OWNER, "60").await;
    let list = settings(&app, &app.owner().await).await;
    let (asked, _) = app.wire.overtake("* standing_use", ask(&app.agent), list.press("End")).await;
    assert_fields!(asked, {"status": "pending"});
}

#[tokio::test]
async fn another_account_can_neither_see_nor_end_it() {
    let app = App::for_teams(|_| {}).await;
    grant(&app, &app.agent, OWNER, "60").await;
    let end =
        settings(&app, &app.owner().await).await.attributes("#standing form", "action").concat();
    let other = app.signed_in(A).await;
    assert_eq!(other.open(&app.web(end.trim_end_matches("/end"))).await.status, 404);
    other.post(&app.web(&end), &[]).await;
    assert_fields!(ask(&app.agent).await, {"answered_via": "standing"});
}

#[tokio::test]
async fn mailbox_protection_ends_one_that_a_mail_granted() {
    let (app, _telegram, channels) = App::with_every_channel().await;
    grant(&app, &app.agent, OWNER, "60").await;
    app.pass(1);
    channels.press("Turn it on").await;
    assert_fields!(ask(&app.agent).await, {"status": "pending"});
}

#[tokio::test]
async fn a_teams_lasts_while_its_granter_could_approve_alone() {
    let app = App::for_teams(|_| {}).await;
    let team = app.team(&[A, B]).await;
    let agent = team.agent(&[]).await;
    grant(&app, &agent, A, "60").await;
    assert_fields!(ask(&agent).await, {"answered_via": "standing", "answered_by": A, "answers": []});
    assert_says(
        settings(&app, &team.admin).await.texts("#standing").concat(),
        "Deployer · Platform",
    );
    assert_eq!(
        team.export().await["questions"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["asked"] == json!([]))
            .count(),
        1
    );

    team.policy(&[("approvals", "2")]).await;
    let page = app.page_of(B, &ask(&agent).await).await;
    assert_eq!((page.shows(), page.texts("#standing").len()), ("pending".into(), 0));
    team.policy(&[]).await;
    team.member("remove", A).await;
    team.member("add", A).await;
    assert_fields!(ask(&agent).await, {"status": "pending"});
    assert_eq!(settings(&app, &team.admin).await.texts("#standing").len(), 0);
}
