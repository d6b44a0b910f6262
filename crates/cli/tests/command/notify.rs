use serde_json::Value;

use crate::server::{ANY_PORTS, Server, finished};
use crate::stand_in::Scripted;

#[tokio::test]
async fn each_invocation_sends_its_own_notice() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let notice = ["The backup is done.", "--context", "It took 3 GB.", "--agent-name", "Nightly"];
    let (exit, first, _) = finished(server.client("notify", &notice).spawn().unwrap()).await;
    assert_eq!(exit, 0);
    let (_, second, _) =
        finished(server.client("notify", &notice).arg("--json").spawn().unwrap()).await;
    let second: Value = serde_json::from_str(&second).unwrap();
    let second = second["id"].as_str().unwrap();
    assert!(first.trim() != second && first.trim().len() == second.len(), "{first} {second}");

    let text = server.mail(1).await["text"].to_string();
    assert!(notice.iter().step_by(2).all(|part| text.contains(part)), "{text}");
}

#[tokio::test]
async fn a_blank_or_long_message_is_bad_usage() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    for message in [" ", &"x".repeat(301)] {
        let (exit, _, stderr) =
            finished(server.client("notify", &[message]).spawn().unwrap()).await;
        assert!(exit == 2 && stderr.contains("`message`"), "{exit}: {stderr}");
    }
}

#[tokio::test]
async fn a_retry_is_the_same_notice() {
    let server = Scripted::start(vec![(503, String::new()), (200, r#"{"id": "n"}"#.into())]).await;
    let (exit, stdout, _) = finished(server.client("notify", &["Done."]).spawn().unwrap()).await;
    assert_eq!((exit, stdout.as_str()), (0, "n\n"));
    let bodies = server.bodies();
    assert!(bodies[0].contains("idempotency_key") && bodies[0] == bodies[1]);
}
