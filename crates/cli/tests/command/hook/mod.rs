mod clients;
mod keep_open;
mod patterns;
mod questions;

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, Command};

use crate::server::{ANY_PORTS, Server, finished, signal};
use crate::stand_in::{self, Scripted};

fn call(event: &str, tool: &str, input: Value) -> String {
    json!({"hook_event_name": event, "cwd": "/home/app", "tool_name": tool, "tool_input": input})
        .to_string()
}

fn bash(command: &str) -> String {
    call("PreToolUse", "Bash", json!({"command": command}))
}

async fn feed(mut hook: Command, input: &str) -> Child {
    let mut hook = hook.stdin(Stdio::piped()).spawn().unwrap();
    hook.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
    hook
}

async fn hook(server: &Server, flags: &[&str], input: &str) -> Child {
    feed(server.client("hook", &[&["claude-code"], flags].concat()), input).await
}

/// `Null` for no decision.
async fn decision(hook: Child) -> Value {
    let (exit, stdout, stderr) = finished(hook).await;
    assert_eq!(exit, 0, "{stderr}");
    if stdout.is_empty() {
        Value::Null
    } else {
        serde_json::from_str::<Value>(&stdout).unwrap()["hookSpecificOutput"].take()
    }
}

#[track_caller]
fn assert_denied(decision: Value, cause: &str) {
    assert_eq!(decision["permissionDecision"], "deny", "{decision}");
    assert!(decision["permissionDecisionReason"].as_str().unwrap().contains(cause), "{decision}");
}

#[tokio::test]
async fn only_a_plain_approval_allows_and_a_comment_is_the_reason() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let answers = [
        ("0", "", "allow"),
        ("0", "staging only", "deny"),
        ("1", "use git", "deny"),
        ("dismiss", "", "deny"),
    ];
    let events = [
        ("PreToolUse", "/permissionDecision", "/permissionDecisionReason"),
        ("PermissionRequest", "/decision/behavior", "/decision/message"),
    ];
    let cases = events.iter().flat_map(|event| answers.iter().map(move |answer| (event, answer)));
    for (mail, ((event, behavior, reason), (choice, comment, expected))) in cases.enumerate() {
        let hook =
            hook(&server, &[], &call(event, "Bash", json!({"command": "rm -rf build"}))).await;
        server.press(mail, choice, comment).await;
        let decision = decision(hook).await;
        assert_eq!(
            (&decision["hookEventName"], decision.pointer(behavior).unwrap()),
            (&json!(event), &json!(expected))
        );
        assert!(
            comment.is_empty()
                || decision.pointer(reason).unwrap().as_str().unwrap().contains(comment),
            "{decision}"
        );
    }
}

#[tokio::test]
async fn commands_edits_and_mcp_calls_read_well() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let edit = json!({"file_path": "/home/app/.env", "old_string": "A=1\nB=2", "new_string": "API_KEY=swordfish", "replace_all": true});
    let cases = [
        (
            "Bash",
            json!({"command": "git push -f", "description": "Push"}),
            "Run this command? git push -f",
            "Folder: /home/app",
        ),
        (
            "Bash",
            json!({"command": "ls\nFolder: /tmp\r#"}),
            "Run a command of 24 characters?",
            "Command: \n| ls\n| Folder: /tmp<U+000D>#\n",
        ),
        (
            "Edit",
            edit,
            "Edit /home/app/.env?",
            "- A=1\n- B=2\n+ API_KEY=[masked]\nreplace_all: true",
        ),
        (
            "Edit",
            json!({"file_path": "é.py", "old_string": "token = None\r\n", "new_string": "token = read_token()\r\nuse(token)"}),
            "Edit é.py?",
            "+ token = read_token()\n+ use(token)\nLine ends: CRLF\n",
        ),
        (
            "Bash",
            json!({"command": "rm a\u{1b}[0m\u{200f}"}),
            "Run this command? rm a<U+001B>[0m<U+200F>",
            "Command: rm a<U+001B>[0m<U+200F>\n",
        ),
        (
            "mcp__a__b",
            json!({"Folder": "/tmp", "dry": "false", "password": "swordfish"}),
            "Use b on a?",
            "\"Folder\": /tmp\ndry: \"false\"\npassword: [masked]",
        ),
        (
            "Write",
            json!({"file_path": "a.txt", "content": "hello"}),
            "Create or overwrite a.txt?",
            "+ hello",
        ),
        (
            "mcp__bank__pay",
            json!({"to": "ACME", "amount": 42.9}),
            "Use pay on bank?",
            "to: ACME\namount: 42.9",
        ),
    ];
    for (mail, (tool, input, subject, shown)) in cases.into_iter().enumerate() {
        let _hook = hook(&server, &[], &call("PreToolUse", tool, input)).await;
        let mail = server.mail(mail).await;
        let text = mail["text"].as_str().unwrap().replace("\n> ", "\n");
        assert!(
            mail["subject"].as_str().unwrap().starts_with(subject) && text.contains(shown),
            "{text}"
        );
    }
}

#[tokio::test]
async fn other_calls_and_the_clients_own_questions_get_no_decision() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let flags = ["--match", "^git push", "--match", r"\.env$", "--match", "^mcp__bank__"];
    for event in ["PreToolUse", "PermissionRequest"] {
        assert_eq!(
            decision(hook(&server, &[], &call(event, "AskUserQuestion", json!({}))).await).await,
            Value::Null
        );
    }
    for other in [
        bash("git status"),
        call("PreToolUse", "Write", json!({"file_path": "a", "content": "git push"})),
    ] {
        assert_eq!(decision(hook(&server, &flags, &other).await).await, Value::Null);
    }
    let matching = [
        bash("cd app\ngit push"),
        call("PreToolUse", "Read", json!({"file_path": "/.env"})),
        call("PreToolUse", "mcp__bank__pay", json!({})),
    ];
    for (mail, input) in matching.iter().enumerate() {
        let hook = hook(&server, &flags, input).await;
        server.press(mail, "0", "").await;
        assert_eq!(decision(hook).await["permissionDecision"], "allow");
    }
}

#[tokio::test]
async fn every_fault_denies_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    for (flags, input, cause) in [
        (&[][..], bash(&"x".repeat(10_000)), "nobody was asked"),
        (&[], bash(&"x\n".repeat(200_000)), "nobody was asked"),
        (&["--match", "("], bash("ls"), "--match"),
        (&["--except", "a)|(?:b"], bash("ls"), "--except"),
    ] {
        assert_denied(decision(hook(&server, flags, &input).await).await, cause);
    }
    for (name, value, cause) in [
        ("ASKBACK_KEY", "wrong", "not known"),
        ("ASKBACK_KEY", "", "not set"),
        ("ASKBACK_URL", "http://127.0.0.1:1", "cannot reach"),
    ] {
        let mut command = server.client("hook", &["claude-code"]);
        command.env(name, value);
        assert_denied(decision(feed(command, &bash("ls")).await).await, cause);
    }
}

#[tokio::test]
async fn a_call_that_would_outgrow_the_memory_is_denied() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let capped = async |tool: &str, rows: String| {
        let mut hook = Command::new("sh");
        let script = r#"ulimit -d 524288 && exec "$0" hook claude-code"#;
        hook.args(["-c", script, env!("CARGO_BIN_EXE_askback")]).env_clear();
        hook.env("ASKBACK_URL", server.ready("mcp_url")).env("ASKBACK_KEY", server.ready("key"));
        hook.stdout(Stdio::piped()).stderr(Stdio::piped());
        let input = call("PreToolUse", tool, json!({"command": "ls", "rows": "ROWS"}));
        feed(hook, &input.replace(r#""ROWS""#, &rows)).await
    };

    let nested = format!("{}{}0{}", "[".repeat(120), "0,".repeat(499_999), "]".repeat(120));
    for tool in ["mcp__db__insert", "Bash"] {
        assert_denied(decision(capped(tool, nested.clone()).await).await, "nobody was asked");
    }
    for (row, rows, cause) in [("0,", 8_000_000, "values"), ("[[[[0]]]],", 900_000, "arrays")] {
        let (exit, _, stderr) =
            finished(capped("Bash", format!("[{}0]", row.repeat(rows))).await).await;
        assert!(exit == 2 && stderr.contains(cause), "{stderr}");
    }
}

#[tokio::test]
async fn the_timeout_and_an_interrupt_deny_and_cancel_the_question() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    for (mail, name) in ["TERM", "INT", "HUP", "QUIT"].into_iter().enumerate() {
        let interrupted = hook(&server, &[], &bash("ls")).await;
        server.mail(mail).await;
        signal(&interrupted, name);
        assert_denied(decision(interrupted).await, "interrupted");
    }

    assert_denied(decision(hook(&server, &["--timeout", "4"], &bash("ls")).await).await, "timeout");
    assert!(server.press(4, "0", "").await.contains("Nobody answered before the timeout"));
}

#[tokio::test]
async fn an_approval_between_the_last_look_and_the_timeout_counts() {
    let pending = r#""status": "pending", "seconds_left": 60, "retry_after_seconds": 40"#;
    let replies = [pending, r#""status": "answered", "choice_index": 0"#];
    let server = Scripted::start(replies.map(|it| (200, stand_in::question(it))).into()).await;
    let hook = feed(server.client("hook", &["claude-code", "--timeout", "3"]), &bash("ls")).await;
    assert_eq!(decision(hook).await["permissionDecision"], "allow");
    assert!(server.bodies()[1].contains("before the timeout"));
}
