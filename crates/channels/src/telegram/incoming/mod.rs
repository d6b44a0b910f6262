//! Updates from Telegram: by webhook on AWS, and by long polling in local mode.

mod message;
mod order;
mod tap;

use askback_core::people::{Channel, Contact};
use askback_core::text::Text;
use askback_store::Result;
use askback_views::Wording;
use serde_json::Value;

use super::{BotError, Outgoing, QuestionMessages, Tap, Update, User};
use crate::Services;
use crate::answering::{Answering, until_current};

impl Services<'_> {
    /// After an error, the same update may be handled again.
    pub async fn receive_telegram(self, update: Value) -> Result<()> {
        let Some(bot) = &self.channels.bot else { return Ok(()) };
        match serde_json::from_value(update) {
            Ok(Update { callback_query: Some(callback), .. }) => {
                until_current(|| self.on_tap(bot, &callback)).await
            }
            Ok(Update { message: Some(message), .. }) => {
                until_current(|| self.on_message(bot, &message)).await
            }
            Ok(Update { edited_message: Some(message), .. }) => self.on_edit(bot, &message).await,
            Ok(_) => Ok(()),
            Err(_) => {
                tracing::warn!(event = "update_unreadable");
                Ok(())
            }
        }
    }

    /// The question of that button, if its message is this user's to answer. A button's data can be
    /// made up, and a chat can be shared. The user's id can be neither.
    async fn open_tapped(&self, tap: Tap, user: &User) -> Result<Option<Answering>> {
        let Some(question) = self.store.stored_question(tap.question).await? else {
            return Ok(None);
        };
        let delivery = question.deliveries.get(usize::from(tap.delivery));
        let Some(delivery) = delivery.filter(|it| it.to.channel == Channel::Telegram) else {
            return Ok(None);
        };
        match self.recipient(delivery, Some(Contact::Telegram(user.id))).await? {
            Some(who) => self.open(question, &who).await,
            None => Ok(None),
        }
    }
}

/// The message with that button, as it should now stand.
fn redrawn(answering: &Answering, tap: Tap, comment: Option<&Text>) -> Outgoing {
    QuestionMessages { shown: answering.shown(), delivery: tap.delivery, link: None }.last(comment)
}

/// For a user whom we do not know.
fn words_of(user: &User) -> Wording {
    Wording(user.language_code.as_deref().and_then(|tag| tag.parse().ok()).unwrap_or_default())
}

/// What was decided stands, whether or not Telegram takes our reply.
fn log_failure(result: Result<(), BotError>) {
    if let Err(error) = result {
        tracing::warn!(event = "reply_not_sent", %error);
    }
}
