//! Loopback servers that say what a test tells them to.

use std::path::Path;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{StatusCode, Uri};
use axum::routing::any;
use tokio::net::TcpListener;
use tokio::process::Command;

use crate::server::askback;

pub(crate) async fn listen(router: Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, router).into_future());
    url
}

pub(crate) fn question(fields: &str) -> String {
    format!(r#"{{"id": "q_{}", {fields}}}"#, "0".repeat(32))
}

/// Gives these replies in turn under `/v1/questions` and `/v1/notices`, and then the last one again.
pub(crate) struct Scripted {
    url: String,
    requests: Arc<Mutex<Vec<(Uri, String)>>>,
}

impl Scripted {
    pub(crate) async fn start(replies: Vec<(u16, String)>) -> Self {
        let requests = Arc::<Mutex<Vec<_>>>::default();
        let seen = requests.clone();
        let reply = any(async move |uri: Uri, body: String| {
            let mut seen = seen.lock().unwrap();
            let (status, reply) = replies[seen.len().min(replies.len() - 1)].clone();
            seen.push((uri, body));
            (StatusCode::from_u16(status).unwrap(), reply)
        });
        let router = Router::new()
            .route("/v1/notices", reply.clone())
            .route("/v1/questions", reply.clone())
            .route("/v1/questions/{*rest}", reply);
        Self { url: listen(router).await, requests }
    }

    pub(crate) fn client(&self, name: &str, arguments: &[&str]) -> Command {
        let mut command = askback(Path::new("."), &[name]);
        command.args(arguments).env("ASKBACK_URL", &self.url).env("ASKBACK_KEY", "key");
        command
    }

    pub(crate) fn bodies(&self) -> Vec<String> {
        self.requests.lock().unwrap().iter().map(|(_, body)| body.clone()).collect()
    }

    pub(crate) fn queries(&self) -> Vec<String> {
        let requests = self.requests.lock().unwrap();
        requests.iter().map(|(uri, _)| uri.query().unwrap_or_default().into()).collect()
    }
}
