//! A passkey for each decision.

use serde_json::{Value, json};

use crate::support::{
    A, App, Authenticator, BOT_TOKEN, Browser, OWNER, OWNER_CHAT, PHONE, Page, Telegram,
    assert_fields, assert_says,
};

async fn turn_on(app: &App, owner: &Browser) -> Authenticator {
    let passkey = app.add_passkey(owner, "Phone").await;
    assert_says(app.passkeys_page(owner).await.press("Turn it on").await.text(), "It is on.");
    passkey
}

async fn ask(app: &App, question: &str) -> (Value, Page) {
    let fields = json!([{"name": "amount", "type": "number", "value": 10}]);
    let asked = json!({"question": question, "options": ["Pay", "Wait"], "fields": fields});
    let asked = app.agent.try_ask(asked).await.unwrap();
    let page = app.page_of(OWNER, &asked).await;
    (asked, page)
}

const TYPED: [(&str, &str); 2] = [("field.amount", "12"), ("comment", "By card")];

#[tokio::test]
async fn the_signature_covers_the_question_the_choice_the_values_and_the_comment() {
    let app = App::for_passkeys().await;
    let passkey = turn_on(&app, &app.owner().await).await;
    let ((asked, page), (other, other_page)) =
        (ask(&app, "Pay?").await, ask(&app, "Pay too?").await);
    assert!(page.texts("script").is_empty());
    assert_says(app.last_mail().await.text, "can only refuse for you");
    let signing = page.submit("Pay", &TYPED).await;
    assert_eq!(signing.texts(".well"), ["Pay", "12", "By card"]);

    let (credential, ceremony) =
        (passkey.assertion(&signing), signing.attributes("[name=ceremony]", "value").concat());
    let signed = [("credential", &*credential), ("ceremony", &ceremony)];
    for swapped in [("choice", "1"), ("field.amount", "1200"), ("comment", ""), ("choice", "other")]
    {
        let refused = signing.submit("Use my passkey", &[signed[0], swapped]).await;
        assert_says(refused.alert(), "not accepted");
    }
    let elsewhere = other_page.submit("Pay", &TYPED).await.submit("Use my passkey", &signed).await;
    assert_says(elsewhere.alert(), "not accepted");
    for question in [&asked, &other] {
        assert_fields!(app.agent.look(question).await, {"status": "pending"});
    }

    let back = signing.press("Change my answer").await;
    assert_eq!(
        (back.attributes("[name='field.amount']", "value"), back.texts("#comment")),
        (vec!["12".into()], vec!["By card".into()])
    );
    assert_says(
        signing.double_click("Use my passkey", &signed).await.text(),
        "Confirmed with a passkey.",
    );
    assert_fields!(app.agent.look(&asked).await, {
        "choice": "Pay", "values": {"amount": 12}, "comment": "By card", "answered_via": "email", "passkey": true,
    });
}

#[tokio::test]
async fn a_late_foreign_or_removed_passkey_leaves_the_question_open_and_the_answer_typed() {
    let app = App::for_passkeys().await;
    let owner = app.owner().await;
    let (removed, kept) = (turn_on(&app, &owner).await, app.add_passkey(&owner, "Laptop").await);
    let foreign = app.add_passkey(&app.signed_in(A).await, "Phone").await;
    let (asked, page) = ask(&app, "Pay?").await;
    let signing = page.submit("Pay", &TYPED).await;

    let remove =
        app.web(&app.passkeys_page(&owner).await.attributes("[formaction]", "formaction")[0]);
    let in_flight = app.wire.overtake(
        "TransactWriteItems CEREMONY",
        removed.sign(&signing),
        owner.post(&remove, &[]),
    );
    let mut refusals = vec![in_flight.await.0, foreign.sign(&signing).await];
    app.pass(600);
    refusals.push(kept.sign(&signing).await);
    for refused in &refusals {
        assert_says(refused.alert(), "not accepted");
        assert_eq!(refused.texts(".well"), ["Pay", "12", "By card"]);
    }
    assert_fields!(app.agent.look(&asked).await, {"status": "pending"});
    kept.sign(&refusals[2]).await;
    assert_fields!(app.agent.look(&asked).await, {"choice": "Pay"});
}

#[tokio::test]
async fn a_refusal_needs_none_and_an_instruction_does() {
    let app = App::for_passkeys().await;
    turn_on(&app, &app.owner().await).await;
    for (button, comment, status) in [
        ("No", "", "answered"),
        ("No", "Pay it all", "cancelled"),
        ("Dismiss", "Not now", "cancelled"),
        ("Something else", "Pay it all", "pending"),
    ] {
        let asked =
            app.agent.try_ask(json!({"question": format!("{button} {status}?")})).await.unwrap();
        app.page_of(OWNER, &asked).await.submit(button, &[("comment", comment)]).await;
        assert_fields!(app.agent.look(&asked).await, {"status": status, "comment": null, "passkey": null});
    }
}

#[tokio::test]
async fn other_channels_bring_only_the_link_and_earlier_buttons_and_approvals_do_nothing() {
    let telegram = Telegram::start().await;
    let app = App::with_phone(|options| {
        (options.bot, options.names_localhost) = (telegram.bot(BOT_TOKEN), true)
    })
    .await;
    app.open_pairing_link(&telegram, OWNER_CHAT, app.local.pairing_url.as_ref().unwrap()).await;
    let scoped = async |question| {
        let body = json!({"question": question, "scope": "push", "wait_seconds": 0});
        app.agent.post("/v1/questions", body).await.json
    };
    app.page_of(OWNER, &scoped("Push?").await).await.submit("Yes", &[("standing", "60")]).await;
    let earlier = app.agent.ask("Asked before?").await;
    let (code, message) = (app.reply_code().await, telegram.last());
    turn_on(&app, &app.owner().await).await;

    telegram.tap(OWNER_CHAT, &message, "Pay");
    app.poll().await;
    assert_says(telegram.last_toast(), "needs your passkey");
    app.text_from(PHONE, &format!("{code}1")).await;
    assert_says(app.last_text().await, "needs your passkey");
    assert_fields!(app.agent.look(&earlier).await, {"status": "pending"});

    let later = scoped("Push again?").await;
    assert_fields!(later, {"status": "pending"});
    assert!(app.page_of(OWNER, &later).await.texts("#standing").is_empty());
    assert!(Telegram::buttons(&telegram.last()).is_empty());
    assert_says(&telegram.last()["text"], "It needs your passkey: http://localhost");
    assert!(!app.last_text().await.contains("Yes"));
}

#[tokio::test]
async fn a_policy_needs_each_voters_passkey_and_a_mailbox_cannot_drop_it() {
    let app = App::for_passkeys().await;
    let crew = app.team(&[A]).await;
    let agent = crew.agent(&[("approvals", "2"), ("require_passkey", "yes")]).await;
    let first = app.add_passkey(&crew.admin, "Phone").await;
    assert_says(crew.open("/policies").await.text(), "could add one: first@example.com.");
    let asked = agent.ask("Deploy?").await;
    assert_says(app.page_of(A, &asked).await.press("Pay").await.text(), "You have no passkey yet.");

    let signing = app.page_of(OWNER, &asked).await.press("Pay").await;
    assert_says(first.sign(&signing).await.text(), "with a passkey");
    let second = app.add_passkey(&app.signed_in(A).await, "Phone").await;
    let signing = app.page_of(A, &asked).await.press("Pay").await;
    assert_says(first.sign(&signing).await.alert(), "not accepted");
    assert_fields!(agent.look(&asked).await, {"status": "pending"});
    second.sign(&signing).await;
    assert_fields!(agent.look(&asked).await, {"choice": "Pay", "passkey": true});
    let answers = crew.export().await["questions"][0]["answers"].take();
    assert_eq!([&answers[0]["passkey"], &answers[1]["passkey"]], [true, true]);

    let lax = [("name", "rule"), ("approvals", "1"), ("ask0", "everyone")];
    let by_mail = app.owner().await.post(&format!("{}/policies", crew.url), &lax).await;
    assert_says(by_mail.text(), "Confirm that it is you");
    let record = app.owner().await.open(&format!("{}/record", crew.url)).await;
    assert_eq!(record.submit("Delete for good", &[("name", "Platform")]).await.status, 403);
    assert_says(
        crew.open("/policies").await.texts(".policy").concat(),
        "Approving needs a passkey",
    );
}

#[tokio::test]
async fn slack_brings_only_the_link() {
    let (app, slack) = App::with_slack().await;
    let agent = app.team(&[]).await.agent(&[("require_passkey", "yes")]).await;
    agent.ask("Deploy?").await;
    app.local.pump().await.unwrap();
    let message = slack.calls("chat.postMessage").pop().unwrap();
    assert!(crate::support::Slack::buttons(&message).is_empty());
    assert_says(message, "needs your passkey");
}
