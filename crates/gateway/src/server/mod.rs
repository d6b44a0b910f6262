//! The wrapped server's end. Either kind takes lines, and gives [`Event`]s.

mod command;
mod headers;
mod process_group;
mod remote;

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use askback_gate::command_line;
use reqwest::header::HeaderMap;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use url::Url;

use crate::client::QUEUE;

/// A longer part of a path may be a credential.
const LONGEST_WORD: usize = 16;

pub enum Server {
    Command {
        program: OsString,
        arguments: Vec<OsString>,
    },
    /// It speaks Streamable HTTP.
    Remote {
        url: Url,
        headers: HeaderMap,
    },
}

pub(crate) enum Event {
    Message(Vec<u8>),
    /// It may be there again for the next request. Each has a clause that says what happened.
    Unreachable(String),
    Ended(String),
}

pub(crate) struct Running {
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

/// What a server's task works with.
struct Ends {
    input: mpsc::Receiver<String>,
    events: mpsc::Sender<Event>,
    stopped: oneshot::Receiver<()>,
}

impl Server {
    pub(crate) fn start(&self) -> Result<(mpsc::Sender<String>, mpsc::Receiver<Event>, Running)> {
        let (to_server, input) = mpsc::channel(QUEUE);
        let (events, from_server) = mpsc::channel(QUEUE);
        let (stop, stopped) = oneshot::channel();
        let ends = Ends { input, events, stopped };
        let task = match self {
            Self::Command { program, arguments } => command::start(program, arguments, ends)?,
            Self::Remote { url, headers } => remote::start(url, headers, ends)?,
        };
        Ok((to_server, from_server, Running { stop, task }))
    }

    /// As the person is shown it. Some hosts keep a credential in the path or the query.
    pub(crate) fn address(&self) -> String {
        match self {
            Self::Command { program, arguments } => {
                command_line([program].into_iter().chain(arguments))
            }
            Self::Remote { url, .. } => {
                let shown = |part| if str::len(part) > LONGEST_WORD { "…" } else { part };
                url.origin().ascii_serialization()
                    + &Vec::from_iter(url.path().split('/').map(shown)).join("/")
            }
        }
    }

    /// What tells it from another, secrets included. One command line serves whichever folder it runs in.
    pub(crate) fn identity(&self) -> String {
        match self {
            Self::Command { program, arguments } => {
                format!("{:?}", (program, arguments, std::env::current_dir().ok()))
            }
            Self::Remote { url, headers } => {
                let headers = headers.iter().map(|(name, value)| (name, value.as_bytes()));
                format!("{url} {:?}", Vec::from_iter(headers))
            }
        }
    }

    pub(crate) fn nickname(&self) -> String {
        match self {
            Self::Command { program, .. } => {
                Path::new(program).file_name().unwrap_or(program).display().to_string()
            }
            Self::Remote { url, .. } => url.host_str().unwrap_or_default().into(),
        }
    }
}

impl Running {
    /// Returns once nothing of the server is left.
    pub(crate) async fn stop(self) {
        drop(self.stop);
        _ = self.task.await;
    }
}
