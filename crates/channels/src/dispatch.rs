//! From a [`Channel`] to its folder.

use axum::response::{IntoResponse, Response};
use std::time::Duration;

use askback_core::delivery::{SendError, SentMessage};
use askback_core::people::Channel;
use axum::http::{HeaderMap, StatusCode};

use crate::adapter::{Adapter, Chat, Redrawing, Sending};
use crate::{Channels, Services};

/// Well inside a delivery's lease, and the notifier's own timeout.
const LONGEST_SEND: Duration = Duration::from_secs(25);

macro_rules! define_adapter {
    ($($variant:ident, $name:ident, $delay:literal, $waits:literal;)+) => {
        fn adapter(channel: Channel) -> &'static dyn Adapter {
            match channel {
                $(Channel::$variant => &crate::$name::$variant,)+
            }
        }
    };
}

askback_core::with_every_channel!(define_adapter);

impl Channels {
    pub fn offer(&self, channel: Channel) -> bool {
        adapter(channel).is_offered(self)
    }

    /// Where that chat's provider posts.
    pub fn path_of(chat: Channel) -> &'static str {
        adapter(chat).as_chat().map_or("/", Chat::path)
    }

    /// The channels whose messages have buttons, whether or not this stack offers them.
    pub fn chats() -> impl Iterator<Item = Channel> {
        Channel::ALL.into_iter().filter(|&channel| adapter(channel).as_chat().is_some())
    }
}

impl Services<'_> {
    pub async fn send(self, sending: Sending<'_>) -> Result<Option<SentMessage>, SendError> {
        let has_an_outcome_to_show = !sending.shown.question.is_notice;
        let send = adapter(sending.delivery.to.channel).send(self, sending);
        let timed_out = |_| SendError::Passing("sending took too long".into());
        let sent = tokio::time::timeout(LONGEST_SEND, send).await.map_err(timed_out)??;
        Ok(sent.filter(|_| has_an_outcome_to_show))
    }

    pub async fn receive(
        self,
        channel: Channel,
        headers: &HeaderMap,
        body: &[u8],
    ) -> askback_store::Result<Response> {
        match adapter(channel).as_chat() {
            Some(chat) => chat.receive(self, headers, body).await,
            None => Ok(StatusCode::NOT_FOUND.into_response()),
        }
    }

    pub async fn redraw(self, redrawing: Redrawing<'_>) -> Result<(), SendError> {
        match adapter(redrawing.delivery.to.channel).as_chat() {
            Some(chat) => chat.redraw(self, redrawing).await,
            None => Ok(()),
        }
    }
}
