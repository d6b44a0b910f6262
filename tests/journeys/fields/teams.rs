//! Fields, where several people must approve.

use serde_json::{Value, json};

use super::payment;
use crate::support::{A, Agent, App, B, assert_fields, assert_says};

async fn ask_two(app: &App) -> (Agent, Value) {
    let agent = app.team(&[A, B]).await.agent(&[("approvals", "2")]).await;
    let asked = agent.try_ask(payment()).await.unwrap();
    (agent, asked)
}

#[tokio::test]
async fn a_later_voter_sees_and_approves_the_first_voters_values() {
    let app = App::for_teams(|_| {}).await;
    let (agent, asked) = ask_two(&app).await;
    let opened_early = app.page_of(B, &asked).await;
    app.page_of(A, &asked).await.submit("Pay", &[("field.amount", "40")]).await;
    assert_fields!(agent.look(&asked).await, {"status": "pending", "values": null});

    let again = opened_early.press("Pay").await;
    assert_says(again.alert(), "the votes have changed the values");
    assert_eq!(again.attributes("#field-0", "value"), ["40"]);
    assert_says(again.text(), "The agent proposed: 42.9");
    again.press("Pay").await;
    let closed = agent.look(&asked).await;
    assert_fields!(closed, {"status": "answered", "edited": ["amount"]});
    assert_eq!([&closed["values"]["amount"], &closed["answers"][1]["changes"]["amount"]], [40, 40]);
}

#[tokio::test]
async fn other_values_are_no_agreement() {
    for amount in ["41", "42.9"] {
        let app = App::for_teams(|_| {}).await;
        let (agent, asked) = ask_two(&app).await;
        app.page_of(A, &asked).await.submit("Pay", &[("field.amount", "40")]).await;
        app.page_of(B, &asked).await.submit("Pay", &[("field.amount", amount)]).await;
        let closed = agent.look(&asked).await;
        assert_fields!(closed, {"status": "cancelled", "values": null});
        assert_says(&closed["reason"], "chose other values");
        assert_eq!(closed["answers"][0]["changes"], json!({"amount": 40}));
    }
}

#[tokio::test]
async fn a_removed_voters_values_go_with_their_vote() {
    let app = App::for_teams(|_| {}).await;
    let team = app.team(&[A, B]).await;
    let asked = team.agent(&[("approvals", "2")]).await.try_ask(payment()).await.unwrap();
    app.page_of(A, &asked).await.submit("Pay", &[("field.amount", "4000")]).await;
    let opened_before = app.page_of(B, &asked).await;
    team.member("remove", A).await;
    let again = opened_before.press("Pay").await;
    assert_eq!((again.status, again.attributes("#field-0", "value")), (422, vec!["42.9".into()]));
}

#[tokio::test]
async fn a_form_that_comes_back_is_still_known_to_be_from_before_the_first_vote() {
    let app = App::for_teams(|_| {}).await;
    let (agent, asked) = ask_two(&app).await;
    let opened_early = app.page_of(B, &asked).await;
    app.page_of(A, &asked).await.submit("Pay", &[("field.amount", "40")]).await;
    let again = opened_early.submit("Something else", &[("comment", "")]).await;
    assert!(!again.text().contains("approved these values"));
    assert_says(again.press("Pay").await.alert(), "the votes have changed the values");
    assert_fields!(agent.look(&asked).await, {"status": "pending"});
}
