//! A running `askback serve`.

use std::path::Path;
use std::process::{Output, Stdio};
use std::time::Duration;

use serde_json::Value;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

pub(crate) const ANY_PORTS: [&str; 4] = ["--port", "0", "--web-port", "0"];

/// With an empty environment, but for what keeps an AWS SDK on this machine.
pub(crate) fn askback(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_askback"));
    command.args(arguments).current_dir(folder).kill_on_drop(true).env_clear();
    command
        .env("AWS_EC2_METADATA_DISABLED", "true")
        .env("AWS_ENDPOINT_URL", "http://127.0.0.1:4566");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// The exit code, standard output and standard error.
pub(crate) async fn finished(child: Child) -> (i32, String, String) {
    let Output { status, stdout, stderr } = child.wait_with_output().await.unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

pub(crate) fn signal(child: &Child, name: &str) {
    let kill = format!("kill -{name} {}", child.id().unwrap());
    std::process::Command::new("sh").args(["-c", &kill]).status().unwrap();
}

pub(crate) struct Server {
    pub(crate) process: Child,
    ready: Value,
    http: reqwest::Client,
}

impl Server {
    pub(crate) async fn start(folder: &Path, flags: &[&str]) -> Self {
        Self::ready_when_printed(askback(folder, &["serve", "--json"]).args(flags).spawn().unwrap())
            .await
    }

    pub(crate) async fn ready_when_printed(mut process: Child) -> Self {
        let line =
            BufReader::new(process.stdout.take().unwrap()).lines().next_line().await.unwrap();
        Self::new(process, serde_json::from_str(&line.expect("serve starts")).unwrap())
    }

    pub(crate) fn new(process: Child, ready: Value) -> Self {
        Self { process, ready, http: reqwest::Client::builder().no_proxy().build().unwrap() }
    }

    pub(crate) fn ready(&self, field: &str) -> &str {
        self.ready[field].as_str().unwrap()
    }

    pub(crate) fn port(&self, field: &str) -> String {
        self.ready(field).rsplit(':').next().unwrap().into()
    }

    pub(crate) fn ask(&self, arguments: &[&str]) -> Command {
        self.client("ask", arguments)
    }

    pub(crate) fn client(&self, name: &str, arguments: &[&str]) -> Command {
        let mut command = askback(Path::new("."), &[name]);
        command
            .args(arguments)
            .env("ASKBACK_URL", self.ready("mcp_url"))
            .env("ASKBACK_KEY", self.ready("key"));
        command
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> Value {
        self.try_post(path, body).await.unwrap()
    }

    pub(crate) async fn try_post(&self, path: &str, body: Value) -> Option<Value> {
        let request = self
            .http
            .post(format!("{}{path}", self.ready("api_url")))
            .bearer_auth(self.ready("key"));
        request.json(&body).send().await.ok()?.json().await.ok()
    }

    pub(crate) async fn get(&self, path: &str) -> Value {
        let request = self.http.get(format!("{}{path}", self.ready("api_url")));
        request.bearer_auth(self.ready("key")).send().await.unwrap().json().await.unwrap()
    }

    pub(crate) async fn mail_count(&self) -> usize {
        self.mails().await.len()
    }

    async fn mails(&self) -> Vec<Value> {
        let request = self.http.get(self.ready("outbox_url")).header("accept", "application/json");
        request.send().await.unwrap().json().await.unwrap()
    }

    /// Waits for the mail with this number, counted from 0.
    pub(crate) async fn mail(&self, number: usize) -> Value {
        for _ in 0..3_000 {
            if let Some(mail) = self.mails().await.get(number) {
                return mail.clone();
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("mail {number} never came");
    }

    /// Presses a button on the page of that mail, and gives the page that follows.
    pub(crate) async fn press(&self, mail: usize, choice: &str, comment: &str) -> String {
        self.submit(mail, &[("choice", choice), ("comment", comment)]).await
    }

    pub(crate) async fn submit(&self, mail: usize, form: &[(&str, &str)]) -> String {
        self.http.post(self.link(mail).await).form(form).send().await.unwrap().text().await.unwrap()
    }

    pub(crate) async fn page(&self, mail: usize) -> String {
        self.http.get(self.link(mail).await).send().await.unwrap().text().await.unwrap()
    }

    async fn link(&self, mail: usize) -> String {
        let mail = self.mail(mail).await;
        let link = mail["text"]
            .as_str()
            .unwrap()
            .split_whitespace()
            .filter(|word| word.starts_with("http"))
            .find_map(|word| word.split_once("/a/"));
        // The mail may name the port of an earlier run.
        let (_, token) = link.unwrap();
        format!("{}/a/{token}", self.ready("web_url"))
    }
}
