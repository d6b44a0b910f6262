use jiff::Timestamp;
use serde_json::{Value, json};

use crate::server::{ANY_PORTS, Server, askback, finished};

#[tokio::test]
async fn notices_stand_among_the_questions() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), &ANY_PORTS).await;
    server.post("/v1/notices", json!({"message": "Started", "context": "Release 1.4"})).await;
    server.mail(0).await;
    server.post("/v1/questions", json!({"question": "Deploy?", "wait_seconds": 0})).await;
    server.process.kill().await.unwrap();

    let export = askback(folder.path(), &["admin", "export", "--data", ".askback"]).spawn();
    let (_, printed, _) = finished(export.unwrap()).await;
    let lines = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(
        Value::from_iter(lines.map(|it| json!([it["type"], it["message"], it["context"]]))),
        json!([["notice", "Started", "Release 1.4"], ["question", null, null]])
    );
}

#[tokio::test]
async fn it_has_whole_questions_and_reports_in_order_and_no_link_or_credential() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Server::start(folder.path(), &ANY_PORTS).await;
    let ask = server.ask(&["Deploy?", "--context", "Release 1.4"]).spawn().unwrap();
    server.press(0, "0", "staging only").await;
    finished(ask).await;
    server
        .post(
            "/v1/feedback",
            json!({"observed_problem": "a", "situation": "b", "expected_solution": "c"}),
        )
        .await;
    for number in 0..60 {
        server.post("/v1/questions", json!({"question": number, "wait_seconds": 0})).await;
    }
    server.mail(60).await;
    server.process.kill().await.unwrap();

    let export = async |flags: &[&str]| {
        finished(
            askback(folder.path(), &["admin", "export", "--data", ".askback"])
                .args(flags)
                .spawn()
                .unwrap(),
        )
        .await
    };
    let (_, printed, _) = export(&[]).await;
    assert!(
        !printed.contains("askback_") && !printed.contains("http") && !printed.contains("null")
    );
    let lines =
        Vec::from_iter(printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    let times = Vec::from_iter(
        lines.iter().map(|line| line["created_at"].as_str().unwrap().parse::<Timestamp>().unwrap()),
    );
    assert!(lines.len() == 62 && times.is_sorted());

    let fields = [
        "/type",
        "/choice",
        "/comment",
        "/answered_by",
        "/answered_via",
        "/connection",
        "/deliveries/0/channel",
        "/deliveries/0/state",
    ];
    let expected = [
        "question",
        "Yes",
        "staging only",
        "owner@example.com",
        "email",
        "Local agent",
        "email",
        "sent",
    ];
    assert_eq!(fields.map(|field| lines[0].pointer(field).unwrap()), expected);
    assert!(lines[0]["context"].as_str().unwrap().starts_with("Release 1.4"));
    assert_eq!([&lines[1]["type"], &lines[1]["situation"]], ["report", "b"]);

    let day = |time: &Timestamp| time.to_string()[..10].to_owned();
    for (since, until, count) in [
        (day(&times[0]), day(&times[61]), 62),
        (times[1].to_string(), times[3].to_string(), 2),
        ("2001-01-01".into(), "2001-01-01".into(), 0),
    ] {
        assert_eq!(export(&["--since", &since, "--until", &until]).await.1.lines().count(), count);
    }
    for (flags, cause) in
        [(["--since", "3/4/2030"], "2030-03-01"), (["--email", "other@example.com"], "no account")]
    {
        let (exit, _, stderr) = export(&flags).await;
        assert!(exit == 2 && stderr.contains(cause), "{stderr}");
    }
}
