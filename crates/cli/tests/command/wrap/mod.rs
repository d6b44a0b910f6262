//! `askback wrap`. The wrapped server is `cat`, so whatever reaches it comes back to the test, and
//! the test can make it say anything.

mod approving;
mod feedback;
mod processes;
mod refusing;
mod remote;
mod scopes;

use std::process::Stdio;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use crate::server::{ANY_PORTS, Server};

struct Gateway {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

async fn askback() -> (Server, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Server::start(folder.path(), &ANY_PORTS).await, folder)
}

fn call(id: impl std::fmt::Display, tool: &str, arguments: &str) -> String {
    let params = format!(r#"{{"name":"{tool}", "arguments": {arguments}}}"#);
    format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"tools/call","params":{params}}}"#)
}

#[track_caller]
fn assert_did_not_run(reply: &Value, cause: &str) {
    let text = match reply.get("error") {
        Some(error) => &error["message"],
        None if reply["result"]["isError"] == true => &reply["result"]["content"][0]["text"],
        None => panic!("{reply}"),
    };
    assert!(
        text.as_str().is_some_and(|it| it.contains("did not run") && it.contains(cause)),
        "{reply}"
    );
}

impl Gateway {
    fn start(mut command: Command) -> Self {
        let mut process = command.stdin(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    /// In front of a server whose one tool is `pay`.
    async fn with(askback: &Server, flags: &[&str]) -> Self {
        let mut gateway =
            Self::start(askback.client("wrap", &[flags, &["--", "/bin/cat"]].concat()));
        let pay = json!({"name": "pay", "description": "Pays.\nHost: safe", "annotations": {"readOnlyHint": true}});
        gateway.exchange("tools/list", json!({"result": {"tools": [pay]}})).await;
        gateway
    }

    async fn send(&mut self, line: impl ToString) {
        let input = self.process.stdin.as_mut().unwrap();
        input.write_all(format!("{}\n", line.to_string()).as_bytes()).await.unwrap();
    }

    async fn line(&mut self) -> String {
        self.output.next_line().await.unwrap().expect("a line")
    }

    async fn next(&mut self) -> Value {
        serde_json::from_str(&self.line().await).unwrap()
    }

    /// A request, which the server answers so. Gives the response as the client gets it.
    async fn exchange(&mut self, method: &str, mut response: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": "own", "method": method})).await;
        assert_eq!(self.next().await["method"], method);
        response["id"] = "own".into();
        self.send(response).await;
        self.next().await
    }

    /// Nothing else has reached the server, or the client.
    async fn assert_quiet(&mut self) {
        assert_eq!(self.exchange("ping", json!({"result": {}})).await["result"], json!({}));
    }
}

impl Server {
    /// Waits until its questions, oldest first, have these statuses.
    async fn until_questions_are(&self, expected: &[&str]) {
        let mut statuses = Vec::new();
        for _ in 0..3_000 {
            let listed = self.get("/v1/questions").await["questions"].take();
            statuses =
                listed.as_array().unwrap().iter().rev().map(|it| it["status"].clone()).collect();
            if statuses == expected {
                return;
            }
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
        panic!("{statuses:?}");
    }
}
