//! The reminder before a long question expires.

use serde_json::{Value, json};

use crate::support::{
    A, Agent, App, B, C, OWNER, OWNER_CHAT, PHONE, Page, Slack, Telegram, assert_fields,
    assert_says,
};

const HOUR: i64 = 3600;
const ON: (&str, &str) = ("reminders", "on");

/// At 09:00, for eight hours. Its reminder is due at 15:00.
async fn ask(agent: &Agent) -> Value {
    let long = json!({"question": "Pay?", "options": ["Pay", "Wait"], "expires_in_minutes": 480});
    agent.try_ask(long).await.unwrap()
}

async fn turn_on(app: &App, email: &str) -> Page {
    let channels = app.signed_in(email).await.open(&app.web("/settings/channels")).await;
    channels.submit("Save", &[ON]).await
}

/// Who has been mailed one, sorted.
async fn reminded(app: &App) -> Vec<String> {
    let mails = app.mails().await.into_iter().filter(|it| it.subject.starts_with("Reminder"));
    let mut people = Vec::from_iter(mails.map(|mail| mail.to));
    people.sort();
    people
}

#[tokio::test]
async fn it_comes_once_on_each_channel_and_can_be_answered() {
    let (app, telegram, channels) = App::with_every_channel().await;
    let asked = ask(&app.agent).await;
    app.after(600).await;
    let (original, channels) = (telegram.last(), channels.submit("Save", &[ON]).await);
    assert_eq!(channels.attributes("[name=reminders][checked]", "value"), ["on"]);
    app.after(6 * HOUR - 601).await;
    assert_eq!(reminded(&app).await.len(), 0);

    app.pass(1);
    tokio::join!(app.local.sweep(), app.local.sweep());
    app.after(0).await;
    let opening = "Reminder, 2\u{a0}h 00\u{a0}min left: ";
    assert_eq!(app.last_mail().await.subject, format!("{opening}Pay?"));
    assert!(telegram.last()["text"].as_str().unwrap().starts_with(opening));
    assert!(app.last_text().await.starts_with("Reminder, 2 h 00 min left: "));
    app.wire.take();
    app.after(HOUR).await;
    assert_eq!(app.wire.count("* QUESTION#"), 0, "it is next due at its deadline");
    assert_eq!(reminded(&app).await, [OWNER]);
    assert_says(channels.follow("Inbox").await.text(), "SMS, as a reminder: sent on");

    app.text_from(PHONE, &format!("{}1", app.reply_code().await)).await;
    assert_fields!(app.agent.look(&asked).await, {"choice": "Pay", "answered_via": "sms"});
    app.poll().await;
    let both = telegram
        .messages()
        .into_iter()
        .filter(|it| it["message_id"].as_i64() >= original["message_id"].as_i64());
    assert_eq!(Vec::from_iter(both.map(|it| Telegram::buttons(&it).len())), [0, 0]);
}

#[tokio::test]
async fn there_is_none_unasked_nor_for_a_short_or_closed_question_and_expiry_stays_on_time() {
    let app = App::start().await;
    let unwanted = ask(&app.agent).await;
    app.after(6 * HOUR).await;
    app.after(2 * HOUR).await;
    let id = unwanted["id"].as_str().unwrap().parse().unwrap();
    let stored = app.local.data.store.stored_question(id).await.unwrap().unwrap();
    assert_eq!(stored.status().name(), "expired");

    turn_on(&app, OWNER).await;
    app.agent.ask("For an hour?").await;
    app.after(HOUR - 60).await;
    let long = ask(&app.agent).await;
    app.mails().await;
    app.pass(6 * HOUR);
    app.local.sweep().await;
    app.agent.cancel(&long).await;
    assert_eq!(reminded(&app).await.len(), 0);
}

#[tokio::test]
async fn it_keeps_quiet_hours_and_follows_the_settings_while_it_waits() {
    for (change, texts) in [(("sms", "on"), 1), (("reminders", ""), 0), (("sms", ""), 0)] {
        let (app, telegram, channels) = App::with_every_channel().await;
        let channels =
            channels.submit("Save", &[ON, ("quiet_from", "14:00"), ("quiet_to", "16:00")]).await;
        ask(&app.agent).await;
        app.after(600).await;
        let before = app.texts().await.len();
        app.after(6 * HOUR - 600).await;
        assert_says(&telegram.last()["text"], "Reminder");
        assert_eq!(telegram.last()["silent"], true);
        channels.submit("Save", &[change]).await;
        assert_eq!(app.texts().await.len(), before);
        app.after(HOUR).await;
        assert_eq!(app.texts().await.len(), before + texts, "{change:?}");
    }
}

#[tokio::test]
async fn a_removed_chat_gets_none_and_a_protected_mailbox_gets_no_link() {
    let (app, telegram, channels) = App::with_every_channel().await;
    let channels = channels.submit("Save", &[ON]).await;
    ask(&app.agent).await;
    app.after(600).await;
    channels.press_in("#telegram", "Remove").await.press("Turn it on").await;
    let before = telegram.messages().len();
    app.after(6 * HOUR).await;
    assert_eq!(telegram.messages().len(), before);
    let mail = app.last_mail().await;
    assert!(mail.subject.starts_with("Reminder") && !mail.text.contains("/a/"), "{}", mail.text);
}

#[tokio::test]
async fn replies_to_the_question_and_to_its_reminder_make_one_comment() {
    let (app, telegram) = App::with_telegram().await;
    turn_on(&app, OWNER).await;
    let asked = ask(&app.agent).await;
    app.poll().await;
    let original = telegram.last();
    telegram.write(OWNER_CHAT, "Only half", Some(&original));
    app.poll().await;
    app.after(6 * HOUR).await;
    let reminder = telegram.last();
    telegram.write(OWNER_CHAT, "by card", Some(&reminder));
    telegram.write(OWNER_CHAT, "today", Some(&original));
    telegram.tap(OWNER_CHAT, &reminder, "Pay");
    app.poll().await;
    assert_fields!(app.agent.look(&asked).await, {"comment": "Only half\nby card\ntoday"});
}

#[tokio::test]
async fn of_a_team_only_those_who_want_it_and_are_still_awaited_get_one() {
    let (app, slack) = App::with_slack().await;
    let (late, unwilling) = ("late@example.com", "unwilling@example.com");
    let crew = app.team(&[A, B, C, late, unwilling]).await;
    for member in [A, B, C, late] {
        turn_on(&app, member).await;
    }
    let first = format!("{A}, {B}, {C}, {unwilling}");
    let agent = crew
        .agent(&[("approvals", "2"), ("ask0", &first), ("ask1", late), ("minutes1", "355")])
        .await;
    let asked = ask(&agent).await;
    app.page_of(A, &asked).await.press("Pay").await;
    crew.member("remove", B).await;
    app.after(355 * 60).await;
    app.after(5 * 60).await;
    assert_eq!(reminded(&app).await, [C]);

    let posts = slack.calls("chat.postMessage");
    let reminder = posts.iter().find(|it| it.to_string().contains("Reminder")).unwrap();
    app.via_slack(&slack, &Slack::press(C, reminder, "Pay")).await;
    assert_fields!(agent.look(&asked).await, {"choice": "Pay", "answered_by": C});
}

#[tokio::test]
async fn a_team_too_large_for_one_transaction_is_reminded_once_each() {
    let app = App::for_teams(|_| {}).await;
    let members = Vec::from_iter((10..30).map(|n| format!("member{n}@example.com")));
    let crew = app.team(&Vec::from_iter(members.iter().map(String::as_str))).await;
    let store = &app.local.data.store;
    for member in &members {
        let mut person = store.person_by_email(&member.parse().unwrap()).await.unwrap().unwrap();
        person.settings.reminders = true;
        store.save_settings(person.id, &person.settings).await.unwrap();
    }
    ask(&crew.agent(&[]).await).await;
    app.after(6 * HOUR).await;
    app.after(60).await;
    assert_eq!(reminded(&app).await, members);
}
