//! Sending a question by SMS, within the day's allowance.

use askback_core::delivery::{AnswerLink, SendError, SentMessage};
use askback_store::Allowance;
use async_trait::async_trait;

use super::notice::notice_text;
use super::question_text;
use crate::adapter::{Adapter, Sending, lasting};
use crate::{Channels, Services};

pub(crate) struct Sms;

#[async_trait]
impl Adapter for Sms {
    fn is_offered(&self, channels: &Channels) -> bool {
        channels.texter.is_some()
    }

    async fn send(
        &self,
        services: Services<'_>,
        sending: Sending<'_>,
    ) -> Result<Option<SentMessage>, SendError> {
        let Services { store, channels, limits, secret, .. } = services;
        let Sending { delivery, shown, person, web } = sending;
        let texter =
            channels.texter.as_ref().ok_or_else(|| lasting("SMS is off on this server"))?;
        let number = person.number().ok_or_else(|| lasting("no phone is verified"))?;
        let allowance = match shown.question.is_an_announcement() {
            true => Allowance::announcements_by_sms(person, store.now()),
            false => Allowance::daily_sms(person, limits, store.now()),
        };
        if !store.spend(&allowance).await.map_err(table_fault)? {
            let limit = allowance.limit();
            return Err(lasting(&format!("the limit of {limit} texts a day is reached")));
        }
        let link = AnswerLink::sign(secret, delivery).url(web);
        let send = async {
            if shown.question.is_notice {
                return texter.send(number, &notice_text(shown, web)).await;
            }
            let code = match texter.receives() {
                true => store.reserve_code(secret, number, delivery).await.map_err(table_fault)?,
                false => None,
            };
            texter.send(number, &question_text(shown, code, &link)).await
        };
        let sent = send.await;
        if sent.is_err() {
            store.refund(&allowance).await;
        }
        sent.map(|()| None)
    }
}

fn table_fault(error: askback_store::Error) -> SendError {
    tracing::error!(event = "send_fault", %error);
    SendError::Passing("the server could not reach its storage".into())
}
