//! Makes a table with every kind of item, and the credentials that lead to them.

use std::collections::{BTreeMap, BTreeSet};

use reqwest::redirect::Policy;
use serde_json::{Value, json};

use crate::support::{
    App, Authenticator, Browser, OAuthClient, OWNER, OWNER_CHAT, PHONE, Receiver, about,
};

/// The cookie that a form sets, as a browser would send it back.
pub(super) async fn set_cookie(url: String, sent: &str, fields: &[(&str, &str)]) -> String {
    let http = reqwest::Client::builder().no_proxy().redirect(Policy::none()).build().unwrap();
    let response = http.post(url).header("cookie", sent).form(fields).send().await.unwrap();
    response.headers()["set-cookie"].to_str().unwrap().split(';').next().unwrap().into()
}

pub(super) fn kinds<'a>(items: impl IntoIterator<Item = &'a Value>) -> BTreeSet<&'a str> {
    items.into_iter().filter_map(|item| item["kind"]["S"].as_str()).collect()
}

/// With `ASKBACK_SAVE_SAMPLE=FILE` it saves the table. Run that at the commit of a release that
/// raises a format, add the file to `released.rs`, and never change one that is there.
#[tokio::test]
async fn the_sample_has_every_kind_in_the_docs() {
    let (app, telegram, channels) = App::with_every_channel().await;
    channels.submit("Save", &[("sms_minutes", "0")]).await;
    let store = &app.local.data.store;
    let invitation = async || {
        let person = store.person_by_email(&app.local.stack.owner).await.unwrap().unwrap();
        format!("/sign-in/link/{}", store.invite(&person).await.unwrap().expose())
    };

    // First, since it signs out every other browser.
    let at_a_name = |path: &str| app.web(path).replace("127.0.0.1", "localhost");
    let named = Browser::new();
    named.post(&at_a_name(&invitation().await), &[]).await;
    let page = named.open(&at_a_name("/settings/passkeys")).await;
    let passkey = Authenticator::new(&page);
    page.submit(
        "Add a passkey",
        &[("name", "Phone"), ("credential", &passkey.registration(&page))],
    )
    .await;
    passkey.sign(&named.open(&at_a_name("/sign-in/passkey")).await).await;

    let (owner, receiver) = (app.owner().await, Receiver::start().await);
    receiver.answer(Some(503));
    owner
        .open(&app.web("/webhooks"))
        .await
        .submit("Add the webhook", &[("url", &receiver.url)])
        .await;
    app.setup_page(&owner).await.submit("Save", &[("name", "Notes")]).await;
    app.with_feedback_key().report(about("save")).await;
    app.group_page(&owner, &app.group("save").await)
        .await
        .submit("Save", &[("note", "Pass force.")])
        .await;

    // A receiver that asks for a pause gives its webhook a pace.
    let throttled = Receiver::start().await;
    throttled.throttle("60");
    app.add_webhook(&owner, &throttled, &[]).await.press("Send a test").await;

    let mut saved = json!({"triage_key": app.triager().await.token, "origins": [app.agent.api, app.web(""), receiver.url]});
    for name in ["by_mail", "by_sms", "by_telegram"] {
        saved[name] = app
            .agent
            .try_ask(json!({"question": name, "context": "Due today.", "idempotency_key": name}))
            .await
            .unwrap()["id"]
            .take();
        match name {
            "by_mail" => saved["link"] = app.last_mail().await.link("Yes").into(),
            "by_sms" => saved["reply_code"] = app.reply_code().await.into(),
            _ => app.poll().await,
        }
    }
    saved["telegram_message"] = telegram.last();
    telegram.write(OWNER_CHAT, "By card", Some(&telegram.last()));
    app.poll().await;
    app.text_from(PHONE, "00001").await;

    let (client, unfinished) =
        (OAuthClient::register(&app).await, OAuthClient::register(&app).await);
    (saved["tokens"], saved["code"]) =
        (client.connect(&owner).await, unfinished.code(&owner).await.into());
    (saved["client"], saved["consent_page"]) =
        (client.id.as_str().into(), client.authorize(&owner, &[]).await.url.as_str().into());
    saved["cookie"] = set_cookie(app.web(&invitation().await), "", &[]).await.into();
    saved["challenge"] =
        set_cookie(app.web("/sign-in"), "", &[("email", "owner@example.com")]).await.into();
    saved["sign_in_code"] = app.last_mail().await.code().into();

    let team = app.team_of(owner.clone(), "Platform", &[]).await;
    saved["of_a_team"] = team.agent(&[]).await.ask("of_a_team").await["id"].take();

    let scoped = |question| json!({"question": question, "scope": "push", "wait_seconds": 0});
    let granting = app.agent.post("/v1/questions", scoped("granting")).await.json;
    app.page_of(OWNER, &granting).await.submit("Yes", &[("standing", "60")]).await;
    app.agent.post("/v1/questions", scoped("let_through")).await;

    // These go through a store of the test's own, so their keys are added by hand below.
    store.take_hold(1).await.unwrap();
    let leaver =
        store.enrol(&"leaver@example.com".parse().unwrap(), Default::default()).await.unwrap();
    store.delete_account(&leaver).await.unwrap();
    let old = owner
        .open(&app.web("/feedback"))
        .await
        .submit("Create a project", &[("name", "Old")])
        .await;
    old.submit("Delete for good", &[("name", "Old")]).await;
    owner.open(&app.web("/settings")).await;
    app.agent
        .with_token(saved["triage_key"].as_str().unwrap())
        .at("/mcp/triage")
        .groups(json!({}))
        .await;

    let by_hand = [
        ("HOLD#0".into(), "HOLD"),
        ("STACK".into(), "ADMISSION"),
        (format!("ERASURE#{}", leaver.account), "ERASURE"),
    ];
    let by_hand = by_hand.map(|(pk, sk): (String, _)| json!({"pk": {"S": pk}, "sk": {"S": sk}}));
    let keys = app
        .wire
        .items_seen()
        .into_iter()
        .chain(by_hand)
        .map(|item| json!({"pk": item["pk"], "sk": item["sk"]}));
    let mut items = Vec::new();
    for key in BTreeMap::from_iter(keys.map(|key| (key.to_string(), key))).into_values() {
        items.extend(app.wire.table("GetItem", json!({"Key": key})).await.get("Item").cloned());
    }

    let documented = include_str!("../../../docs/table.md").split("## Indexes").next().unwrap();
    let documented =
        documented.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    assert_eq!(kinds(&items), documented.collect());

    if let Ok(file) = std::env::var("ASKBACK_SAVE_SAMPLE") {
        saved["identity"] =
            serde_json::from_slice(&std::fs::read(app.identity_file()).unwrap()).unwrap();
        std::fs::write(
            file,
            String::from_iter([saved].iter().chain(&items).map(|line| format!("{line}\n"))),
        )
        .unwrap();
    }
}
