//! Mail, through SES.

mod adapter;
mod agent_notice;
mod announcement;
mod bounce;
mod code;
mod notice;
mod outcome;
mod question;
mod subject;

use askback_core::delivery::{Delivery, SendError};
use askback_core::people::EmailAddress;
use aws_config::SdkConfig;
use aws_sdk_sesv2::Client;
use aws_sdk_sesv2::error::BuildError;
use aws_sdk_sesv2::types::{
    Body, Content, Destination, EmailContent, Message, MessageHeader, MessageTag,
};

pub(crate) use adapter::Email;
pub use announcement::announcement;
pub use bounce::Bounce;
pub use code::code_mail;
pub use notice::notice;
pub use outcome::outcome_mail;
pub use question::QuestionMail;

#[derive(Debug)]
pub struct Mail {
    subject: String,
    text: String,
    html: String,
}

#[derive(Clone, Debug)]
pub struct Mailer {
    client: Client,
    sender: EmailAddress,
    /// SES tells of bounces through it.
    configuration_set: Option<String>,
}

impl Mailer {
    pub fn new(aws: &SdkConfig, sender: EmailAddress) -> Self {
        Self { client: Client::new(aws), sender, configuration_set: None }
    }

    pub(crate) fn with_configuration_set(self, configuration_set: Option<String>) -> Self {
        Self { configuration_set, ..self }
    }

    pub async fn send(&self, to: &EmailAddress, mail: Mail) -> Result<(), SendError> {
        self.send_tagged(to, mail, None).await
    }

    /// A [`Bounce`] of this mail will name its delivery.
    pub async fn deliver(
        &self,
        delivery: &Delivery,
        to: &EmailAddress,
        mail: Mail,
    ) -> Result<(), SendError> {
        let value = format!("{}-{}", delivery.question, delivery.number);
        let tag = MessageTag::builder().name(bounce::DELIVERY_TAG).value(value).build();
        self.send_tagged(to, mail, Some(tag.expect("the required fields are set"))).await
    }

    async fn send_tagged(
        &self,
        to: &EmailAddress,
        mail: Mail,
        tag: Option<MessageTag>,
    ) -> Result<(), SendError> {
        let message = mail.into_message().expect("the required fields are set");
        let request = (self.client.send_email())
            .set_configuration_set_name(self.configuration_set.clone())
            .set_email_tags(tag.map(|tag| vec![tag]))
            .from_email_address(format!("askback <{}>", self.sender))
            .destination(Destination::builder().to_addresses(to.to_string()).build())
            .content(EmailContent::builder().simple(message).build());
        request.send().await.map(drop).map_err(|error| crate::aws::explain("SES", &error))
    }
}

impl Mail {
    fn into_message(self) -> Result<Message, BuildError> {
        let utf8 = |data: String| Content::builder().data(data).charset("UTF-8").build();
        // Keeps out-of-office replies away from the sender.
        let automatic = MessageHeader::builder().name("Auto-Submitted").value("auto-generated");
        let message = Message::builder()
            .subject(utf8(subject::fit(&self.subject))?)
            .body(Body::builder().text(utf8(self.text)?).html(utf8(self.html)?).build())
            .headers(automatic.build()?);
        Ok(message.build())
    }
}
