use serde_json::json;

use super::{assert_denied, bash, call, decision, hook};
use crate::server::{ANY_PORTS, Server, finished};

const BRIEFLY: [&str; 4] = ["--keep-open", "60", "--timeout", "3"];

#[tokio::test]
async fn retries_send_one_mail_and_a_late_yes_releases_one_of_them() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let retry = async || decision(hook(&server, &BRIEFLY, &bash("TOKEN=one deploy")).await).await;
    for _ in 0..2 {
        assert_denied(retry().await, "The question stays open");
    }
    assert!(server.press(0, "0", "").await.contains("The agent can read your answer"));
    assert_eq!(server.mail_count().await, 1);

    // The person cannot tell it from the first, since the secret is masked.
    let other = hook(&server, &BRIEFLY, &bash("TOKEN=two deploy")).await;
    assert_denied(decision(other).await, "The question stays open");
    let retries = futures_util::future::join_all([retry(), retry(), retry(), retry()]).await;
    assert_eq!(retries.iter().filter(|it| it["permissionDecision"] == "allow").count(), 1);
    assert_denied(retry().await, "The question stays open");
}

#[tokio::test]
async fn a_late_no_is_told_once_with_its_comment() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let retry = async || decision(hook(&server, &BRIEFLY, &bash("git push")).await).await;
    retry().await;
    server.press(0, "1", "Rebase first").await;
    assert_denied(retry().await, "Rebase first");
    assert_denied(retry().await, "The question stays open");
}

#[tokio::test]
async fn a_standing_approval_covers_that_command_in_that_folder_alone() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let first = hook(&server, &[], &bash("git push")).await;
    server.submit(0, &[("choice", "0"), ("standing", "60")]).await;
    assert_eq!(decision(first).await["permissionDecision"], "allow");

    let shell = |input| call("PreToolUse", "Bash", input);
    let described = shell(json!({"command": "git push", "description": "Again"}));
    for flags in [&BRIEFLY[..], &[]] {
        assert_eq!(
            decision(hook(&server, flags, &described).await).await["permissionDecision"],
            "allow"
        );
    }
    for other in [
        bash("git push -f"),
        bash("git push").replace("/home/app", "/home/other"),
        shell(json!({"command": "git push", "dangerouslyDisableSandbox": true})),
    ] {
        assert_denied(decision(hook(&server, &BRIEFLY, &other).await).await, "stays open");
    }
}

#[tokio::test]
async fn askback_run_has_a_scope_too() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let run = || server.client("run", &["--", "/bin/echo", "done"]).spawn().unwrap();
    let first = run();
    server.submit(0, &[("choice", "0"), ("standing", "60")]).await;
    assert_eq!([finished(first).await.1, finished(run()).await.1], ["done\n", "done\n"]);
    assert_eq!(server.mail_count().await, 1);
}
