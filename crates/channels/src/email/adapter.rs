//! Sending a question by mail. The answer comes back through its link.

use askback_core::delivery::{AnswerLink, SendError, SentMessage};
use async_trait::async_trait;

use super::agent_notice::notice_mail;
use super::{QuestionMail, announcement};
use crate::adapter::{Adapter, Sending};
use crate::{Channels, Services};

pub(crate) struct Email;

#[async_trait]
impl Adapter for Email {
    fn is_offered(&self, _: &Channels) -> bool {
        true
    }

    async fn send(
        &self,
        services: Services<'_>,
        sending: Sending<'_>,
    ) -> Result<Option<SentMessage>, SendError> {
        let Sending { delivery, shown, person, web } = sending;
        let link = &AnswerLink::sign(services.secret, delivery);
        let mail = match person.is_protected() {
            _ if shown.question.is_notice => notice_mail(shown, web),
            true => announcement(shown, web),
            false => QuestionMail { shown, link, web }.compose(),
        };
        services.channels.mailer.deliver(delivery, &person.email, mail).await.map(|()| None)
    }
}
