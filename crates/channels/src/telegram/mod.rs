//! Telegram, through the Bot API. No message has a `parse_mode`, so text stays text.

mod adapter;
mod bot;
mod incoming;
mod notice;
mod question;
mod update;

pub(crate) use self::adapter::Telegram;
pub use self::bot::{Bot, BotError, BotToken, Button, Outgoing};
pub use self::question::{QuestionMessages, Tap};
pub use self::update::{Callback, Message, Update, User};
#[doc(hidden)]
pub use crate::released::in_telegram::*;
