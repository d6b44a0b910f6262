use serde_json::Value;
use tempfile::TempDir;

use crate::server::{ANY_PORTS, Server, askback, finished};

/// The example in the docs.
fn example() -> &'static str {
    let docs = include_str!("../../../../docs/teams.md");
    docs.split("```toml\n").nth(1).unwrap().split("```").next().unwrap()
}

struct Folder(TempDir);

impl Folder {
    async fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.serve().await.process.kill().await.unwrap();
        folder
    }

    async fn serve(&self) -> Server {
        let mut serve = askback(self.0.path(), &["serve", "--json"]);
        Server::ready_when_printed(
            serve.args(ANY_PORTS).env("ASKBACK_ALLOWED_EMAILS", "@example.com").spawn().unwrap(),
        )
        .await
    }

    async fn admin(&self, arguments: &[&str]) -> (i32, String, String) {
        finished(
            askback(self.0.path(), &["admin"])
                .args(arguments)
                .args(["--data", ".askback"])
                .spawn()
                .unwrap(),
        )
        .await
    }

    async fn apply(&self, file: impl AsRef<[u8]>, flags: &[&str]) -> (i32, String, String) {
        std::fs::write(self.0.path().join("team.toml"), file).unwrap();
        self.admin(&[&["team", "apply", "team.toml"], flags].concat()).await
    }

    async fn shown(&self) -> String {
        self.admin(&["team", "show", " platform"]).await.1
    }
}

#[tokio::test]
async fn a_file_as_people_save_it_makes_the_team_that_show_prints_back() {
    let folder = Folder::new().await;
    let (_, planned, _) = folder.apply(example(), &["--dry-run"]).await;
    assert!(
        planned.contains("a dry run") && planned.contains("Added third@example.com."),
        "{planned}"
    );
    assert_eq!(folder.shown().await, "");

    let messy =
        example().replace('\n', "\r\n").replace("\"first@example.com\"", "\" First@Example.COM \"");
    let (exit, done, errors) = folder.apply(format!("\u{feff}{messy}"), &[]).await;
    assert_eq!((exit, &*errors), (0, ""));
    assert_eq!(done.split_once('\n').unwrap().1, planned.split_once('\n').unwrap().1);
    assert_eq!(folder.shown().await, example());
    assert_eq!(folder.apply(example(), &[]).await.1, "Platform: nothing to change.\n");
}

#[tokio::test]
async fn a_bad_file_is_refused_with_its_line_and_cause_and_changes_nothing() {
    let folder = Folder::new().await;
    folder.apply(example(), &[]).await;
    folder.admin(&["key", "--team", "Platform", "--policy", "Production"]).await;
    for (old, new, expected) in [
        ("days = 7", "dayz = 7", "line 8: unknown field `dayz`"),
        ("days = 7", "days = 0", "line 8: A turn lasts from 1 to 90 days"),
        (
            "members = [",
            "members = [\"THIRD@example.com\", ",
            "line 3: third@example.com is a member already",
        ),
        (
            "members = [",
            "members = [\"x@elsewhere.example\", ",
            "line 3: This server does not let x@elsewhere.example in",
        ),
        ("admins = [\"owner@example.com\"]", "admins = []", "line 2: A team needs an admin"),
        ("[Europe/Paris]", "", "line 7: expected a time with its zone"),
        (
            "[\"everyone\"]",
            "[\n\"stranger@example.com\"]",
            "line 12: stranger@example.com is not a member",
        ),
        ("[\"everyone\"]", "[\"all\\u001b[2J\"]", "line 11: “all"),
        ("after_minutes = 10", "after_minutes = -1", "line 11: Step 2 must come"),
        ("approvals = 2", "approvals = 4", "line 14: This policy can never be met"),
        ("policies.production", "policies.Default", "line 13: another policy has this name"),
        ("policies.production", "policies.other", "the connection “Agent key” uses it"),
    ] {
        let (exit, _, errors) = folder.apply(example().replacen(old, new, 1), &[]).await;
        assert!(
            exit == 2 && errors.contains(expected) && !errors.contains('\u{1b}'),
            "{new}: {errors}"
        );
    }
    for (file, cause) in
        [(vec![0xff, 0xfe, b'n', 0], "UTF-8"), (vec![b'#'; 300_000], "at most 256 KiB")]
    {
        assert!(folder.apply(file, &[]).await.2.contains(cause));
    }
    assert_eq!(folder.shown().await, example());
}

#[tokio::test]
async fn a_gate_runs_on_two_plain_approvals_and_the_export_has_them() {
    let folder = Folder::new().await;
    folder.apply(example(), &[]).await;
    let (exit, _, errors) =
        folder.admin(&["key", "--team", "Platform", "--policy", "staging"]).await;
    assert!(exit == 2 && errors.contains("one of: default, production"), "{errors}");
    let (_, key, _) = folder.admin(&["key", "--team", "Platform", "--policy", "production"]).await;
    let mut server = folder.serve().await;

    // Each question is mailed to three people, and its outcome to two.
    for (first_mail, votes, exit, printed) in [
        (0, [("0", ""), ("0", "")], 0, "deployed\n"),
        (5, [("0", "staging only"), ("0", "")], 1, ""),
        (10, [("0", ""), ("1", "")], 4, ""),
    ] {
        let gate = server
            .client("run", &["--", "/bin/echo", "deployed"])
            .env("ASKBACK_KEY", key.trim())
            .spawn()
            .unwrap();
        server.mail(first_mail + 2).await;
        for (place, (choice, comment)) in votes.into_iter().enumerate() {
            server.press(first_mail + place, choice, comment).await;
        }
        let (code, output, errors) = finished(gate).await;
        assert_eq!((code, &*output), (exit, printed), "{errors}");
        server.mail(first_mail + 4).await;
    }
    server.process.kill().await.unwrap();

    let (_, printed, _) = folder.admin(&["export", "--team", "Platform"]).await;
    let lines =
        Vec::from_iter(printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(
        [&lines[0]["type"], &lines[0]["by"], &lines[1]["policy"]],
        ["team_change", "askback admin", "production"]
    );
    assert_eq!(
        [&lines[1]["asked"], &lines[1]["answers"]].map(|it| it.as_array().unwrap().len()),
        [3, 2]
    );
}
