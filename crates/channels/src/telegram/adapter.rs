//! Sending a question to a chat, taking the webhook's updates, and showing the outcome.

use askback_core::access::{Digest, Proof};
use askback_core::delivery::{AnswerLink, SendError, SentMessage};
use askback_core::people::{Channel, Contact};
use async_trait::async_trait;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};

use super::QuestionMessages;
use super::notice::notice_messages;
use crate::adapter::{Adapter, Chat, Redrawing, Sending, lasting};
use crate::{Channels, Services};

pub(crate) struct Telegram;

#[async_trait]
impl Adapter for Telegram {
    fn is_offered(&self, channels: &Channels) -> bool {
        channels.bot.is_some()
    }

    async fn send(
        &self,
        services: Services<'_>,
        sending: Sending<'_>,
    ) -> Result<Option<SentMessage>, SendError> {
        let Services { store, channels, .. } = services;
        let Sending { delivery, shown, person, web } = sending;
        let bot =
            channels.bot.as_ref().ok_or_else(|| lasting("this server has no Telegram bot"))?;
        let chat =
            person.telegram.as_ref().ok_or_else(|| lasting("no Telegram account is paired"))?.user;
        let quiet = !shown.question.is_trial && person.settings.quiet_until(store.now()).is_some();
        let link = Some(AnswerLink::sign(services.secret, delivery).url(web));
        let mut parts = match shown.question.is_notice {
            true => notice_messages(shown, quiet),
            false => QuestionMessages { shown, delivery: delivery.number, link }.messages(quiet),
        };
        let with_buttons = parts.pop().unwrap_or_default();
        for part in parts.iter().skip(delivery.parts_sent) {
            bot.send(chat, part).await?;
            delivery.parts_sent += 1;
        }
        let message = bot.send(chat, &with_buttons).await?;
        Ok(Some(SentMessage { chat, message, at: store.now() }))
    }

    fn as_chat(&self) -> Option<&dyn Chat> {
        Some(self)
    }
}

#[async_trait]
impl Chat for Telegram {
    fn path(&self) -> &'static str {
        "/telegram"
    }

    /// Telegram repeats whatever gets no 2xx, so only a fault that may pass gets anything else.
    async fn receive(
        &self,
        services: Services<'_>,
        headers: &HeaderMap,
        body: &[u8],
    ) -> askback_store::Result<Response> {
        // Compared as digests, so that the time taken says nothing about the secret.
        let presented = headers.get("x-telegram-bot-api-secret-token").map(Digest::of);
        if presented != Some(Digest::of(services.telegram_webhook_secret())) {
            return Ok(StatusCode::UNAUTHORIZED.into_response());
        }
        let update = serde_json::from_slice(body).unwrap_or_default();
        let is_handled = services.receive_in_order(update).await?;
        Ok(if is_handled { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE }
            .into_response())
    }

    async fn redraw(
        &self,
        services: Services<'_>,
        redrawing: Redrawing<'_>,
    ) -> Result<(), SendError> {
        let Redrawing { delivery, sent, shown, person, drafted, web } = redrawing;
        // A chat that has been removed or replaced learns nothing new.
        let from = Some(Contact::Telegram(sent.chat));
        let proof = Proof::Message { channel: Channel::Telegram, sent_at: sent.at, from };
        let who = services.members.trust(person, proof);
        let Some(bot) = who.and(services.channels.bot.as_ref()) else { return Ok(()) };
        let link = Some(AnswerLink::sign(services.secret, delivery).url(web));
        let message = QuestionMessages { shown, delivery: delivery.number, link }.last(drafted);
        Ok(bot.edit(sent.chat, sent.message, &message).await?)
    }
}

impl Services<'_> {
    pub fn telegram_webhook_secret(self) -> String {
        self.secret.seal("telegram webhook").to_string()
    }
}
