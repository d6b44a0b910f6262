//! The one message that a whole team sees, and the mentions in its thread.

use askback_core::delivery::SendError;
use askback_core::origin::Origin;
use askback_core::people::EmailAddress;
use futures_util::{StreamExt, TryStreamExt, stream};
use serde_json::Value;

use super::api::{SlackApp, SlackError};
use super::message::{arguments, escaped};
use super::notice::question_or_notice;
use crate::Shown;

const LOOKUPS_AT_ONCE: usize = 5;

pub struct PolicyChannel<'a> {
    pub app: &'a SlackApp,
    pub shown: Shown<'a>,
    pub web: &'a Origin,
}

impl PolicyChannel<'_> {
    /// Gives the message's id.
    pub async fn post(&self, channel: &str) -> Result<String, SendError> {
        Ok(self.app.post(channel, self.message()).await?)
    }

    pub async fn redraw(&self, message: &str) -> Result<(), SendError> {
        Ok(self.app.update(message, self.message()).await?)
    }

    /// Whoever is not in the workspace is named by their address.
    pub async fn mention(&self, message: &str, people: &[&EmailAddress]) -> Result<(), SendError> {
        let lookups = Vec::from_iter(people.iter().map(|email| self.name_of(email)));
        let names: Vec<String> =
            stream::iter(lookups).buffered(LOOKUPS_AT_ONCE).try_collect().await?;
        let (channel, ts) = message.split_once(' ').unwrap_or_default();
        let mut reply = arguments(&self.shown.reader.words.now_also_asked(names.join(", ")), None);
        (reply["thread_ts"], reply["mrkdwn"]) = (ts.into(), true.into());
        Ok(self.app.post(channel, reply).await.map(drop)?)
    }

    async fn name_of(&self, email: &EmailAddress) -> Result<String, SlackError> {
        Ok(self
            .app
            .user_with(email)
            .await?
            .map_or_else(|| escaped(&email.to_string()), |user| format!("<@{}>", user.id)))
    }

    fn message(&self) -> Value {
        question_or_notice(self.shown, None, self.web)
    }
}
