//! From a process's start to its first tool reply, through a loopback Lambda runtime API.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use askback_core::clock::Clock;
use aws_smithy_runtime_api::client::http::HttpConnector;
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::{Semaphore, mpsc};

use crate::meter::Meter;
use crate::percentile;
use crate::product::{Product, tool_call};

const ROUNDS: usize = 100;

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub(crate) async fn run(work: &Path) -> Result<()> {
    let product = Product::start(Clock::default(), 0).await?;
    let event = event(&product, product.ask("Pay?").await?["id"].take());
    let port = listen(table(product.meter.clone())).await?;
    let mut tls = Process(
        Command::new("node")
            .args(["tls.cjs", &port.to_string()])
            .current_dir(work)
            .stdout(Stdio::piped())
            .spawn()?,
    );
    let tls_port = BufReader::new(tls.0.stdout.take().context("no output")?)
        .lines()
        .next()
        .context("no port")??;

    let settings = [
        ("PATH", std::env::var("PATH")?),
        ("AWS_ENDPOINT_URL", format!("https://127.0.0.1:{tls_port}")),
        // It stands for the one of Amazon's roots that DynamoDB's certificate leads to.
        ("ASKBACK_EXTRA_ROOT", std::fs::read_to_string(work.join("cert.pem"))?),
        ("ASKBACK_OWNER_EMAIL", product.owner.email.to_string()),
        ("ASKBACK_WEB_URL", product.local.stack.web.to_string()),
    ];
    let other =
        std::env::var_os("ASKBACK_OTHER_MCP").map(|path| (Command::new(path), "The other build"));
    let programs = [
        (Command::new(work.join("bootstrap")), "askback"),
        (Command::new("node"), "TypeScript SDK"),
    ];
    let programs = programs.into_iter().chain(other);
    let mut programs =
        Vec::from_iter(programs.map(|(command, name)| (command, name, Vec::new(), Vec::new())));
    programs[1].0.arg("baseline.cjs");
    for (command, ..) in &mut programs {
        command.current_dir(work).env_clear().envs(LAMBDA).envs(settings.clone());
    }
    // The first round fills the page cache for both.
    for round in 0..=ROUNDS {
        // Whichever starts after Node.js finds the processor's caches cold.
        let mut turns = Vec::from_iter(&mut programs);
        fastrand::shuffle(&mut turns);
        for (command, _, times, memories) in turns {
            let (time, kib) = cold_start(command, &event).await?;
            if round > 0 {
                times.push(time);
                memories.push(kib);
            }
        }
    }

    println!("| Server | Median, ms | p95, ms | Peak memory, MiB |\n|---|---|---|---|");
    let results = Vec::from_iter(programs.into_iter().map(|(_, name, mut times, memories)| {
        let (median, mib) =
            (percentile(&mut times, 50), memories.iter().sum::<f64>() / ROUNDS as f64 / 1024.0);
        println!("| {name} | {median:.1} | {:.1} | {mib:.1} |", percentile(&mut times, 95));
        (median, mib)
    }));
    let (ours, baseline) = (results[0], results[1]);
    println!(
        "\n{:.1} times faster, in {:.0}% of the memory.",
        baseline.0 / ours.0,
        100.0 * ours.1 / baseline.1
    );
    if let Some(other) = results.get(2) {
        println!(
            "It takes {:.0}% less time than the other build.",
            100.0 * (1.0 - ours.0 / other.0)
        );
    }
    println!("The zip is {:.2} MB.", work.join("mcp.zip").metadata()?.len() as f64 / 1e6);
    Ok(())
}

const LAMBDA: [(&str, &str); 11] = [
    ("NODE_NO_WARNINGS", "1"),
    ("AWS_EC2_METADATA_DISABLED", "true"),
    ("AWS_ACCESS_KEY_ID", "test"),
    ("AWS_SECRET_ACCESS_KEY", "test"),
    ("AWS_REGION", "us-east-1"),
    ("AWS_LAMBDA_FUNCTION_NAME", "mcp"),
    ("AWS_LAMBDA_FUNCTION_MEMORY_SIZE", "256"),
    ("AWS_LAMBDA_FUNCTION_VERSION", "1"),
    ("SSL_CERT_FILE", "roots.pem"),
    ("NODE_EXTRA_CA_CERTS", "cert.pem"),
    ("ASKBACK_TABLE", "askback"),
];

/// The time to the reply, and the peak resident memory in KiB.
async fn cold_start(command: &mut Command, event: &str) -> Result<(Duration, f64)> {
    let (event, once, (replied, mut replies)) =
        (event.to_owned(), Arc::new(Semaphore::new(1)), mpsc::unbounded_channel());
    let next = async move || {
        once.acquire().await.map(|permit| permit.forget()).ok();
        let headers = [
            ("lambda-runtime-aws-request-id", "1"),
            ("lambda-runtime-deadline-ms", "9999999999999"),
            (
                "lambda-runtime-invoked-function-arn",
                "arn:aws:lambda:us-east-1:000000000000:function:mcp",
            ),
        ];
        (headers, event)
    };
    let respond = async move |reply: String| {
        _ = replied.send((Instant::now(), reply));
        StatusCode::ACCEPTED
    };
    let port = listen(
        Router::new()
            .route("/2018-06-01/runtime/invocation/next", get(next))
            .fallback(post(respond)),
    )
    .await?;

    let start = Instant::now();
    let process =
        Process(command.env("AWS_LAMBDA_RUNTIME_API", format!("127.0.0.1:{port}")).spawn()?);
    let (end, reply) =
        tokio::time::timeout(Duration::from_secs(30), replies.recv()).await?.context("no reply")?;
    ensure!(reply.contains("Pay?"), "the reply is not the question: {reply}");

    let status = std::fs::read_to_string(format!("/proc/{}/status", process.0.id()))?;
    let peak = status
        .lines()
        .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
    Ok((end - start, peak.context("no VmHWM")?))
}

fn event(product: &Product, id: Value) -> String {
    let event = json!({
        "version": "2.0",
        "rawPath": "/mcp",
        "rawQueryString": "",
        "headers": {
            "host": "mcp.example",
            "authorization": format!("Bearer {}", product.local.key.expose()),
            "accept": "application/json, text/event-stream",
            "content-type": "application/json",
        },
        "requestContext": {"domainName": "mcp.example", "stage": "$default", "timeEpoch": 0, "http": {"method": "POST", "path": "/mcp"}},
        "body": tool_call("wait_for_answer", json!({"id": id, "wait_seconds": 0})).to_string(),
        "isBase64Encoded": false,
    });
    event.to_string()
}

/// Local mode's table, over HTTP.
fn table(meter: Meter) -> Router {
    Router::new().fallback(async move |headers: HeaderMap, body: String| {
        let mut request = HttpRequest::new(body.into());
        let target =
            headers.get("x-amz-target").and_then(|target| target.to_str().ok()).unwrap_or_default();
        request.headers_mut().insert("x-amz-target", target.to_owned());
        let response = meter.call(request).await.map_err(|_| StatusCode::BAD_GATEWAY)?;
        let status = StatusCode::from_u16(response.status().as_u16())
            .map_err(|_| StatusCode::BAD_GATEWAY)?;
        Ok::<_, StatusCode>((status, response.body().bytes().unwrap_or_default().to_vec()))
    })
}

async fn listen(router: Router) -> Result<u16> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let port = listener.local_addr()?.port();
    tokio::spawn(
        axum::serve(listener.tap_io(|socket| _ = socket.set_nodelay(true)), router).into_future(),
    );
    Ok(port)
}
