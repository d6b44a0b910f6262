//! The client's end: standard input and output, a message to a line.
//!
//! Each has a thread that nothing waits for, since a read of standard input cannot be cancelled.

use std::io::{self, BufRead, Read, Write};
use std::thread;

use tokio::sync::{mpsc, oneshot};

use crate::MESSAGE_BYTES;

/// Messages that may wait for a slow reader, before their writer has to.
pub(crate) const QUEUE: usize = 16;
/// More than a client has under way, so that its leaving is seen while the server reads nothing.
const READ_AHEAD: usize = 1_024;

/// A line with no end, or `None` for one that was too long to keep.
pub(crate) type Line = Option<Vec<u8>>;

pub(crate) struct Client {
    pub(crate) to_client: mpsc::Sender<Vec<u8>>,
    pub(crate) from_client: mpsc::Receiver<Line>,
    /// Resolves when it has closed its end, though some of its lines may still be waiting.
    pub(crate) left: oneshot::Receiver<()>,
    /// Resolves when all that was sent has been written.
    pub(crate) written: oneshot::Receiver<()>,
}

pub(crate) fn connect() -> Client {
    let (to_client, outgoing) = mpsc::channel(QUEUE);
    let (incoming, from_client) = mpsc::channel(READ_AHEAD);
    let ((is_read, left), (is_written, written)) = (oneshot::channel(), oneshot::channel());
    thread::spawn(move || (read(&incoming), is_read.send(())));
    thread::spawn(move || (write(outgoing), is_written.send(())));
    Client { to_client, from_client, left, written }
}

fn read(incoming: &mpsc::Sender<Line>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        line.pop_if(|end| *end == b'\n');
        let line = Some(line).filter(|line| line.len() <= MESSAGE_BYTES);
        if line.is_none() {
            input.skip_until(b'\n')?;
        }
        incoming.blocking_send(line).map_err(io::Error::other)?;
    }
}

fn write(mut outgoing: mpsc::Receiver<Vec<u8>>) -> io::Result<()> {
    let mut output = io::stdout().lock();
    while let Some(mut message) = outgoing.blocking_recv() {
        message.push(b'\n');
        output.write_all(&message)?;
    }
    Ok(())
}
