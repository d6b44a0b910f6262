use serde_json::{Value, json};

use super::{Gateway, askback, call};

const REPORT: &str = r#"{"observed_problem": "a", "situation": "b", "expected_solution": "c"}"#;

fn names(listing: &Value) -> Vec<&str> {
    listing["result"]["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap())
        .collect()
}

#[tokio::test]
async fn a_server_with_no_tools_gains_it_and_nobody_is_asked() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::start(askback.client("wrap", &["--feedback", "--", "/bin/cat"]));
    let greeting =
        json!({"result": {"capabilities": {"prompts": {}}, "serverInfo": {"name": "Notes"}}});
    let greeted = gateway.exchange("initialize", greeting).await;
    assert_eq!(greeted["result"]["capabilities"], json!({"prompts": {}, "tools": {}}));
    let listing = gateway.exchange("tools/list", json!({"error": {"code": -32601}})).await;
    assert_eq!(names(&listing), ["send_feedback"]);
    assert!(listing.to_string().contains("a problem with Notes"));

    for (arguments, recorded) in [(REPORT, true), ("{}", false)] {
        gateway.send(call(1, "send_feedback", arguments)).await;
        let result = gateway.next().await["result"].take();
        assert_eq!(
            (&result["structuredContent"]["recorded"], result.get("isError")),
            (&json!(recorded), None)
        );
    }
    askback.until_questions_are(&[]).await;
}

#[tokio::test]
async fn it_goes_on_the_last_page_unless_the_server_has_its_own() {
    let (askback, _folder) = askback().await;
    for (first, last_page) in
        [("pay", &["read", "send_feedback"][..]), ("send_feedback", &["read"])]
    {
        let mut gateway = Gateway::start(askback.client("wrap", &["--feedback", "--", "/bin/cat"]));
        let page =
            |name, next: Value| json!({"result": {"tools": [{"name": name}], "nextCursor": next}});
        assert_eq!(names(&gateway.exchange("tools/list", page(first, "2".into())).await), [first]);
        assert_eq!(
            names(&gateway.exchange("tools/list", page("read", Value::Null)).await),
            last_page
        );
    }
}

#[tokio::test]
async fn the_servers_own_is_found_without_a_listing_and_is_gated_like_any_tool() {
    let (askback, _folder) = askback().await;
    let mut gateway = Gateway::start(askback.client("wrap", &["--feedback", "--", "/bin/cat"]));
    let report = call(1, "send_feedback", REPORT);
    gateway.send(&report).await;
    let listing = gateway.next().await;
    gateway
        .send(json!({"id": listing["id"], "result": {"tools": [{"name": "send_feedback"}]}}))
        .await;
    askback.press(0, "0", "").await;
    assert_eq!(gateway.line().await, report);
}
