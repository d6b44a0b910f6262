//! The product in local mode, with an agent and a person to use it.

use askback_core::access::Token;
use askback_core::people::Admission;
use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use askback_core::clock::Clock;
use askback_core::feedback::FeedbackSettings;
use askback_core::limits::Limits;
use askback_core::people::Person;
use askback_local::{Local, Options};
use reqwest::header::{COOKIE, SET_COOKIE};
use reqwest::{Client, redirect};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::meter::Meter;

pub(crate) struct Product {
    pub(crate) local: Local,
    pub(crate) meter: Meter,
    pub(crate) owner: Person,
    http: Client,
    folder: TempDir,
}

pub(crate) fn tool_call(tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

impl Product {
    pub(crate) async fn start(clock: Clock, max_holds: u32) -> Result<Self> {
        Self::start_in(tempfile::tempdir()?, clock, max_holds).await
    }

    /// The same table, with nothing left in the engine's memory.
    pub(crate) async fn reopen(self, clock: Clock) -> Result<Self> {
        self.local.stop().await;
        Self::start_in(self.folder, clock, 0).await
    }

    async fn start_in(folder: TempDir, clock: Clock, max_holds: u32) -> Result<Self> {
        let meter = Meter::default();
        let limits = Limits { daily_questions: u32::MAX, max_holds, ..Limits::default() };
        let options = Options {
            data: folder.path().into(),
            limits,
            admission: Admission { allowed: "@example.com".parse()?, guest_questions: 0 },
            clock,
            intercept: Some(meter.intercept()),
            ..Options::default()
        };
        let local =
            Local::start_with(options, FeedbackSettings { daily: u32::MAX, webhook: None }).await?;
        let owner = local
            .data
            .store
            .person_by_email(&local.stack.owner)
            .await?
            .context("there is no owner")?;
        let http = Client::builder().no_proxy().redirect(redirect::Policy::none()).build()?;
        Ok(Self { local, meter, owner, http, folder })
    }

    pub(crate) async fn call(&self, tool: &str, arguments: Value) -> Result<Value> {
        self.call_with(&self.local.key, tool, arguments).await
    }

    pub(crate) async fn call_with(
        &self,
        key: &Token,
        tool: &str,
        arguments: Value,
    ) -> Result<Value> {
        let request = self.http.post(self.local.mcp_url()).bearer_auth(key.expose());
        let request = request
            .header("accept", "application/json, text/event-stream")
            .json(&tool_call(tool, arguments));
        let mut reply: Value = request.send().await?.json().await?;
        ensure!(reply["result"]["structuredContent"].is_object(), "{tool} failed: {reply}");
        Ok(reply["result"]["structuredContent"].take())
    }

    /// With 500 characters of context, and no wait.
    pub(crate) async fn ask(&self, question: &str) -> Result<Value> {
        self.call(
            "ask_human",
            json!({"question": question, "context": "Due today. ".repeat(45), "wait_seconds": 0}),
        )
        .await
    }

    /// Each with its answer link.
    pub(crate) async fn ask_many(&self, count: usize) -> Result<Vec<(Value, String)>> {
        let mut questions = Vec::new();
        for number in 0..count {
            questions.push(self.ask(&format!("Pay invoice {number}?")).await?);
        }
        let mut links = self.links().await?;
        let with_its_link = |question: Value| {
            let link = question["question"].as_str().and_then(|text| links.remove(text));
            Ok((question, link.context("it was not mailed")?))
        };
        questions.into_iter().map(with_its_link).collect()
    }

    /// By `tasks/get`.
    pub(crate) async fn task(&self, id: &str) -> Result<Value> {
        let revision = "2026-07-28";
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": revision,
            "io.modelcontextprotocol/clientCapabilities": {"extensions": {"io.modelcontextprotocol/tasks": {}}},
        });
        let request = (self.http.post(self.local.mcp_url()).bearer_auth(self.local.key.expose()))
            .header("mcp-protocol-version", revision)
            .header("mcp-method", "tasks/get")
            .header("mcp-name", id)
            .json(&json!({"jsonrpc": "2.0", "id": 1, "method": "tasks/get", "params": {"taskId": id, "_meta": meta}}));
        let mut reply: Value = request.send().await?.json().await?;
        ensure!(reply["result"].is_object(), "tasks/get failed: {reply}");
        Ok(reply["result"].take())
    }

    /// By the HTTP API.
    pub(crate) async fn question(&self, id: &str) -> Result<Value> {
        let request = self.http.get(format!("{}/v1/questions/{id}", self.local.stack.api));
        Ok(request.bearer_auth(self.local.key.expose()).send().await?.json().await?)
    }

    /// The answer link of each question that was mailed, by its text.
    pub(crate) async fn links(&self) -> Result<HashMap<String, String>> {
        self.local.pump().await?;
        let mails: Vec<Value> = self
            .http
            .get(&self.local.outbox_url)
            .header("accept", "application/json")
            .send()
            .await?
            .json()
            .await?;
        let link = |mail: &Value| {
            let link =
                mail["text"].as_str()?.split_whitespace().find(|word| word.contains("/a/"))?;
            Some((mail["subject"].as_str()?.into(), link.into()))
        };
        Ok(mails.iter().filter_map(link).collect())
    }

    pub(crate) async fn open(&self, url: &str, cookie: &str) -> Result<()> {
        let page = self.http.get(url).header(COOKIE, cookie).send().await?;
        ensure!(page.status() == 200, "a page answered {}", page.status());
        page.bytes().await?;
        Ok(())
    }

    pub(crate) async fn press(&self, link: &str) -> Result<()> {
        self.http.post(link).form(&[("choice", "0")]).send().await?.error_for_status()?;
        Ok(())
    }

    pub(crate) async fn cookie(&self) -> Result<String> {
        let invitation = self.local.data.store.invite(&self.owner).await?;
        let page = self
            .http
            .post(format!("{}/sign-in/link/{}", self.local.stack.web, invitation.expose()))
            .send()
            .await?;
        let cookie =
            page.headers().get(SET_COOKIE).context("the link did not sign in")?.to_str()?;
        Ok(cookie.split(';').next().unwrap_or_default().into())
    }
}
