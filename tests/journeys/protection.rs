//! Mailbox protection, against an agent that reads the person's mail.

use serde_json::json;

use crate::support::{App, Browser, Fault, OAuthClient, OWNER_CHAT, assert_fields, assert_says};

const OWNER: &str = "owner@example.com";

#[tokio::test]
async fn with_every_mail_ever_sent_and_a_key_an_agent_can_neither_answer_nor_sign_in() {
    let (app, telegram, channels) = App::with_every_channel().await;
    // Beforehand, the agent signs in, keeps a code in hand, and starts to pair a Telegram of its own.
    let earlier = app.agent.ask("Asked before?").await;
    let signed_in = app.owner().await;
    let pairing = signed_in
        .post(&app.web("/settings/telegram"), &[])
        .await
        .attributes("#pairing", "href")
        .concat();
    let code_in_hand = app.request_code(&Browser::new(), OWNER).await;

    assert_says(channels.press("Turn it on").await.text(), "Mailbox protection is on");
    let later = app.agent.ask("Asked after?").await;
    assert_eq!(app.last_mail().await.subject, "Asked after?");
    let mails = app.mails().await.len();
    let fresh = app.request_code(&Browser::new(), OWNER).await;
    assert_eq!(app.mails().await.len(), mails, "a code went by mail");

    assert_eq!(signed_in.open(&app.web("/inbox")).await.url.path(), "/sign-in");
    app.open_pairing_link(&telegram, 42, &pairing).await;
    assert_says(&telegram.last()["text"], "used or has expired");
    let agent = Browser::new();
    for mail in app.mails().await {
        let in_the_text =
            mail.text.split_whitespace().filter(|word| word.starts_with("http")).map(String::from);
        for link in mail.links().into_iter().chain(in_the_text) {
            let press =
                agent.http.post(&link).bearer_auth(&app.agent.token).form(&[("choice", "0")]);
            for page in [agent.open(&link).await, agent.load(press).await] {
                assert!(matches!(page.status, 404 | 405) || page.asks_to_sign_in(), "{link}");
            }
        }
        for page in [&code_in_hand, &fresh].into_iter().filter(|_| !mail.code().is_empty()) {
            assert_eq!(page.submit("Sign in", &[("code", &mail.code())]).await.status, 422);
        }
    }
    for question in [&earlier, &later] {
        assert_fields!(app.agent.look(question).await, {"status": "pending"});
    }

    let message = telegram
        .messages()
        .into_iter()
        .find(|it| it["text"].to_string().contains("Asked after?"))
        .unwrap();
    telegram.tap(OWNER_CHAT, &message, "Wait");
    app.poll().await;
    assert_fields!(app.agent.look(&later).await, {"choice": "Wait"});
}

#[tokio::test]
async fn the_code_goes_to_telegram_then_by_sms_and_never_by_mail() {
    let (app, telegram, channels) = App::with_every_channel().await;
    channels.press("Turn it on").await;
    let asked = app.agent.ask("Pay?").await;
    let announcement = app.last_mail().await;

    let page = announcement.open("Read it and answer in the inbox").await.send_code_to(OWNER).await;
    let code = telegram.last()["text"].as_str().unwrap()[..8].to_owned();
    page.submit("Sign in", &[("code", &code)]).await.press("Pay").await;
    assert!(!crate::support::logs::all().contains(&code));
    assert_fields!(app.agent.look(&asked).await, {"answered_via": "web"});

    telegram.refuse(usize::MAX, "sendMessage", 403, "Forbidden: bot was blocked by the user");
    let page = app.request_code(&Browser::new(), OWNER).await;
    assert_eq!(
        page.submit("Sign in", &[("code", &app.last_text().await[..8])]).await.url.path(),
        "/inbox"
    );

    app.wire.fail("Publish", Fault::DOWN);
    assert_says(app.request_code(&Browser::new(), OWNER).await.alert(), "could not be sent");
    assert_eq!(app.last_mail().await.subject, "Pay?");
}

#[tokio::test]
async fn it_needs_a_phone_and_keeps_the_last_one() {
    let app = App::start().await;
    let owner = app.owner().await;
    let refused = owner.post(&app.web("/settings/protection"), &[("protection", "on")]).await;
    assert_says(refused.alert(), "It needs a phone");

    let protected =
        app.verify_phone(&refused, crate::support::PHONE).await.press("Turn it on").await;
    assert_says(protected.press("Remove").await.alert(), "Nothing was removed");
    protected.press("Turn it off").await;
    app.agent.try_ask(json!({"question": "Pay?"})).await.unwrap();
    assert_eq!(app.last_mail().await.open("Yes").await.shows(), "pending");
}

#[tokio::test]
async fn it_is_offered_from_the_first_sign_in_until_the_person_decides() {
    let app = App::start().await;
    let (owner, why) =
        (app.owner().await, "An agent that reads your mail could answer its own questions");
    assert_says(OAuthClient::register(&app).await.authorize(&owner, &[]).await.text(), why);
    let inbox = owner.open(&app.web("/inbox")).await;
    assert_says(inbox.text(), why);
    assert!(!inbox.press("No thanks").await.text().contains(why));
}

#[tokio::test]
async fn it_trusts_only_the_phones_that_the_person_was_shown() {
    let (app, _telegram, shown) = App::with_every_channel().await;
    let agents = app.owner().await.open(&app.web("/settings/channels")).await;
    app.verify_phone(&agents.press_in("#sms", "Remove").await, "+33639980002").await;

    let again = shown.press("Turn it on").await;
    assert_says(again.alert(), "a phone changed");
    assert_eq!(again.texts("#protection li"), ["Telegram @tester", "SMS +33639980002"]);
}
