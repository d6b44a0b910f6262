//! A server that is started as a command, and speaks on its standard input and output.

use std::ffi::{OsStr, OsString};
use std::pin::pin;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::process_group::ProcessGroup;
use super::{Ends, Event};
use crate::MESSAGE_BYTES;

/// Between the end of its output and its exit, whichever comes first.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub(super) fn start(program: &OsStr, arguments: &[OsString], ends: Ends) -> Result<JoinHandle<()>> {
    let mut command = Command::new(program);
    command.args(arguments).env_remove("ASKBACK_KEY");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
    let group = ProcessGroup::around(&mut command).context("cannot start `sh`")?;
    let mut child =
        command.spawn().with_context(|| format!("cannot start {}", program.display()))?;
    let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;

    let Ends { input, events, stopped } = ends;
    tokio::spawn(write(input, stdin));
    Ok(tokio::spawn(async move {
        let ended =
            async { events.send(Event::Ended(run(&mut child, stdout, &events).await)).await };
        tokio::select! {
            _ = ended => {}
            _ = stopped => {}
        }
        group.end(&mut child).await;
    }))
}

async fn write(mut input: mpsc::Receiver<String>, mut stdin: ChildStdin) -> std::io::Result<()> {
    while let Some(mut line) = input.recv().await {
        line.push('\n');
        stdin.write_all(line.as_bytes()).await?;
    }
    Ok(())
}

/// Gives how it ended. A process that it started can keep its output open, so its exit counts too.
async fn run(child: &mut Child, stdout: ChildStdout, events: &mpsc::Sender<Event>) -> String {
    let exited = CancellationToken::new();
    let mut reading = pin!(read(stdout, events, &exited));
    let fault = tokio::select! {
        fault = &mut reading => fault,
        _ = child.wait() => {
            exited.cancel();
            reading.await
        }
    };
    if let Some(fault) = fault {
        return fault;
    }
    match timeout(LAST_WORDS, child.wait()).await {
        Ok(Ok(status)) => format!("the server has ended, with {status}"),
        _ => "the server has closed its output".into(),
    }
}

/// Gives a fault, if one ended it.
async fn read(
    stdout: ChildStdout,
    events: &mpsc::Sender<Event>,
    exited: &CancellationToken,
) -> Option<String> {
    let mut output = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let mut bounded = (&mut output).take(MESSAGE_BYTES as u64 + 1);
        // Only its silence is timed, since the client may be slow to take what it has said.
        tokio::select! {
            read = bounded.read_until(b'\n', &mut line) => read.ok().filter(|&bytes| bytes > 0)?,
            () = async { exited.cancelled().await; sleep(LAST_WORDS).await } => return None,
        };
        line.pop_if(|end| *end == b'\n');
        if line.len() > MESSAGE_BYTES {
            return Some(format!("the server sent a message of over {} MiB", MESSAGE_BYTES >> 20));
        }
        events.send(Event::Message(line)).await.ok()?;
    }
}
