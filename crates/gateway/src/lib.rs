//! `askback wrap`: an MCP server on standard input and output, in front of another.
//!
//! Messages pass as the bytes that they came in. Only `tools/call` is held, and only when the
//! [`Rules`] say so. `message` reads what the client sends, `relay` decides what becomes of it, and
//! `holding` sees a call through its question.

mod approvals;
mod catalogue;
mod client;
mod feedback;
mod held;
mod holding;
mod json;
mod layout;
mod message;
mod question;
mod relay;
mod reply;
mod rules;
mod server;

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use askback_core::origin::Origin;
use tokio::time::{sleep, timeout};

use crate::client::Client;
use crate::relay::Relay;
pub use crate::rules::Rules;
pub use crate::server::Server;

/// The longest message, in either direction.
const MESSAGE_BYTES: usize = 64 << 20;
/// For a server to finish what it has begun, once the client has closed its end.
const LAST_REPLIES: Duration = Duration::from_secs(5);

pub struct Gateway {
    pub rules: Rules,
    pub server: Server,
    /// askback's address and key, or why there are none. Only a call that needs them fails.
    pub askback: Result<(Origin, String), String>,
    pub adds_feedback: bool,
}

impl Gateway {
    /// Serves until the client leaves or `stopped` resolves. It fails if the server ends first.
    pub async fn run(self, stopped: impl Future<Output = ()>) -> Result<()> {
        let (to_server, events, running) = self.server.start()?;
        let Client { to_client, from_client, left, written } = client::connect();
        let relay = Arc::new(Relay::new(self, to_client));
        relay.state().to_server = Some(to_server);

        let failure = {
            let (mut stopped, mut replies) = (pin!(stopped), pin!(relay.serve_the_server(events)));
            let (failure, has_more_to_say) = tokio::select! {
                () = relay.serve_the_client(from_client) => (None, true),
                () = async { _ = left.await; sleep(LAST_REPLIES).await } => (None, false),
                why = &mut replies => (Some(why), false),
                () = &mut stopped => (None, false),
            };
            let patience = relay.patience.clone().drop_guard();
            tokio::spawn(async { (sleep(LAST_REPLIES * 2).await, drop(patience)) });
            let last_replies = async {
                tokio::select! {
                    _ = timeout(LAST_REPLIES, replies), if has_more_to_say => {}
                    () = stopped, if has_more_to_say => {}
                    else => {}
                }
                running.stop().await;
            };
            let why = failure.as_deref().unwrap_or("the gateway was closed");
            relay.state().to_server = None;
            tokio::join!(relay.end_held_calls(why), last_replies);
            relay.fail_calls_in_flight(why).await;
            failure
        };
        drop(relay);
        _ = timeout(LAST_REPLIES, written).await;
        failure.map_or(Ok(()), |why| Err(anyhow!(why)))
    }
}
