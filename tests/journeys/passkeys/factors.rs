//! A factor is needed to change factors, each change is announced, and nobody is locked out in silence.

use askback_core::limits::Limits;
use askback_core::text::Text;
use serde_json::json;

use crate::support::{
    App, Authenticator, BOT_TOKEN, Browser, OWNER, OWNER_CHAT, PHONE, Telegram, assert_says,
};

async fn with_every_channel() -> (App, Telegram) {
    let telegram = Telegram::start().await;
    let app =
        App::with_phone(|it| (it.bot, it.names_localhost) = (telegram.bot(BOT_TOKEN), true)).await;
    app.open_pairing_link(&telegram, OWNER_CHAT, app.local.pairing_url.as_ref().unwrap()).await;
    (app, telegram)
}

async fn announcements(app: &App) -> Vec<String> {
    let subjects = app.mails().await.into_iter().map(|mail| mail.subject);
    subjects
        .filter_map(|it| Some(it.strip_prefix("Security: ")?.split(". ").next()?.into()))
        .collect()
}

#[tokio::test]
async fn once_there_is_a_passkey_the_mailbox_alone_changes_no_factor() {
    let (app, _telegram) = with_every_channel().await;
    let (owner, earlier) = (app.owner().await, app.owner().await);
    let prepared = app.passkeys_page(&earlier).await;
    let passkey = app.add_passkey(&owner, "Phone").await;
    assert!(prepared.reload().await.asks_to_sign_in());

    let (agent, page) = (app.owner().await, app.passkeys_page(&owner).await);
    assert!(app.passkeys_page(&agent).await.texts("[data-options]").is_empty());
    let (credential, ceremony) = (
        Authenticator::new(&page).registration(&page),
        page.attributes("[name=ceremony]", "value").concat(),
    );
    let fields = [
        ("name", "Mine"),
        ("credential", &credential),
        ("ceremony", &ceremony),
        ("wanted", "off"),
        ("phone", "+12025550123"),
        ("protection", "on"),
        ("email", OWNER),
    ];
    let remove = page.attributes("[formaction]", "formaction").concat().replace("/settings/", "");
    for form in [
        "passkeys",
        &remove,
        "passkeys/decisions",
        "passkeys/move",
        "phone",
        "phone/remove",
        "telegram",
        "telegram/remove",
        "protection",
        "delete",
    ] {
        let refused = agent.post(&app.web(&format!("/settings/{form}")), &fields).await;
        assert_eq!(
            (refused.status, refused.texts("h1").concat().as_str()),
            (403, "Confirm that it is you"),
            "{form}"
        );
    }
    assert_eq!(announcements(&app).await.len(), 1);

    // Nor does a confirmation last, and what it refused can be sent again.
    app.pass(600);
    let refused = owner.post(&app.web("/settings/phone/remove"), &[]).await;
    let confirmed = passkey.sign(&refused.follow("Confirm that it is you").await).await;
    assert_eq!(confirmed.url.path(), "/settings/channels");
    assert!(!refused.press("Send it again").await.text().contains(PHONE));
}

#[tokio::test]
async fn each_change_is_announced_at_once_on_every_channel_whatever_the_settings_and_limits() {
    let (app, telegram) = with_every_channel().await;
    let bot = telegram.bot(BOT_TOKEN);
    let app = app
        .restart(|it| (it.bot, it.names_localhost, it.limits.daily_questions) = (bot, true, 1))
        .await;
    let owner = app.owner().await;
    let muted =
        [("sms", "on"), ("sms_minutes", "600"), ("quiet_from", "08:00"), ("quiet_to", "20:00")];
    assert_eq!(owner.post(&app.web("/settings/channels"), &muted).await.status, 200);
    app.agent.ask("The day's last?").await;
    app.local.pump().await.unwrap();

    app.add_passkey(&owner, "Phone").await;
    for told in
        [app.last_mail().await.subject, app.last_text().await, telegram.last()["text"].to_string()]
    {
        assert_says(told, "was added");
    }
    app.passkeys_page(&owner).await.press("Turn it on").await.press("Turn it off").await;
    let channels = owner.open(&app.web("/settings/channels")).await.press("Turn it on").await;
    let texts = app.texts().await.len();
    channels.press_in("#sms", "Remove").await;
    assert_says(app.last_text().await, "your phone was removed");
    let pairing =
        owner.post(&app.web("/settings/telegram"), &[]).await.attributes("#pairing", "href");
    app.open_pairing_link(&telegram, 42, &pairing.concat()).await;
    channels.press("Turn it off").await;

    assert_eq!(app.texts().await.len(), texts + 1, "a removed phone was told more");
    let told = announcements(&app).await;
    let expected = [
        "was added",
        "now needs",
        "no longer",
        "turned on",
        "phone was removed",
        "was paired",
        "turned off",
    ];
    assert_eq!(told.len(), expected.len(), "{told:?}");
    told.iter().zip(expected).for_each(|(told, phrase)| assert_says(told, phrase));
    assert_eq!(owner.open(&app.web("/notices")).await.texts(".told").len(), expected.len());
}

#[tokio::test]
async fn a_passkey_is_enough_for_mailbox_protection_and_the_last_factor_stays() {
    let app = App::for_passkeys().await;
    let owner = app.owner().await;
    let passkey = app.add_passkey(&owner, "Phone").await;
    let channels = owner.open(&app.web("/settings/channels")).await;
    assert_says(channels.texts("#protection li").concat(), "Phone");
    assert_says(channels.press("Turn it on").await.text(), "Mailbox protection is on");

    let by_mail = app.request_code(&Browser::new(), OWNER).await;
    assert_says(by_mail.alert(), "Sign in with your passkey");
    assert_eq!(
        passkey.sign(&by_mail.follow("Sign in with a passkey").await).await.url.path(),
        "/inbox"
    );
    let remove =
        app.web(&app.passkeys_page(&owner).await.attributes("[formaction]", "formaction")[0]);
    assert_says(owner.post(&remove, &[]).await.alert(), "could not sign in without it");
}

#[tokio::test]
async fn under_protection_a_code_to_the_phone_confirms() {
    let app = App::with_phone(|_| {}).await;
    let owner = app.owner().await;
    let channels = owner.open(&app.web("/settings/channels")).await.press("Turn it on").await;
    app.pass(600);
    let refused = channels.press("Turn it off").await;
    app.local.pump().await.unwrap();
    let asked =
        refused.follow("Confirm that it is you").await.press("Send a code to my phone").await;
    asked.submit("Sign in", &[("code", &app.last_text().await[..8])]).await;
    assert!(!refused.press("Send it again").await.text().contains("Mailbox protection is on"));
}

#[tokio::test]
async fn a_reset_leaves_the_mailbox_alone_and_is_announced_and_recorded() {
    let (app, telegram) = with_every_channel().await;
    let owner = app.owner().await;
    let passkey = app.add_passkey(&owner, "Phone").await;
    app.passkeys_page(&owner).await.press("Turn it on").await;
    let channels = owner.open(&app.web("/settings/channels")).await.press("Turn it on").await;
    let before = (app.texts().await.len(), telegram.messages().len());

    let store = &app.local.data.store;
    let person = store.person_by_email(&OWNER.parse().unwrap()).await.unwrap().unwrap();
    let reset =
        || store.reset_factors(&person, Text::line("All gone.", 80).unwrap(), Limits::default());
    assert_eq!([reset().await.unwrap(), reset().await.unwrap()], [true, false]);
    assert_eq!(app.last_mail().await.subject, "All gone.");
    assert_eq!((app.texts().await.len(), telegram.messages().len()), before);
    assert!(channels.reload().await.asks_to_sign_in());
    assert_says(passkey.sign(&app.sign_in_page().await).await.alert(), "not accepted");

    assert_says(app.owner().await.open(&app.web("/notices")).await.text(), "All gone.");
    let (asked, page) = app.ask_and_open().await;
    page.press("Pay").await;
    assert_eq!(app.agent.look(&asked).await["choice"], "Pay");
}

#[tokio::test]
async fn where_a_passkey_does_not_work_each_page_says_where_it_does() {
    let app = App::for_passkeys().await;
    let owner = app.owner().await;
    app.add_passkey(&owner, "Phone").await;
    app.passkeys_page(&owner).await.press("Turn it on").await;
    let old = app.web("");
    let app = app.restart(|_| {}).await;

    let owner = app.owner().await;
    let asked = app.agent.try_ask(json!({"question": "Pay?"})).await.unwrap();
    assert_says(app.page_of(OWNER, &asked).await.text(), "--host localhost");
    for path in ["/settings/passkeys", "/sign-in/confirm", "/sign-in/passkey"] {
        assert_eq!(owner.open(&app.web(path)).await.texts("#elsewhere a"), [&*old], "{path}");
    }
}
