//! Asking in one process and going on in another, and what every wait outlasts.

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::server::{ANY_PORTS, Server, finished, signal};
use crate::stand_in::{self, Scripted};

const ABORT_OR_DEPLOY: &[&str] = &["--option", "Abort", "--option", "Deploy"];
const YES_OR_NO: &str = r#""options": ["Yes", "No"]"#;

async fn left_open(server: &Server, flags: &[&str]) -> String {
    let ask = server.ask(&[&["Deploy?", "--no-wait"], flags].concat()).spawn().unwrap();
    let (exit, id, stderr) = finished(ask).await;
    assert_eq!((exit, stderr.as_str()), (6, ""));
    id
}

fn any_id() -> String {
    format!("q_{}", "0".repeat(32))
}

#[tokio::test]
async fn one_process_asks_and_another_gets_the_exit_code_of_ask() {
    let folder = tempfile::tempdir().unwrap();
    let server =
        Server::start(folder.path(), &[&ANY_PORTS[..], &["--language", "fr"]].concat()).await;
    let cases = [
        (&[][..], &[][..], "0", "", 0, "Oui\n"),
        (&[], &[], "1", "", 1, "Non\n"),
        (&[], &[], "0", "staging only", 1, "Oui\n"),
        (&[], &[], "dismiss", "", 4, ""),
        (ABORT_OR_DEPLOY, &["--approve", "DEPLOY "], "1", "", 0, "Deploy\n"),
        (ABORT_OR_DEPLOY, &["--approve", "Deploy"], "0", "", 1, "Abort\n"),
    ];
    for (mail, (asking, waiting, choice, comment, code, printed)) in cases.into_iter().enumerate() {
        let id = left_open(&server, asking).await;
        let wait = || server.client("wait", &[&[id.as_str()], waiting].concat()).spawn().unwrap();
        let before_the_press = wait();
        server.press(mail, choice, comment).await;
        for wait in [before_the_press, wait()] {
            let (exit, stdout, _) = finished(wait).await;
            assert_eq!((exit, stdout.as_str()), (code, printed), "case {mail}");
        }
    }
}

#[tokio::test]
async fn wait_never_guesses_what_approves_and_names_what_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let asked = left_open(&server, &[ABORT_OR_DEPLOY, &["--json"]].concat()).await;
    let asked: Value = serde_json::from_str(&asked).unwrap();
    let id = asked["id"].as_str().unwrap();
    for (arguments, code, cause) in [
        (&[id][..], 2, r#"--approve which of the options approves: "Abort", "Deploy""#),
        (&[id, "--approve", "Yes"], 2, r#"not one of the options: "Abort", "Deploy""#),
        (&[""], 2, "32 hexadecimal digits"),
        (&[&any_id()], 5, "question"),
    ] {
        let (exit, _, stderr) = finished(server.client("wait", arguments).spawn().unwrap()).await;
        assert!(exit == code && stderr.contains(cause), "{exit}: {stderr}");
    }
}

#[tokio::test]
async fn an_edit_is_no_approval_and_its_values_are_in_the_json() {
    for (edited, code, printed, said) in
        [("[]", 0, "Yes\n", ""), (r#"["amount"]"#, 1, "", r#""Yes", after changes to amount."#)]
    {
        let answer = stand_in::question(&format!(
            r#"{YES_OR_NO}, "status": "answered", "choice": "Yes", "choice_index": 0,
            "values": {{"amount": 40}}, "edited": {edited}"#
        ));
        let server = Scripted::start(vec![(200, answer)]).await;
        let (exit, stdout, stderr) =
            finished(server.client("wait", &[&any_id()]).spawn().unwrap()).await;
        assert!(exit == code && stdout == printed && stderr.contains(said), "{stdout}{stderr}");
        let (exit, stdout, _) =
            finished(server.client("wait", &[&any_id(), "--json"]).spawn().unwrap()).await;
        assert!(exit == code && stdout.contains(r#""amount":40"#), "{stdout}");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn an_interrupt_of_wait_cancels_nothing() {
    let pending = stand_in::question(&format!(r#"{YES_OR_NO}, "status": "pending""#));
    let server = Scripted::start(vec![(200, pending), (503, String::new())]).await;
    let mut wait = server.client("wait", &[&any_id()]).spawn().unwrap();
    let mut said = BufReader::new(wait.stderr.take().unwrap()).lines();
    assert!(said.next_line().await.unwrap().unwrap().starts_with("Trying again"));
    signal(&wait, "INT");
    assert!(said.next_line().await.unwrap().unwrap().contains("stays open"));
    assert_eq!(finished(wait).await.0, 4);
    assert!(server.queries().iter().all(|query| query.starts_with("wait_seconds=")));
}

#[tokio::test]
async fn an_answer_is_fetched_after_an_outage_that_outlasts_the_deadline() {
    let mut replies = vec![(200, stand_in::question(r#""status": "pending", "seconds_left": 0"#))];
    replies.extend(vec![(503, String::new()); 4]);
    replies.push((200, stand_in::question(r#""status": "answered", "choice_index": 0"#)));
    let server = Scripted::start(replies).await;
    let (exit, stdout, _) =
        finished(server.client("run", &["--", "echo", "ran"]).spawn().unwrap()).await;
    assert_eq!((exit, stdout.as_str()), (0, "ran\n"));
}

#[tokio::test]
async fn what_approves_is_told_to_wait_and_never_dropped() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let flags = [&["Deploy?", "--no-wait", "--approve", "Abort"], ABORT_OR_DEPLOY].concat();
    let (exit, _, said) = finished(server.ask(&flags).spawn().unwrap()).await;
    assert!(exit == 2 && said.contains("cannot be used with"), "{exit}: {said}");
}
