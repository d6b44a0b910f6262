//! What a channel's folder provides.

use askback_core::delivery::{Delivery, SendError, SentMessage};
use askback_core::origin::Origin;
use askback_core::people::Person;
use askback_core::text::Text;
use async_trait::async_trait;
use axum::http::HeaderMap;
use axum::response::Response;

use crate::{Channels, Services, Shown};

/// One attempt at one delivery.
pub struct Sending<'a> {
    /// A channel that sends several messages notes on it how far it got.
    pub delivery: &'a mut Delivery,
    pub shown: Shown<'a>,
    pub person: &'a Person,
    /// Where answer links lead.
    pub web: &'a Origin,
}

/// A message in a chat, and what it is to show now.
pub struct Redrawing<'a> {
    pub delivery: &'a Delivery,
    pub sent: SentMessage,
    pub shown: Shown<'a>,
    pub person: Person,
    /// A comment that the person has begun.
    pub drafted: Option<&'a Text>,
    pub web: &'a Origin,
}

#[async_trait]
pub(crate) trait Adapter: Sync {
    /// Whether this stack is set up for the channel.
    fn is_offered(&self, channels: &Channels) -> bool;

    /// A chat gives the message that has the buttons, so that it can later show the outcome.
    /// A notice goes with no way to answer, and its message is never edited.
    async fn send(
        &self,
        services: Services<'_>,
        sending: Sending<'_>,
    ) -> Result<Option<SentMessage>, SendError>;

    fn as_chat(&self) -> Option<&dyn Chat> {
        None
    }
}

/// A channel whose messages have buttons, and can be edited.
#[async_trait]
pub(crate) trait Chat: Sync {
    /// Where the provider posts, on the person's side.
    fn path(&self) -> &'static str;

    async fn receive(
        &self,
        services: Services<'_>,
        headers: &HeaderMap,
        body: &[u8],
    ) -> askback_store::Result<Response>;

    /// Shows the votes so far, or replaces the buttons with how the question ended.
    async fn redraw(
        &self,
        services: Services<'_>,
        redrawing: Redrawing<'_>,
    ) -> Result<(), SendError>;
}

pub(crate) fn lasting(reason: &str) -> SendError {
    SendError::Lasting(reason.into())
}
