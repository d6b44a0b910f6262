//! Claude Code's own questions.

use serde_json::{Value, json};

use super::{assert_denied, bash, call, decision, feed, hook};
use crate::server::{ANY_PORTS, Server};

const FLAGS: &[&str] = &["--questions", "--match", "^git push"];

fn question(text: &str, labels: &[&str], takes_several: bool) -> Value {
    let options = labels.iter().map(|it| json!({"label": it, "description": format!("Why {it}")}));
    json!({"question": text, "header": "Set-up", "options": Value::from_iter(options), "multiSelect": takes_several})
}

fn database() -> Value {
    question("Which database?", &["Postgres", "SQLite"], false)
}

fn asking(event: &str, questions: &[Value]) -> String {
    call(event, "AskUserQuestion", json!({"questions": questions}))
}

#[tokio::test]
async fn a_lone_question_has_options_and_gives_what_was_chosen_or_written() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let cases = [
        ("PreToolUse", "/updatedInput", "1", "", "SQLite"),
        ("PreToolUse", "/updatedInput", "0", "version 16", "Postgres, version 16"),
        ("PermissionRequest", "/decision/updatedInput", "other", "MariaDB", "MariaDB"),
    ];
    for (mail, (event, input, choice, comment, answer)) in cases.into_iter().enumerate() {
        let hook = hook(&server, FLAGS, &asking(event, &[database()])).await;
        server.press(mail, choice, comment).await;
        let expected = json!({"questions": [database()], "answers": {"Which database?": answer}});
        assert_eq!(decision(hook).await.pointer(input), Some(&expected));
    }
    let mail = server.mail(0).await;
    assert_eq!(mail["subject"], "Which database?");
    assert!(mail["text"].as_str().unwrap().contains("- SQLite: Why SQLite"));
}

#[tokio::test]
async fn long_text_is_cut_for_the_buttons_and_comes_back_whole() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let text = "Which? ".repeat(60);
    let [first, second] = ["first", "second"].map(|end| format!("{} {end}", "é".repeat(90)));
    let input = asking("PreToolUse", &[question(&text, &[&first, &second], false)]);
    let hook = hook(&server, FLAGS, &input).await;
    server.press(0, "1", "").await;
    assert_eq!(decision(hook).await["updatedInput"]["answers"], json!({text: second}));
}

#[tokio::test]
async fn with_no_answer_the_keyboard_has_the_question_and_other_calls_are_still_denied() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let input = asking("PreToolUse", &[database()]);
    let dismissed = hook(&server, FLAGS, &input).await;
    server.press(0, "dismiss", "").await;
    assert_eq!(decision(dismissed).await, Value::Null);

    let unanswered = hook(&server, &["--questions", "--timeout", "4"], &input).await;
    assert_eq!(decision(unanswered).await, Value::Null);
    assert!(server.press(1, "0", "").await.contains("Nobody answered before the timeout"));

    let too_long = question(&"x".repeat(20_000), &["A", "B"], false);
    for unfit in [vec![], vec![json!("Which?")], vec![too_long]] {
        let hook = hook(&server, FLAGS, &asking("PreToolUse", &unfit)).await;
        assert_eq!(decision(hook).await, Value::Null);
    }

    let with_a_wrong_key = async |input: &str| {
        let mut command = server.client("hook", &["claude-code", "--questions"]);
        command.env("ASKBACK_KEY", "wrong");
        decision(feed(command, input).await).await
    };
    assert_eq!(with_a_wrong_key(&input).await, Value::Null);
    assert_denied(with_a_wrong_key(&bash("ls")).await, "not known");
}

#[tokio::test]
async fn several_questions_and_multiple_choice_are_one_form() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), &ANY_PORTS).await;
    let checks = question("Which checks?", &["Lint", "Types", "Tests"], true);
    let input = asking("PreToolUse", &[database(), checks]);
    let answers = |database, checks| json!({"Which database?": database, "Which checks?": checks});
    let cases: [(&[_], _); 5] = [
        (
            &[
                ("choice", "0"),
                ("field.choice_1", "SQLite"),
                ("field.choice_2", "Lint"),
                ("field.choice_2", "Tests"),
                ("field.words_2", "Spelling "),
            ],
            answers("SQLite", "Lint, Tests, Spelling"),
        ),
        (
            &[("choice", "0"), ("field.choice_1", "None of these"), ("field.words_1", "MariaDB")],
            answers("MariaDB", "None of these"),
        ),
        (&[("choice", "other"), ("comment", "You choose")], Value::Null),
        (&[("choice", "1"), ("field.words_1", "")], Value::Null),
        (&[("choice", "dismiss")], Value::Null),
    ];
    for (mail, (form, expected)) in cases.into_iter().enumerate() {
        let hook = hook(&server, FLAGS, &input).await;
        server.submit(mail, form).await;
        assert_eq!(decision(hook).await["updatedInput"]["answers"], expected, "case {mail}");
    }
}
