//! `askback wrap`

use std::ffi::OsString;

use anyhow::Result;
use askback_gate::{BadUsage, Exit};
use askback_gateway::{Gateway, Rules, Server};
use reqwest::Url;
use reqwest::header::{HeaderMap, HeaderName, HeaderValue};

use crate::environment;
use crate::last_word::explain;
use crate::signals::any_order_to_stop;

/// Stand in front of an MCP server, and ask before each call of its tools
///
/// Put it in the agent client's settings in place of that server. A call reaches the server only
/// after a Yes, and only once. Everything else passes as it is. It reads ASKBACK_URL and
/// ASKBACK_KEY, and keeps the key from the server.
#[derive(clap::Args)]
pub(crate) struct Wrap {
    /// Do not ask about tools whose names match; may be repeated
    #[arg(long, value_name = "GLOB")]
    allow: Vec<String>,
    /// Refuse tools whose names match, even if they are allowed; may be repeated
    #[arg(long, value_name = "GLOB")]
    deny: Vec<String>,
    /// Add send_feedback to the server's tools
    #[arg(long)]
    feedback: bool,
    /// The address of a remote server, in place of a command
    #[arg(long, conflicts_with = "command")]
    url: Option<String>,
    /// Send this to the remote server; may be repeated
    #[arg(
        long = "header",
        value_name = "NAME: VALUE",
        requires = "url",
        conflicts_with = "command"
    )]
    headers: Vec<String>,
    /// The server's program and its arguments
    #[arg(last = true, required_unless_present = "url", value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Wrap {
    pub(crate) async fn run(self) -> Result<Exit> {
        let (rules, server) = (Rules::new(&self.allow, &self.deny)?, self.server()?);
        let askback = environment::server_and_key().map_err(|error| error.to_string());
        if let Err(why) = &askback {
            explain(&format!("askback: no call can be approved: {why}"));
        }
        let gateway = Gateway { rules, server, askback, adds_feedback: self.feedback };
        gateway.run(any_order_to_stop()?).await.map(|()| Exit::Success)
    }

    fn server(&self) -> Result<Server, BadUsage> {
        if let [program, arguments @ ..] = &self.command[..] {
            return Ok(Server::Command { program: program.clone(), arguments: arguments.into() });
        }
        let url = self.url.as_deref().and_then(|url| Url::parse(url.trim()).ok());
        let url = url.filter(|url| matches!(url.scheme(), "https" | "http"));
        let url = url.ok_or(BadUsage("--url must start with https:// or http://".into()))?;
        // The message leaves the header out, since it is often a secret.
        let headers = self.headers.iter().map(|it| header(it)).collect::<Option<HeaderMap>>();
        let headers =
            headers.ok_or(BadUsage("each --header must be 'NAME: VALUE', on one line".into()))?;
        Ok(Server::Remote { url, headers })
    }
}

fn header(line: &str) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = line.split_once(':')?;
    name.trim().parse().ok().zip(value.trim().parse().ok())
}
