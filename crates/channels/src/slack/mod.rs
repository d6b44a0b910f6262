//! Slack: direct messages, and one message in a policy's channel. An agent's text is only ever
//! `plain_text`, so it can neither mention, link nor format.

mod adapter;
mod api;
mod blocks;
mod dialog;
mod inputs;
mod manifest;
mod message;
mod notice;
mod policy_channel;
mod press;
mod signature;

pub(crate) use self::adapter::Slack;
pub use self::api::{SlackApp, SlackError};
pub use self::manifest::{SCOPES, manifest};
pub use self::policy_channel::PolicyChannel;

const PATH: &str = "/slack/interactions";
