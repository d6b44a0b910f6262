//! A table that a release wrote, through its own `sample.rs`, in a file named after its commit. The
//! first line has the credentials, which were made for it and open nothing else.

use reqwest::header::COOKIE;
use serde_json::{Value, json};

use super::sample::{kinds, set_cookie};
use crate::support::{
    App, BOT_TOKEN, Browser, OAuthClient, OWNER_CHAT, PHONE, Receiver, Telegram, about,
    assert_fields, assert_says, report,
};

const FORMAT_1: &str = include_str!("be74273.jsonl");

/// The ports are all that is changed.
async fn load(sample: &str, telegram: &Telegram, receiver: &Receiver) -> (App, Value, Vec<Value>) {
    let app = App::start().await;
    let saved: Value = serde_json::from_str(sample.lines().next().unwrap()).unwrap();
    let origins = saved["origins"].as_array().unwrap().iter().zip([
        app.agent.api.clone(),
        app.web(""),
        receiver.url.clone(),
    ]);
    // By way of a mark, since a new port may be another origin's old one.
    let marked = origins.clone().fold(sample.to_owned(), |text, (old, new)| {
        text.replace(old.as_str().unwrap(), &new.replace("http:", "NEW:"))
    });
    let mut lines = Vec::from_iter(
        marked
            .replace("NEW:", "http:")
            .lines()
            .map(|line| serde_json::from_str::<Value>(line).unwrap()),
    );

    let saved = lines.remove(0);
    for item in &lines {
        app.wire.table("PutItem", json!({"Item": item})).await;
    }
    std::fs::write(app.identity_file(), saved["identity"].to_string()).unwrap();
    (app.restart(|options| options.bot = telegram.bot(BOT_TOKEN)).await, saved, lines)
}

#[tokio::test]
async fn every_kind_of_item_in_format_1_opens_and_works() {
    let (telegram, receiver) = (Telegram::start().await, Receiver::start().await);
    let (app, saved, items) = load(FORMAT_1, &telegram, &receiver).await;
    let (text, browser) = (|name: &str| saved[name].as_str().unwrap(), Browser::new());
    // In local mode, a cookie's name ends with the port.
    let old_port = text("cookie").split(['-', '=']).nth(1).unwrap();
    let cookie = |name| text(name).replacen(old_port, &app.local.stack.web.port().to_string(), 1);
    let signed_in = async |url: String| {
        browser.load(browser.http.get(url).header(COOKIE, cookie("cookie"))).await
    };
    assert_eq!(
        [&app.agent.token, &app.with_feedback_key().token],
        [&saved["identity"]["key"], &saved["identity"]["feedback_key"]]
            .map(|it| it.as_str().unwrap())
    );

    let again = app
        .agent
        .try_ask(
            json!({"question": "by_mail", "context": "Due today.", "idempotency_key": "by_mail"}),
        )
        .await;
    assert_fields!(again.unwrap(), {"id": saved["by_mail"], "duplicate": true, "delivery": "sent"});
    assert_says(browser.open(text("link")).await.press("Yes").await.text(), "Due today.");
    app.text_from(PHONE, &format!("{}2", text("reply_code"))).await;
    telegram.tap(OWNER_CHAT, &saved["telegram_message"], "Yes");
    app.poll().await;
    for (name, choice, comment) in
        [("by_mail", "Yes", None), ("by_sms", "No", None), ("by_telegram", "Yes", Some("By card"))]
    {
        assert_fields!(app.agent.look(&json!({"id": saved[name]})).await, {"choice": choice, "comment": comment});
    }

    let client = OAuthClient::with_id(&app, text("client"));
    for tokens in [
        saved["tokens"].clone(),
        client.refresh(&saved["tokens"]).await.json,
        client.redeem(text("code"), &[("client_id", "")]).await.json,
    ] {
        assert_eq!(
            client.agent(&tokens).list(json!({"scope": "account"})).await["questions"]
                .as_array()
                .unwrap()
                .len(),
            3
        );
    }
    assert_eq!(client.authorize(&browser, &[]).await.url.path(), "/sign-in");
    assert_says(signed_in(text("consent_page").into()).await.text(), "Test client");
    let entered = set_cookie(
        app.web("/sign-in/code"),
        &cookie("challenge"),
        &[("code", text("sign_in_code"))],
    )
    .await;
    assert_says(entered, "askback_browser_");

    assert_fields!(app.with_feedback_key().report(about("save")).await, {"note": "Pass force."});
    app.after(3_600).await;
    let triager = app.agent.with_token(text("triage_key")).at("/mcp/triage");
    let group = &triager.groups(json!({"project": "Notes"})).await[0];
    assert_eq!(
        triager.call("get_feedback", json!({"group": group["id"]})).await.unwrap()["reports"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
    assert_eq!(
        [receiver.data("question.asked").len(), receiver.data("question.closed").len()],
        [3, 3]
    );
    let setup = format!("/feedback/projects/{}/setup", group["project"].as_str().unwrap());
    for (path, shown) in [
        ("/inbox", "by_sms"),
        ("/settings", "Test client"),
        ("/settings/channels", PHONE),
        ("/webhooks", "Delivered"),
        (&setup, "Key ending"),
    ] {
        assert_says(signed_in(app.web(path)).await.text(), shown);
    }
    for erasure in items.iter().filter(|item| item["sk"]["S"] == "ERASURE") {
        let left = app
            .wire
            .table("GetItem", json!({"Key": {"pk": erasure["pk"], "sk": erasure["sk"]}}))
            .await;
        assert!(left.get("Item").is_none(), "{left}");
    }

    // Only writes use these.
    let read = app.wire.items_read();
    assert_eq!(
        Vec::from_iter(kinds(&items).difference(&kinds(&read))),
        [&"code", &"hold", &"inbound", &"misses"]
    );
}

#[tokio::test]
async fn a_released_group_keeps_its_id_and_its_note_still_serves_the_whole_tool() {
    let (telegram, receiver) = (Telegram::start().await, Receiver::start().await);
    let (app, _, items) = load(FORMAT_1, &telegram, &receiver).await;
    let stored = items.iter().find(|item| item["kind"]["S"] == "group").unwrap();
    let other = json!({"related_action": "save", "observed_problem": "Accents are garbled."});
    for report in [about("save"), report(other)] {
        assert_fields!(app.agent.report(report).await, {"note": "Pass force."});
    }
    app.local.pump().await.unwrap();
    let groups = app.triager().await.groups(json!({})).await;
    assert_fields!(groups[0], {"id": stored["id"]["S"], "count": 2});
    assert_fields!(groups[1], {"latest_problem": "Accents are garbled.", "count": 1});
}

#[tokio::test]
async fn an_item_from_a_newer_format_is_refused_by_name_and_left_alone() {
    let (telegram, receiver) = (Telegram::start().await, Receiver::start().await);
    let (app, saved, items) = load(FORMAT_1, &telegram, &receiver).await;
    let mut question = items.into_iter().find(|item| item["id"]["S"] == saved["by_mail"]).unwrap();
    question["format"]["N"] = "99".into();
    app.wire.table("PutItem", json!({"Item": question})).await;

    let error = app
        .local
        .data
        .store
        .stored_question(saved["by_mail"].as_str().unwrap().parse().unwrap())
        .await;
    assert_says(
        error.unwrap_err(),
        "a `question` item has format 99, which only a newer askback can read",
    );
    assert!(app.agent.call("cancel_question", json!({"id": saved["by_mail"]})).await.is_err());
    assert_eq!(
        Browser::new().post(saved["link"].as_str().unwrap(), &[("choice", "0")]).await.status,
        503
    );
    app.after(7_200).await;
    assert_eq!(
        app.wire
            .table("GetItem", json!({"Key": {"pk": question["pk"], "sk": question["sk"]}}))
            .await["Item"],
        question
    );
}
