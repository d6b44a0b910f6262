//! A tap on a button.

use askback_core::asking::Missing;
use askback_core::asking::{Button, Comment, Said};
use askback_store::Result;

use super::{log_failure, redrawn, words_of};
use crate::Services;
use crate::answering::Answered;
use crate::telegram::{Bot, Callback, Tap};

impl Services<'_> {
    pub(super) async fn on_tap(&self, bot: &Bot, callback: &Callback) -> Result<()> {
        let (text, is_warning) = match self.decide(bot, callback).await? {
            Ok(confirmation) => (confirmation, false),
            Err(refusal) => (refusal, true),
        };
        log_failure(bot.answer_tap(&callback.id, &text, is_warning).await);
        Ok(())
    }

    /// Gives what to tell the tapper: that it counted, or why not.
    async fn decide(&self, bot: &Bot, callback: &Callback) -> Result<Result<String, String>> {
        let not_theirs = Ok(Err(words_of(&callback.from).not_your_question()));
        let Some(tap) = callback.data.as_deref().and_then(Tap::parse) else { return not_theirs };
        let Some(mut answering) = self.open_tapped(tap, &callback.from).await? else {
            return not_theirs;
        };
        let button = tap.option.map_or(Button::SomethingElse, Button::Option);
        let answered = answering.answer(Said::new(button, Comment::Drafted)).await?;

        let (reader, context) = (&answering.reader, answering.context.as_ref());
        let news = match answered {
            Answered::Lacks(Missing::Passkey) => Err(reader.words.answer_on_its_page()),
            Answered::Lacks(_) => return Ok(Err(reader.words.telegram_help())),
            Answered::Voted => Ok(answering.vote_receipt()),
            Answered::NotAwaited => Err(answering.why_not_awaited()),
            Answered::TooLate(outcome) => {
                Err(reader.words.already_closed(reader.result(&outcome, context)))
            }
            Answered::Counted(outcome) if reader.stops_a_gate(&outcome, context) => {
                Err(reader.result(&outcome, context))
            }
            Answered::Counted(outcome) => Ok(reader.result(&outcome, context)),
        };
        // The notifier does this too, but knows only of the last copy of a repeated message.
        if let Some(message) = &callback.message {
            let redrawn = redrawn(&answering, tap, None);
            log_failure(bot.edit(message.chat.id, message.message_id, &redrawn).await);
        }
        Ok(news)
    }
}
