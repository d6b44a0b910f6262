use serde_json::json;

use super::{TWO, voters};
use crate::support::{A, App, B, Receiver, about, assert_fields, assert_says};

#[tokio::test]
async fn a_member_of_one_team_sees_and_answers_nothing_of_anothers() {
    let app = App::for_teams(|_| {}).await;
    let ours = app.team(&[A]).await;
    let agent = ours.agent(TWO).await;
    let (asked, closed) = (agent.ask("Our secret?").await, agent.ask("Our old secret?").await);
    agent.cancel(&closed).await;
    agent.report(about("our_tool")).await;
    let receiver = Receiver::start().await;
    let webhook = ours.post("/agents/webhooks", &[("url", &receiver.url)]).await.url.to_string();
    let agents = ours.open("/agents").await;
    let project = app.web(&agents.attributes("#projects a", "href")[0]);
    app.mails().await;
    let group = app.web(&ours.admin.open(&project).await.attributes("h2.written a", "href")[0]);
    let (connection, policy) = (
        &agents.attributes("[name=connection]", "value")[0],
        &agents.attributes("option", "value")[0],
    );
    let (team_id, project_id) =
        (ours.url.rsplit('/').next().unwrap(), project.rsplit('/').next().unwrap());
    let question = app.web(&format!("/inbox/{}", asked["id"].as_str().unwrap()));

    let theirs = app.team_of(app.signed_in(B).await, "Other", &[]).await;
    let stranger = &theirs.admin;
    let tabs = ["", "/policies", "/agents", "/record"].map(|tab| format!("{}{tab}", ours.url));
    let exports = [format!("team={team_id}"), format!("project={project_id}")]
        .map(|it| app.web(&format!("/settings/export?{it}")));
    for url in tabs.iter().chain(&exports).chain([
        &question,
        &webhook,
        &project,
        &group,
        &format!("{project}/setup"),
    ]) {
        assert_eq!(stranger.open(url).await.status, 404, "{url}");
    }
    let fields = [
        ("choice", "0"),
        ("action", "add"),
        ("email", B),
        ("name", "Platform"),
        ("connection", connection),
        ("from", project_id),
    ];
    let team_forms = [
        "members",
        "rotation",
        "policies",
        "policies/remove",
        "agents/keys",
        "agents/revoke",
        "agents/webhooks",
        "record/delete",
    ];
    let project_forms = ["setup", "keys", "keys/revoke", "webhooks", "delete"];
    let forms = (team_forms.map(|form| format!("{}/{form}", ours.url)).into_iter())
        .chain(project_forms.map(|form| format!("{project}/{form}")))
        .chain([
            question,
            group,
            format!("{webhook}/test"),
            format!("{webhook}/remove"),
            app.web("/feedback"),
        ]);
    for url in forms {
        assert_eq!(stranger.post(&url, &fields).await.status, 404, "{url}");
    }
    assert_eq!(
        theirs.post("/agents/keys", &[("name", "Spy"), ("policy", policy)]).await.status,
        422
    );
    theirs.post("/agents/revoke", &fields).await;
    for path in ["/inbox", "/teams", "/settings/export"] {
        let page = stranger.open(&app.web(path)).await;
        assert!(!page.html.contains("secret?") && !page.html.contains("Platform"), "{path}");
    }

    // Nor does a member's own agent reach the team's questions.
    for spy in [theirs.agent(&[]).await, app.agent.clone()] {
        for tool in ["wait_for_answer", "cancel_question"] {
            assert_says(
                spy.call(tool, json!({"id": asked["id"]})).await.unwrap_err(),
                "No question has that `id`",
            );
        }
        assert_eq!(
            spy.get(&format!("/v1/questions/{}", asked["id"].as_str().unwrap())).await.status,
            404
        );
        assert_fields!(spy.list(json!({"scope": "account"})).await, {"questions": []});
    }
    let untouched = agent.look(&asked).await;
    assert!(untouched["status"] == "pending" && voters(&untouched).is_empty());
}

#[tokio::test]
async fn a_plain_member_changes_nothing_but_their_own() {
    let app = App::for_teams(|_| {}).await;
    let crew = app.team(&[A, B]).await;
    crew.agent(&[]).await;
    let (member, agents) = (app.signed_in(A).await, crew.open("/agents").await);
    let connection = &agents.attributes("[name=connection]", "value")[0];
    let fields = [("action", "remove"), ("email", B), ("name", "rule"), ("connection", connection)];
    for form in [
        "members",
        "rotation",
        "policies",
        "policies/remove",
        "agents/revoke",
        "agents/webhooks",
        "record/delete",
    ] {
        assert_eq!(
            member.post(&format!("{}/{form}", crew.url), &fields).await.status,
            403,
            "{form}"
        );
    }
    let project = app.web(&agents.attributes("#projects a", "href")[0]);
    assert_eq!(
        [member.open(&project).await.status, member.open(&format!("{project}/setup")).await.status],
        [200, 403]
    );

    let own = crew.key_by(&member).await;
    member.open(agents.url.as_str()).await.press("Revoke").await;
    assert_eq!(own.get("/v1/connection").await.status, 401);
    member.open(&crew.url).await.press("Yes, remove from the team").await;
    assert_eq!(member.open(&crew.url).await.status, 404);
}
