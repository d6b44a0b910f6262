//! `askback wrap` with everything allowed, beside the same Node server called directly.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::percentile;

const STARTS: usize = 50;
const CALLS: usize = 100_000;
const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}}"#;

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

pub(crate) fn run(work: &Path) -> Result<()> {
    let askback = std::env::current_exe()?.with_file_name("askback").display().to_string();
    let script = work.join("echo.cjs").display().to_string();
    let (node, wrap) = (["node", &script], [&askback, "wrap", "--allow", "*", "--"]);
    let wrapped_node = [&wrap[..], &node].concat();

    // `cat` sends the request back at once, so the time is the gateway's own.
    let mut starts = [
        ("The Node server", node.to_vec(), Vec::new()),
        ("The gateway, before `cat`", [&wrap[..], &["cat"]].concat(), Vec::new()),
        ("The gateway, before the Node server", wrapped_node.clone(), Vec::new()),
    ];
    for _ in 0..STARTS {
        for (_, command, times) in &mut starts {
            let start = Instant::now();
            let server = Server::greeted(command)?;
            times.push(start.elapsed());
            server.stop()?;
        }
    }
    println!("| From the start to the first reply | Median, ms | p95, ms |\n|---|---|---|");
    for (name, _, mut times) in starts {
        println!(
            "| {name} | {:.1} | {:.1} |",
            percentile(&mut times, 50),
            percentile(&mut times, 95)
        );
    }

    let mut callees = [
        ("Direct", Server::greeted(&node)?, Vec::new()),
        ("Through the gateway", Server::greeted(&wrapped_node)?, Vec::new()),
    ];
    let mut memory = Vec::new();
    for id in 1..=CALLS {
        let params = json!({"name": "echo", "arguments": {"text": "A line of text. ".repeat(16)}});
        let call = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
            .to_string();
        for (_, server, times) in &mut callees {
            times.push(server.exchange(&call, "A line of text.")?);
        }
        if [1_000, 10_000, CALLS].contains(&id) {
            memory.push(format!("{} after {id} calls", callees[1].1.memory()?));
        }
    }
    println!("\n| A call | Median, ms | p95, ms |\n|---|---|---|");
    for (name, server, mut times) in callees {
        println!(
            "| {name} | {:.3} | {:.3} |",
            percentile(&mut times, 50),
            percentile(&mut times, 95)
        );
        server.stop()?;
    }
    println!("\nThe gateway's resident memory: {}.", memory.join(", "));
    Ok(())
}

impl Server {
    fn greeted(command: &[&str]) -> Result<Self> {
        let mut process = Command::new(command[0])
            .args(&command[1..])
            .envs([("ASKBACK_URL", "http://127.0.0.1:9"), ("ASKBACK_KEY", "unused")])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let output = BufReader::new(process.stdout.take().context("no output")?);
        let mut server = Self { process, output };
        server.exchange(INITIALIZE, "protocolVersion")?;
        Ok(server)
    }

    fn exchange(&mut self, request: &str, expected: &str) -> Result<Duration> {
        let (request, mut reply, start) = (format!("{request}\n"), String::new(), Instant::now());
        self.process.stdin.as_mut().context("no input")?.write_all(request.as_bytes())?;
        self.output.read_line(&mut reply)?;
        let time = start.elapsed();
        ensure!(reply.contains(expected), "the reply was {reply:?}");
        Ok(time)
    }

    fn memory(&self) -> Result<String> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()))?;
        Ok(status
            .lines()
            .find_map(|line| line.strip_prefix("VmRSS:"))
            .context("no VmRSS")?
            .trim()
            .into())
    }

    /// Waiting closes its input.
    fn stop(mut self) -> Result<()> {
        self.process.wait().map(drop).map_err(Into::into)
    }
}
