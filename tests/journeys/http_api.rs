//! The same tools under `/v1`.

use reqwest::Method;
use serde_json::json;

use crate::support::{App, Fault, Reply, assert_fields, assert_says};

#[tokio::test]
async fn a_script_asks_looks_lists_and_cancels() {
    let app = App::start().await;
    let asked =
        app.agent.post("/v1/questions", json!({"question": "Pay?", "wait_seconds": 0})).await.json;
    let path = format!("/v1/questions/{}", asked["id"].as_str().unwrap());

    assert_fields!(app.agent.get(&path).await.json, {"status": "pending", "question": "Pay?"});
    assert_eq!(
        app.agent.get("/v1/questions?status=pending&limit=5").await.json["questions"][0],
        asked
    );

    let cancelled = Reply::to(app.agent.request(Method::POST, &format!("{path}/cancel"))).await;
    assert_fields!(cancelled.json, {"status": "cancelled", "reason": null});
    assert_eq!(
        app.agent.get(&format!("{path}?wait_seconds=45")).await.json,
        app.agent.look(&asked).await
    );
}

#[tokio::test]
async fn every_error_is_a_problem_document_that_approves_nothing() {
    let app = App::start().await;
    let agent = &app.agent;
    let raw = |body: String| Reply::to(agent.request(Method::POST, "/v1/questions").body(body));
    agent.try_ask(json!({"question": "Pay?", "idempotency_key": "k"})).await.unwrap();
    let mut replies = vec![
        (400, Some("question"), agent.post("/v1/questions", json!({})).await),
        (400, Some("order"), agent.get("/v1/questions?order=asc").await),
        (400, None, raw("{\"question\": ".into()).await),
        (400, None, raw("[".repeat(100_000)).await),
        (401, None, agent.with_token("wrong").get("/v1/questions").await),
        (404, Some("id"), agent.get("/v1/questions/%FF").await),
        (404, None, agent.get("/v1/nothing").await),
        (405, None, Reply::to(agent.request(Method::PUT, "/v1/questions")).await),
        (
            409,
            Some("idempotency_key"),
            agent.post("/v1/questions", json!({"question": "?", "idempotency_key": "k"})).await,
        ),
        (413, None, raw(" ".repeat(256 * 1024 + 1)).await),
        (413, None, agent.rpc("ping", json!({"padding": " ".repeat(256 * 1024)})).await),
    ];
    app.wire.fail("*", Fault::DOWN);
    replies.push((503, None, agent.get("/v1/questions").await));

    for (status, field, reply) in replies {
        assert_eq!(
            (reply.status, reply.headers["content-type"].to_str().unwrap()),
            (status, "application/problem+json")
        );
        assert_fields!(reply.json, {"status": status, "field": field});
        assert_says(&reply.json["detail"], "Nothing is approved");
    }
}

#[tokio::test]
async fn the_description_needs_no_key_and_lists_routes_that_exist() {
    let app = App::start().await;
    let document = Reply::to(app.agent.anonymous(Method::GET, "/v1/openapi.json")).await.json;
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(paths.len(), 7);
    for (path, operations) in paths {
        for (method, operation) in operations.as_object().unwrap() {
            let request = app.agent.anonymous(method.to_uppercase().parse().unwrap(), path);
            assert_eq!(Reply::to(request).await.status, 401, "{method} {path}");
            assert_eq!(operation["parameters"][0]["in"] == "path", path.contains("{id}"));
        }
    }
}
