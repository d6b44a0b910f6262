//! The ways in which a question reaches a person, and their answer comes back.
//!
//! Each channel has a folder, which implements `Adapter`. A channel proves who is speaking and parses
//! what they said, and [`Answering`] does the rest for all of them.

mod adapter;
mod answering;
mod aws;
mod dispatch;
pub mod email;
mod factors;
mod length;
mod released;
pub mod slack;
pub mod sms;
pub mod telegram;
pub mod webhook;

use askback_core::access::StackSecret;
use askback_core::asking::Question;
use askback_core::limits::Limits;
use askback_core::origin::Origin;
use askback_core::people::Members;
use askback_core::text::Text;
use askback_lambda::settings;
use askback_store::Store;
use askback_views::Reader;
use aws_config::SdkConfig;

pub use crate::adapter::{Redrawing, Sending};
pub use crate::answering::{Answered, Answering};
use crate::email::Mailer;
use crate::slack::SlackApp;
use crate::sms::Texter;
use crate::telegram::Bot;

/// The channels that this stack has.
#[derive(Clone, Debug)]
pub struct Channels {
    pub mailer: Mailer,
    pub texter: Option<Texter>,
    pub bot: Option<Bot>,
    pub slack: Option<SlackApp>,
}

impl Channels {
    pub fn from_settings(aws: &SdkConfig) -> anyhow::Result<Self> {
        let has_sms = settings::optional("ENABLE_SMS")?.unwrap_or(false);
        let origination = settings::optional("SMS_ORIGINATION_NUMBER")?;
        Ok(Self {
            mailer: Mailer::new(aws, settings::required("SENDER_EMAIL")?)
                .with_configuration_set(settings::optional("MAIL_SET")?),
            texter: has_sms.then(|| Texter::new(aws, origination)),
            bot: Bot::from_settings()?,
            slack: SlackApp::from_settings()?,
        })
    }
}

/// What a channel works with.
#[derive(Clone, Copy)]
pub struct Services<'a> {
    pub store: &'a Store,
    pub channels: &'a Channels,
    pub members: &'a Members,
    pub limits: Limits,
    pub secret: &'a StackSecret,
}

/// A whole question or notice, for one reader. Each channel makes its own message of it.
#[derive(Clone, Copy)]
pub struct Shown<'a> {
    pub reader: &'a Reader,
    pub question: &'a Question,
    pub context: Option<&'a Text>,
}

impl Shown<'_> {
    /// A notice's page, which asks for sign-in.
    fn notice_url(self, web: &Origin) -> String {
        format!("{web}/notices/{}", self.question.notice_id())
    }
}
