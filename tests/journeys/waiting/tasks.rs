//! MCP Tasks, for a client that opts in.

use serde_json::{Value, json};

use crate::support::{Agent, App, Fault, Reply, assert_fields, assert_says};

const REVISION: &str = "2026-07-28";
const TASKS: &str = "io.modelcontextprotocol/tasks";
const METHODS: [&str; 3] = ["tasks/get", "tasks/update", "tasks/cancel"];

/// Speaks the revision in which each request names its client's extensions.
struct Client {
    agent: Agent,
    extensions: Value,
}

impl Client {
    fn opting_in(agent: &Agent) -> Self {
        Self { agent: agent.clone(), extensions: json!({TASKS: {}}) }
    }

    async fn send(&self, method: &str, name: &str, mut params: Value) -> Reply {
        params["_meta"] = json!({
            "io.modelcontextprotocol/protocolVersion": REVISION,
            "io.modelcontextprotocol/clientCapabilities": {"extensions": self.extensions},
        });
        let headers =
            [("mcp-protocol-version", REVISION), ("mcp-method", method), ("mcp-name", name)];
        let message = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        self.agent.send(message, &headers).await
    }

    async fn call(&self, tool: &str, arguments: Value) -> Value {
        let params = json!({"name": tool, "arguments": arguments});
        self.send("tools/call", tool, params).await.json["result"].take()
    }

    async fn ask(&self, question: &str) -> Value {
        self.call("ask_human", json!({"question": question, "wait_seconds": 0})).await
    }

    async fn about(&self, task: &Value, method: &str) -> Reply {
        let id = task["taskId"].as_str().unwrap();
        let responses = json!({"choice": {"action": "accept", "content": {"choice": "Yes"}}});
        self.send(method, id, json!({"taskId": id, "inputResponses": responses})).await
    }

    async fn get(&self, task: &Value) -> Value {
        self.about(task, "tasks/get").await.json["result"].take()
    }
}

fn question_of(task: &Value) -> Value {
    json!({"id": task["taskId"]})
}

#[tokio::test]
async fn a_call_holds_and_then_becomes_a_task_that_is_looked_at_less_and_less() {
    let app = App::start().await;
    let client = Client::opting_in(&app.agent);
    let (task, ()) = tokio::join!(client.call("ask_human", json!({"question": "Pay?"})), async {
        app.polls_go_by().await;
        app.pass(45);
    });
    assert_fields!(task, {"resultType": "task", "status": "working", "createdAt": "2030-03-04T09:00:00Z", "pollIntervalMs": 2250});

    app.pass(3000);
    app.wire.take();
    assert_fields!(client.get(&task).await, {"status": "working", "pollIntervalMs": 14_000, "result": null});
    assert_eq!(app.wire.count("* HOLD#"), 0);

    app.last_mail().await.open("Yes").await.press("Yes").await;
    let done = client.get(&task).await;
    assert_fields!(done, {"status": "completed", "lastUpdatedAt": "2030-03-04T09:50:45Z", "pollIntervalMs": null});
    assert_fields!(done["result"]["structuredContent"], {"choice": "Yes"});
    assert_eq!(done["result"], client.call("wait_for_answer", question_of(&task)).await);

    app.pass(task["ttlMs"].as_i64().unwrap() / 1000 - 3046);
    assert_eq!(client.get(&task).await, done, "it is kept for as long as it said");
}

#[tokio::test]
async fn an_answer_within_the_hold_needs_no_task() {
    let app = App::start().await;
    let client = Client::opting_in(&app.agent);
    let (result, _) = tokio::join!(client.call("ask_human", json!({"question": "Pay?"})), async {
        app.polls_go_by().await;
        app.last_mail().await.open("No").await.press("No").await
    });
    assert_fields!(result["structuredContent"], {"status": "answered", "choice": "No"});
}

#[tokio::test]
async fn an_expiry_or_a_dismissal_completes_the_task_and_approves_nothing() {
    let app = App::start().await;
    let client = Client::opting_in(&app.agent);
    let (expired, dismissed) = (client.ask("Soon?").await, client.ask("Pay?").await);
    let mails = app.mails().await;
    let mail = mails.iter().find(|mail| mail.subject == "Pay?").unwrap();
    mail.open("Yes").await.press("Dismiss").await;
    app.pass(3600);
    for (task, status) in [(expired, "expired"), (dismissed, "cancelled")] {
        let done = client.get(&task).await;
        assert_fields!(done, {"status": "completed"});
        assert_fields!(done["result"]["structuredContent"], {"status": status});
        assert_says(&done["result"]["structuredContent"]["message"], "not approval");
    }
}

#[tokio::test]
async fn cancelling_withdraws_the_question_unless_it_was_answered() {
    let app = App::start().await;
    let client = Client::opting_in(&app.agent);
    let answered = client.ask("Pay?").await;
    app.last_mail().await.open("Yes").await.press("Yes").await;
    let open = client.ask("Pay again?").await;
    for (task, status, of_the_question) in
        [(&answered, "completed", "answered"), (&open, "cancelled", "cancelled")]
    {
        for _ in 0..2 {
            assert_fields!(client.about(task, "tasks/cancel").await.json, {"error": null});
            assert_fields!(client.get(task).await, {"status": status});
        }
        assert_fields!(app.agent.look(&question_of(task)).await, {"status": of_the_question});
    }
}

#[tokio::test]
async fn a_client_cannot_answer_by_updating_its_task() {
    let app = App::start().await;
    let client = Client::opting_in(&app.agent);
    let task = client.ask("Pay?").await;
    assert_fields!(client.about(&task, "tasks/update").await.json, {"error": null});
    assert_fields!(client.get(&task).await, {"status": "working"});
}

#[tokio::test]
async fn to_another_account_a_task_is_like_one_that_never_was() {
    let app = App::with(|it| it.admission.allowed = "@example.com".parse().unwrap()).await;
    let owner = Client::opting_in(&app.agent);
    let other = Client::opting_in(&app.connect("other@example.com").await);
    let task = owner.ask("Pay?").await;
    for method in METHODS {
        for task in [&task, &json!({"taskId": "nonsense"})] {
            let id = task["taskId"].as_str().unwrap();
            let message =
                format!("This account has no task `{id}`. Nothing is approved, so do not act.");
            assert_fields!(other.about(task, method).await.json["error"], {"code": -32602, "message": message});
        }
    }
    assert_fields!(owner.get(&task).await, {"status": "working"});
}

#[tokio::test]
async fn a_revoked_connection_learns_no_more_of_its_task() {
    let app = App::start().await;
    let client = Client::opting_in(&app.agent);
    let task = client.ask("Pay?").await;
    app.owner().await.open(&app.web("/settings")).await.press("Revoke").await;
    for method in METHODS {
        assert_eq!(client.about(&task, method).await.status, 401);
    }
}

#[tokio::test]
async fn a_warning_reaches_the_model_and_is_not_hidden_in_a_task() {
    let app = App::start().await;
    let client = Client::opting_in(&app.agent);
    let task = client.ask("Pay?").await;
    assert_fields!(client.ask("Pay?").await["structuredContent"], {"id": task["taskId"], "duplicate": true});

    app.wire.fail("SendEmail", Fault::Refused(400, "MessageRejected"));
    let (unsent, ()) =
        tokio::join!(client.call("ask_human", json!({"question": "Ship?"})), async {
            app.polls_go_by().await;
            app.local.pump().await.unwrap();
        });
    assert_fields!(unsent["structuredContent"], {"status": "pending", "delivery": "failed"});

    let failed_later = client.get(&task).await;
    assert_fields!(failed_later, {"status": "working"});
    assert_says(&failed_later["statusMessage"], "could not be sent");
}

#[tokio::test]
async fn a_fault_names_the_question_and_leaves_it_open() {
    let app = App::start().await;
    let client = Client::opting_in(&app.agent);
    let task = client.ask("Pay?").await;
    for failing in ["GetItem PERSON#", "GetItem QUESTION#"] {
        app.wire.fail(failing, Fault::DOWN);
        let error = client.about(&task, "tasks/get").await.json["error"].take();
        assert_fields!(error, {"code": -32603});
        assert_says(&error["message"], task["taskId"].as_str().unwrap());
        assert_says(&error["message"], "Nothing is approved");
        app.wire.mend();
    }
    assert_fields!(client.get(&task).await, {"status": "working"});
}

#[tokio::test]
async fn only_ask_human_makes_a_task_and_only_for_a_client_that_opts_in() {
    let app = App::start().await;
    let plain = Client { agent: app.agent.clone(), extensions: json!({}) };
    let asked = plain.ask("Pay?").await;
    assert_fields!(asked["structuredContent"], {"status": "pending"});

    let id = &asked["structuredContent"]["id"];
    let look = json!({"id": id, "wait_seconds": 0});
    let looked = Client::opting_in(&app.agent).call("wait_for_answer", look).await;
    assert_fields!(looked["structuredContent"], {"status": "pending"});
    for method in METHODS {
        let refusal = plain.about(&json!({"taskId": id}), method).await;
        assert_fields!(refusal.json["error"], {"code": -32021});
    }
}
