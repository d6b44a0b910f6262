//! Sending a direct message, acknowledging presses in time, and showing votes and outcomes.

use std::time::Duration;

use askback_core::access::Proof;
use askback_core::delivery::{SendError, SentMessage};
use askback_core::people::Channel;
use askback_lambda::outlasting_the_response;
use async_trait::async_trait;
use axum::Json;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use tokio::sync::oneshot;

use super::api::SlackApp;
use super::message::QuestionMessage;
use super::notice::question_or_notice;
use super::press::{Press, Reply};
use crate::adapter::{Adapter, Chat, Redrawing, Sending, lasting};
use crate::{Channels, Services};

/// Slack waits 3 s for its reply, a cold start included.
const PATIENCE: Duration = Duration::from_millis(1_500);

pub(crate) struct Slack;

#[async_trait]
impl Adapter for Slack {
    fn is_offered(&self, channels: &Channels) -> bool {
        channels.slack.is_some()
    }

    async fn send(
        &self,
        services: Services<'_>,
        sending: Sending<'_>,
    ) -> Result<Option<SentMessage>, SendError> {
        let Sending { delivery, shown, person, web } = sending;
        let app = services
            .channels
            .slack
            .as_ref()
            .ok_or_else(|| lasting("Slack is off on this server"))?;
        let user = app.user_with(&person.email).await?;
        let user =
            user.ok_or_else(|| lasting("no full member of the Slack workspace has this address"))?;
        let message = question_or_notice(shown, Some(person.id), web);
        delivery.message_id = Some(app.post(&user.id, message).await?);
        Ok(Some(SentMessage { chat: 0, message: 0, at: services.store.now() }))
    }

    fn as_chat(&self) -> Option<&dyn Chat> {
        Some(self)
    }
}

#[async_trait]
impl Chat for Slack {
    fn path(&self) -> &'static str {
        super::PATH
    }

    async fn receive(
        &self,
        services: Services<'_>,
        headers: &HeaderMap,
        body: &[u8],
    ) -> askback_store::Result<Response> {
        let is_genuine = |app: &SlackApp| app.has_signed(headers, body, services.store.now());
        let Some(app) = services.channels.slack.clone().filter(is_genuine) else {
            return Ok(StatusCode::UNAUTHORIZED.into_response());
        };
        let Some(press) = Press::parse(body) else { return Ok(StatusCode::OK.into_response()) };

        let Services { store, channels, members, limits, secret } = services;
        let (store, channels, members, secret) =
            (store.clone(), channels.clone(), members.clone(), secret.clone());
        let (to_the_dialog, refusal) = oneshot::channel();
        outlasting_the_response(async move {
            let services = Services {
                store: &store,
                channels: &channels,
                members: &members,
                limits,
                secret: &secret,
            };
            let reply = press.handle(services, &app).await;
            match &reply {
                // Sending fails once the response has gone.
                Reply::Refusal(refusal)
                    if press.is_from_a_dialog()
                        && to_the_dialog.send(refusal.to_json()).is_ok() => {}
                _ => press.tell_privately(services, &app, reply).await,
            }
        })
        .await;
        Ok(match tokio::time::timeout(PATIENCE, refusal).await {
            Ok(Ok(refusal)) => Json(refusal).into_response(),
            _ => StatusCode::OK.into_response(),
        })
    }

    async fn redraw(
        &self,
        services: Services<'_>,
        redrawing: Redrawing<'_>,
    ) -> Result<(), SendError> {
        let Redrawing { delivery, sent, shown, person, web, .. } = redrawing;
        // Someone who has turned Slack off learns nothing new there.
        let proof = Proof::Message { channel: Channel::Slack, sent_at: sent.at, from: None };
        let (to, who) = (Some(person.id), services.members.trust(person, proof));
        match who.and(services.channels.slack.as_ref()).zip(delivery.message_id.as_ref()) {
            Some((app, id)) => {
                Ok(app.update(id, QuestionMessage { shown, to, web }.arguments()).await?)
            }
            None => Ok(()),
        }
    }
}
