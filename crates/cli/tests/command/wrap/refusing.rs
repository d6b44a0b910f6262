//! It fails closed.

use serde_json::json;

use super::{Gateway, askback, assert_did_not_run, call};
use crate::server::finished;

#[tokio::test]
async fn what_cannot_be_shown_or_answered_is_refused_and_nobody_is_asked() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &["--allow", "*e*", "--deny", "delete_*"]).await;
    let long = |characters: usize| json!({"text": "x ".repeat(characters / 2)}).to_string();
    for (line, cause) in [
        (call(1, "delete_all", "{}"), "deny this tool"),
        (call(1, "pay", &long(10_000)), "to show whole"),
        (call(1, "pay", &long(5_000_000)), "to show whole"),
        (call(1, "pay", r#"{"to": {"iban": "a", "iban": "b"}}"#), "duplicate key `to.iban`"),
        (call(1, "read", r#"{}, "name": "pay""#), "duplicate key `name`"),
        (call("null", "pay", "{}"), "with an `id`"),
        (call(1, "pay", "{}").replace(r#""id":1,"#, ""), "with an `id`"),
        (format!("[[{}]]", call(1, "pay", "{}")), "batch"),
        (format!("[\r{}\r]", call(1, "read", "{}")), "carriage return"),
        (call(1, "pay", "{"), "not JSON-RPC"),
        (" ".repeat(65 << 20), "over 64 MiB"),
    ] {
        gateway.send(line).await;
        let reply = gateway.next().await;
        assert_did_not_run(reply.get(0).unwrap_or(&reply), cause);
    }
    gateway.assert_quiet().await;
    askback.until_questions_are(&[]).await;
}

#[tokio::test]
async fn a_batch_passes_whole_or_not_at_all() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &["--allow", "read"]).await;
    let batch = |second| format!("[{}, {}]", call(1, "read", "{}"), call(2, second, "{}"));
    gateway.send(batch("pay")).await;
    let replies = gateway.next().await;
    assert_eq!([&replies[0]["id"], &replies[1]["id"]], [1, 2]);
    assert_did_not_run(&replies[1], "must be sent alone");
    gateway.send(batch("read")).await;
    assert_eq!(gateway.line().await, batch("read"));
}

#[tokio::test]
async fn without_askback_only_what_is_allowed_runs() {
    let (askback, _folder) = askback().await;
    for (setting, value, cause) in [
        ("ASKBACK_URL", "http://127.0.0.1:1", "cannot reach"),
        ("ASKBACK_KEY", "askback_key_revoked", "not known here"),
        ("ASKBACK_KEY", "", "ASKBACK_KEY"),
    ] {
        let mut command = askback.client("wrap", &["--allow", "read", "--", "/bin/cat"]);
        command.env(setting, value);
        let mut gateway = Gateway::start(command);
        gateway.exchange("tools/list", json!({"result": {"tools": []}})).await;
        gateway.send(call(1, "pay", "{}")).await;
        assert_did_not_run(&gateway.next().await, cause);
        gateway.send(call(2, "read", "{}")).await;
        assert_eq!(gateway.next().await["method"], "tools/call");
    }
}

#[tokio::test]
async fn bad_usage_names_its_cause() {
    let (askback, _folder) = askback().await;
    for (flags, code, cause) in [
        (&[][..], 2, "COMMAND"),
        (&["--url", "example.com"], 2, "must start with https://"),
        (&["--url", "http://127.0.0.1:1", "--header", "Bearer secret"], 2, "'NAME: VALUE'"),
        (&["--url", "http://127.0.0.1:1", "--", "/bin/cat"], 2, "cannot be used with"),
        (&["--deny", "a,b", "--", "/bin/cat"], 2, "repeat the flag"),
        (&["--", "/no/such/server"], 5, "cannot start /no/such/server"),
    ] {
        let (exit, _, said) = finished(askback.client("wrap", flags).spawn().unwrap()).await;
        assert!(exit == code && said.contains(cause) && !said.contains("secret"), "{exit}: {said}");
    }
}
