//! Slack: direct messages, a policy's channel, and who may press.

mod direct;
mod faults;
mod policy_channel;
mod strangers;

use serde_json::Value;

use crate::support::{App, OWNER, Slack, serial};

/// Asks the owner, and gives the question with its direct message.
async fn ask(app: &App, slack: &Slack) -> (Value, Value) {
    let asked = app.agent.ask(&format!("Pay invoice {}?", serial())).await;
    app.mails().await;
    (asked, slack.message_in(OWNER))
}
