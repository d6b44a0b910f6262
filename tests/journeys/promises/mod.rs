//! The promises in `docs/security.md`.

mod approval;
mod one_outcome;
mod trust;

use reqwest::Method;
use serde_json::{Value, json};

use crate::support::{App, Browser, Fault, Reply, assert_fields, assert_says, logs};

#[tokio::test]
async fn only_the_person_answers() {
    let app = App::start().await;
    let (asked, page) = app.ask_and_open().await;
    let (agent, id) = (&app.agent, asked["id"].as_str().unwrap());
    let link = page.url.path().trim_start_matches("/a/");

    let mut seen = vec![
        asked.clone(),
        agent.look(&asked).await,
        agent.list(json!({"scope": "account"})).await,
    ];
    for tool in ["ask_human", "wait_for_answer", "cancel_question", "list_questions"] {
        seen.push(agent.call(tool, json!({"id": id, "choice": "Pay"})).await.unwrap_err().into());
    }
    for path in
        [format!("/v1/questions/{id}"), format!("/v1/questions/{id}/answer"), format!("/a/{link}")]
    {
        let reply = Reply::to(agent.request(Method::POST, &path).form(&[("choice", "0")])).await;
        assert!(matches!(reply.status, 404 | 405), "{path}");
    }
    let browser = Browser::new();
    for path in
        [format!("/a/{id}"), format!("/a/{}", agent.token), format!("/outbox/{}", agent.token)]
    {
        let request =
            browser.http.post(app.web(&path)).bearer_auth(&agent.token).form(&[("choice", "0")]);
        assert_eq!(browser.load(request).await.status, 404, "{path}");
    }
    assert_fields!(agent.look(&asked).await, {"status": "pending"});

    app.wire.fail("TransactWriteItems", Fault::DOWN);
    page.submit("Pay", &[("comment", "a private remark")]).await;
    assert_eq!(logs::events(&asked), ["answer_fault"]);
    let stored = app.wire.take().into_iter().filter(|call| call.operation != "SendEmail");
    let stored: String = stored.map(|call| call.body).collect();
    for place in [Value::from(seen).to_string(), stored, logs::all()] {
        assert!(!place.contains(link) && !place.contains(&agent.token));
    }
    assert!(!logs::all().contains("Pay the invoice") && !logs::all().contains("a private remark"));
}

#[tokio::test]
async fn silence_is_never_consent() {
    let app = App::start().await;
    let (dismissed, page) = app.ask_and_open().await;
    page.press("Dismiss").await;
    let cancelled = app.agent.cancel(&app.agent.ask("Cancelled?").await).await;
    let expired = app.agent.ask("Expired?").await;
    app.pass(3600);
    app.wire.fail("SendEmail", Fault::Refused(400, "MessageRejected"));
    let undelivered = app.agent.ask("Undelivered?").await;
    app.local.pump().await.unwrap();
    let pending = app.agent.ask("Pending?").await;

    for question in [&dismissed, &cancelled, &expired, &undelivered, &pending] {
        let result = app.agent.look(question).await;
        assert_says(&result["message"], "do not act");
        assert_fields!(result, {"choice": null, "choice_index": null});
    }

    let id = json!({"id": pending["id"]});
    for (failing, tool, arguments) in [
        ("GetItem KEY#", "list_questions", json!({})),
        ("GetItem PERSON#", "wait_for_answer", id.clone()),
        ("GetItem QUESTION#", "wait_for_answer", id.clone()),
        ("UpdateItem USAGE#", "ask_human", json!({"question": "New?"})),
        ("TransactWriteItems", "ask_human", json!({"question": "New?"})),
        ("UpdateItem QUESTION#", "cancel_question", id),
        ("Query", "list_questions", json!({})),
    ] {
        app.wire.mend();
        app.wire.fail(failing, Fault::DOWN);
        let error = app.agent.call(tool, arguments).await.unwrap_err();
        assert_says(&error, "could not reach its storage");
        assert_says(&error, "do not act");
        assert!(!error.contains("injected"), "the cause belongs in the log");
    }
}

#[tokio::test]
async fn looking_changes_nothing() {
    let app = App::start().await;
    let asked = app.agent.ask("Pay?").await;
    let (mail, scanner) = (app.last_mail().await, Browser::new());
    app.wire.take();
    for link in mail.links() {
        assert_eq!(scanner.load(scanner.http.head(&link)).await.status, 200);
        for url in [format!("{}?choice=0", link.split('?').next().unwrap()), link] {
            let page = scanner.open(&url).await;
            assert_eq!(page.shows(), "pending");
            assert!(
                page.texts("script, meta[http-equiv]").is_empty()
                    && !page.headers.contains_key("refresh")
            );
        }
    }
    app.wire.fail("GetItem PERSON#", Fault::DOWN);
    assert_eq!(mail.open("Pay").await.status, 503);
    app.wire.mend();
    assert_eq!(app.wire.count("*"), app.wire.count("GetItem"));
    assert_fields!(app.agent.look(&asked).await, {"status": "pending"});
    assert_eq!(mail.open("Pay").await.press("Pay").await.shows(), "answered");
}

#[tokio::test]
async fn what_was_accepted_is_kept() {
    let writes =
        ["TransactWriteItems REPEAT#", "PutItem leased", "SendEmail", "TransactWriteItems sent"];
    for write in writes {
        for (times, fault) in
            [(1, Fault::ReplyLost), (9, Fault::ReplyLost), (9, Fault::DOWN), (2, Fault::Conflict)]
        {
            if write == "SendEmail" && matches!(fault, Fault::Conflict) {
                continue;
            }
            let case = format!("{write}: {times} × {fault:?}");
            let app = App::start().await;
            app.wire.fail_times(times, write, fault);
            let question = json!({"question": "Pay?", "context": "All of it"});
            let first = app.agent.try_ask(question.clone()).await;
            app.local.pump().await.unwrap();

            let app = app.restart(|_| {}).await;
            let asked = app.agent.try_ask(question).await.unwrap();
            assert!(
                first.is_err() || first.is_ok_and(|first| first["id"] == asked["id"]),
                "{case}"
            );
            app.pass(60);
            app.local.sweep().await;
            assert!(app.last_mail().await.text.contains("All of it"), "{case}");
            let listed = app.agent.list(json!({})).await;
            assert_eq!(listed["questions"].as_array().unwrap().len(), 1, "{case}");
            assert_eq!(listed["questions"][0]["delivery"], "sent", "{case}");
        }
    }
}

#[tokio::test]
async fn the_person_sees_what_the_agent_wrote() {
    let app = App::start().await;
    let as_written = [
        "Drop user_data [v1.2] <b> & *.log?",
        "\"><script>alert('x')</script> &amp; {{ 1 }}",
        "👨‍👩‍👧 می\u{200c}خواهم",
    ];
    let spelled_out = [
        ("Pay \u{202e}00.9 €", "Pay <U+202E>00.9 €"),
        ("\u{1b}[2K\u{7}ok", "<U+001B>[2K<U+0007>ok"),
    ];
    for (written, shown) in as_written.map(|text| (text, text)).into_iter().chain(spelled_out) {
        let arguments = json!({"question": written, "options": [written, "No"], "context": written, "agent_name": written});
        let asked = app.agent.try_ask(arguments).await.unwrap();
        let mail = app.last_mail().await;
        let page = mail.open(shown).await;

        assert_eq!(mail.subject, shown);
        for place in [mail.texts("body").concat(), mail.text, page.text()] {
            assert_eq!(place.matches(shown).count(), 4, "{place}");
        }
        assert_eq!(page.press(shown).await.text().matches(shown).count(), 5);
        assert_fields!(app.agent.look(&asked).await, {"question": written, "choice": written});
    }
}

#[tokio::test]
async fn the_person_sees_what_the_agent_wrote_or_nothing_when_the_context_cannot_be_read() {
    let app = App::start().await;
    app.agent
        .try_ask(json!({"question": "Pay?", "context": "The payee has changed."}))
        .await
        .unwrap();
    app.wire.fail("GetItem CONTEXT", Fault::DOWN);
    assert_eq!(app.mails().await.len(), 0);

    app.wire.mend();
    app.pass(30);
    app.local.sweep().await;
    let mail = app.last_mail().await;
    assert_says(&mail.text, "The payee has changed.");
    app.wire.fail("GetItem CONTEXT", Fault::DOWN);
    assert!(mail.open("Yes").await.texts("button").is_empty());
}

#[tokio::test]
async fn cost_follows_use() {
    let app = App::start().await;
    let journey = async |name: &str| {
        app.wire.take();
        let asked = app
            .agent
            .try_ask(json!({"question": name, "context": "x".repeat(10_000)}))
            .await
            .unwrap();
        app.last_mail().await.open("Yes").await.press("Yes").await;
        app.agent.look(&asked).await;
        app.agent.list(json!({"limit": 1})).await;
        app.agent.list(json!({"limit": 100, "status": "cancelled"})).await;
        app.after(0).await;
        app.wire.take()
    };
    journey("Warm?").await;
    let when_empty = journey("First?").await;
    for n in 0..100 {
        app.agent.ask(&n.to_string()).await;
    }
    app.local.pump().await.unwrap();
    let when_full = journey("Last?").await;

    assert_eq!(when_full.len(), when_empty.len());
    for call in when_full {
        let request: Value = serde_json::from_str(&call.body).unwrap();
        match call.operation.as_str() {
            "GetItem" => assert_eq!(request["ConsistentRead"], true),
            "Query" => assert!(request["Limit"].as_u64().unwrap() <= 200),
            "TransactWriteItems" => {
                let mut items = request["TransactItems"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|part| &part["Put"]["Item"]);
                let polled = items.find(|item| item["kind"]["S"] == "question");
                assert!(
                    polled.is_none_or(|item| item.to_string().len() < 2_048),
                    "a poll reads the context"
                );
            }
            operation => assert_ne!(operation, "Scan"),
        }
    }
}
