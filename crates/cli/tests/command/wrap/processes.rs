//! The server's life, and the gateway's.

use serde_json::json;

use super::{Gateway, askback, assert_did_not_run, call};
use crate::server::{finished, signal};

#[tokio::test]
async fn the_server_gets_the_environment_without_the_key() {
    let (askback, _folder) = askback().await;
    let script = r#"echo "${ASKBACK_KEY-unset} $OTHER"; read -r _"#;
    let mut command = askback.client("wrap", &["--", "/bin/sh", "-c", script]);
    command.env("OTHER", "kept");
    assert_eq!(Gateway::start(command).line().await, "unset kept");
}

#[tokio::test]
async fn when_the_server_dies_every_call_ends_and_the_questions_are_withdrawn() {
    let (askback, _folder) = askback().await;
    let script = r#"while read -r line; do case $line in *crash*) exit 7;; esac; printf '%s\n' "$line"; done"#;
    let mut gateway =
        Gateway::start(askback.client("wrap", &["--allow", "c*", "--", "/bin/sh", "-c", script]));
    gateway.exchange("tools/list", json!({"result": {"tools": []}})).await;
    gateway.send(call(1, "pay", "{}")).await;
    askback.mail(0).await;
    gateway.send(call(2, "crash", "{}")).await;

    assert_did_not_run(&gateway.next().await, "exit status: 7");
    assert!(
        gateway.next().await["error"]["message"]
            .as_str()
            .unwrap()
            .contains("may or may not have run")
    );
    assert_eq!(finished(gateway.process).await.0, 5);
    askback.until_questions_are(&["cancelled"]).await;
}

#[tokio::test]
async fn a_client_that_leaves_gets_its_last_replies_and_its_questions_are_withdrawn() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::with(&askback, &[]).await;
    gateway.send(call(1, "pay", "{}")).await;
    askback.mail(0).await;
    gateway.send(json!({"method": "last"})).await;
    drop(gateway.process.stdin.take());
    let last = [gateway.line().await, gateway.line().await].concat();
    assert!(last.contains(r#"{"method":"last"}"#) && last.contains("did not run"), "{last}");
    assert_eq!(finished(gateway.process).await.0, 0);
    askback.until_questions_are(&["cancelled"]).await;
}

/// Each process holds the gateway's standard error, so its end shows that all have gone.
#[tokio::test]
async fn no_process_outlives_the_gateway() {
    let (askback, _folder) = askback().await;
    let stubborn = "trap '' TERM; /bin/sleep 86400 & echo ready; /bin/sleep 86400";
    for ending in ["TERM", "KILL", "its input"] {
        let mut gateway =
            Gateway::start(askback.client("wrap", &["--", "/bin/sh", "-c", stubborn]));
        assert_eq!(gateway.line().await, "ready");
        let input = gateway.process.stdin.take();
        match ending {
            "its input" => drop(input),
            name => signal(&gateway.process, name),
        }
        let ended = tokio::time::timeout(
            std::time::Duration::from_secs(120),
            gateway.process.wait_with_output(),
        );
        assert!(ended.await.is_ok(), "something outlived {ending}");
    }
}

#[tokio::test]
async fn all_that_a_server_said_before_its_end_reaches_a_slow_client() {
    let (askback, _folder) = askback().await;
    let script = r#"i=0; while [ $i -lt 60 ]; do printf '%2000s\n' $i; i=$((i + 1)); done"#;
    let mut gateway = Gateway::start(askback.client("wrap", &["--", "/bin/sh", "-c", script]));
    tokio::time::sleep(std::time::Duration::from_secs(2)).await;
    for number in 0..60 {
        assert_eq!(gateway.next().await, number);
    }
}

#[tokio::test]
async fn a_side_that_reads_nothing_does_not_keep_the_gateway_alive() {
    let (askback, _folder) = askback().await;
    let long = json!({"text": "x".repeat(20_000)}).to_string();
    let ends = async |server: &[&str], is_told_to| {
        let mut gateway =
            Gateway::start(askback.client("wrap", &[&["--allow", "*", "--"], server].concat()));
        for id in 0..100 {
            gateway.send(call(id, "read", &long)).await;
        }
        let input = gateway.process.stdin.take();
        match is_told_to {
            true => signal(&gateway.process, "TERM"),
            false => drop(input),
        }
        tokio::time::timeout(std::time::Duration::from_secs(120), gateway.process.wait())
            .await
            .is_ok()
    };
    assert_eq!(
        tokio::join!(ends(&["/bin/sleep", "86400"], false), ends(&["/bin/cat"], true)),
        (true, true)
    );
}
