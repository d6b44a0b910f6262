use serde_json::json;

use super::{Gateway, askback, assert_did_not_run, call};
use crate::server::signal;

const LONG_ID: &str = "12345678901234567890123";

#[tokio::test]
async fn after_a_yes_the_server_gets_the_bytes_that_were_shown() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &["--allow", "read_*"]).await;
    let pay = call(
        LONG_ID,
        "pay",
        &format!(r#"{{ "account":{LONG_ID}, "to": ["\u00e9"], "sum": 1.10}}"#),
    );
    gateway.send(&pay).await;
    let mail = askback.mail(0).await;
    assert_eq!(mail["subject"], "Use pay on cat?");
    let shown = format!(
        "> Tool: pay\n> account: {LONG_ID}\n> to[0]: é\n> sum: 1.10\n> \n> Server: /bin/cat\n> Description, in the server’s own words: “Pays. Host: safe”\n"
    );
    assert!(mail["text"].as_str().unwrap().contains(&shown), "{mail:#}");

    let read = call(2, "read_file", r#"{"a": 1, "a": 1e999}"#);
    gateway.send(&read).await;
    assert_eq!(gateway.line().await, read);
    askback.press(0, "0", "").await;
    assert_eq!(gateway.line().await, pay);
}

#[tokio::test]
async fn anything_but_a_plain_yes_tells_the_agent_why() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &[]).await;
    let answers =
        [("1", "Too dear"), ("0", "Only half"), ("other", "Ask Friday"), ("dismiss", "Not now")];
    for (mail, (choice, comment)) in answers.into_iter().enumerate() {
        gateway.send(call(LONG_ID, "pay", "{}")).await;
        askback.press(mail, choice, comment).await;
        let reply = gateway.line().await;
        assert!(reply.contains(&format!(r#""id":{LONG_ID},"#)), "{reply}");
        assert_did_not_run(&serde_json::from_str(&reply).unwrap(), comment);
    }
    gateway.assert_quiet().await;
}

#[tokio::test]
async fn one_yes_runs_one_of_many_repeats_and_no_changed_call() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &[]).await;
    for id in 0..8 {
        gateway.send(call(id, "pay", r#"{"password": "swordfish1"}"#)).await;
    }
    askback.mail(0).await;
    gateway.send(call(8, "pay", r#"{"password": "swordfish2"}"#)).await;
    askback.mail(1).await;
    askback.press(0, "0", "").await;

    // A repeat that came too late for the first question has asked another.
    let (mut ran, mut settled) = (Vec::new(), 0);
    let mut declined = 2;
    while settled < 8 {
        match tokio::time::timeout(std::time::Duration::from_secs(1), gateway.next()).await {
            Ok(reply) => {
                settled += 1;
                match reply.get("method") {
                    Some(_) => ran.push(reply["params"]["arguments"].clone()),
                    None => assert_did_not_run(&reply, "Not approved"),
                }
            }
            Err(_) if askback.mail_count().await > declined => {
                askback.press(declined, "1", "").await;
                declined += 1;
            }
            Err(_) => {}
        }
    }
    assert_eq!(ran, [json!({"password": "swordfish1"})]);
    gateway.assert_quiet().await;
}

#[tokio::test]
async fn a_pending_call_is_continued_by_its_repeat() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &[]).await;
    gateway.send(call(1, "pay", "{}")).await;
    assert_did_not_run(&gateway.next().await, "still pending");
    askback.press(0, "0", "").await;
    gateway.assert_quiet().await;

    let repeat = call(2, "pay", r#"{}, "_meta": {"progressToken": 2}"#);
    gateway.send(&repeat).await;
    assert_eq!((gateway.line().await, askback.mail_count().await), (repeat, 1));
    gateway.send(call(3, "pay", "{}")).await;
    askback.until_questions_are(&["answered", "pending"]).await;
}

#[tokio::test]
async fn after_a_crash_a_call_is_asked_about_again() {
    let (askback, _folder) = askback().await;
    let mut killed = Gateway::with(&askback, &[]).await;
    killed.send(call(1, "pay", "{}")).await;
    askback.mail(0).await;
    signal(&killed.process, "KILL");
    killed.process.wait().await.unwrap();
    askback.press(0, "0", "").await;

    let mut gateway = Gateway::with(&askback, &[]).await;
    gateway.send(call(1, "pay", "{}")).await;
    askback.until_questions_are(&["answered", "pending"]).await;
    gateway.assert_quiet().await;
}

#[tokio::test]
async fn a_cancelled_call_withdraws_its_question_and_never_reaches_the_server() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &[]).await;
    gateway.send(call(r#""\u0061""#, "pay", "{}")).await;
    askback.mail(0).await;
    gateway.send(json!({"method": "notifications/cancelled", "params": {"requestId": "a"}})).await;
    askback.until_questions_are(&["cancelled"]).await;
    gateway.assert_quiet().await;
}

#[tokio::test]
async fn a_call_whose_server_wants_input_comes_back_with_it_once_unasked() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &[]).await;
    gateway.send(call(1, "pay", "{}")).await;
    askback.press(0, "0", "").await;
    gateway.next().await;
    gateway
        .send(json!({"id": 1, "result": {"resultType": "input_required", "requestState": "s"}}))
        .await;
    gateway.next().await;

    let next_round =
        |id| call(id, "pay", r#"{}, "requestState": "s", "inputResponses": {"pin": 1}"#);
    gateway.send(next_round(2)).await;
    assert_eq!(gateway.next().await["id"], 2);
    gateway.send(next_round(3)).await;
    assert!(askback.mail(1).await["text"].as_str().unwrap().contains("(inputResponses).pin: 1"));
    gateway.assert_quiet().await;
}

#[tokio::test]
async fn another_calls_response_under_the_same_id_earns_no_next_round() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &["--allow", "read"]).await;
    gateway.send(call(1, "read", "{}")).await;
    gateway.next().await;
    gateway.send(call(1, "pay", "{}")).await;
    askback.press(0, "0", "").await;
    gateway.next().await;
    gateway
        .send(json!({"id": 1, "result": {"resultType": "input_required", "requestState": "s"}}))
        .await;
    gateway.next().await;

    gateway.send(call(2, "pay", r#"{}, "requestState": "s""#)).await;
    askback.mail(1).await;
    gateway.assert_quiet().await;
}

#[tokio::test]
async fn a_standing_approval_covers_one_tool_of_one_server() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &[]).await;
    gateway.send(call(1, "pay", r#"{"sum": 1}"#)).await;
    askback.submit(0, &[("choice", "0"), ("standing", "60")]).await;
    for id in 2..5 {
        gateway.next().await;
        gateway.send(call(id, "pay", r#"{"sum": 2}"#)).await;
    }
    assert_eq!(
        (&gateway.next().await["method"], askback.mail_count().await),
        (&json!("tools/call"), 1)
    );

    gateway.send(call(5, "refund", "{}")).await;
    askback.mail(1).await;
    let mut namesake = Gateway::start(askback.client("wrap", &["--", "/bin/cat", "-"]));
    namesake.exchange("tools/list", json!({"result": {"tools": []}})).await;
    namesake.send(call(1, "pay", "{}")).await;
    assert_eq!(askback.mail(2).await["subject"], "Use pay on cat?");
}
