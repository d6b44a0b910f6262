//! A message written to the bot: a pairing, a comment, or something that needs help.

use askback_core::access::{Connection, Proof, Purpose, Token, Trusted};
use askback_core::asking::COMMENT_LIMIT;
use askback_core::people::Person;
use askback_core::people::{Channel, Contact, Telegram};
use askback_core::text::{Text, TextError};
use askback_store::{Comment, Result};
use askback_views::{Context, Wording};

use super::{log_failure, redrawn, words_of};
use crate::Services;
use crate::answering::Answering;
use crate::telegram::{Bot, Message, Tap, User};

impl Services<'_> {
    pub(super) async fn on_message(&self, bot: &Bot, message: &Message) -> Result<()> {
        let Some(user) = message.private_sender() else { return Ok(()) };
        let payload = message.text.as_deref().and_then(|text| text.strip_prefix("/start "));
        let response = match payload.and_then(|payload| Token::parse(Purpose::Pairing, payload)) {
            Some(token) => Some(self.pair(bot, &token, user).await?),
            None => self.converse(bot, message, user).await?,
        };
        if let Some(text) = response
            && self
                .store
                .is_first_sight(format!("telegram {} {}", user.id, message.message_id))
                .await?
        {
            log_failure(bot.say(user.id, text).await);
        }
        Ok(())
    }

    /// Someone who corrects a comment by editing it must not think that it changed.
    pub(super) async fn on_edit(&self, bot: &Bot, message: &Message) -> Result<()> {
        let tap = message.reply_to_message.as_ref().and_then(|original| original.any_button());
        if let Some((tap, user)) = tap.zip(message.private_sender())
            && let Some(own) = self.open_tapped(tap, user).await?
            && let edit =
                format!("telegram {} {} {:?}", user.id, message.message_id, message.edit_date)
            && self.store.is_first_sight(edit).await?
        {
            log_failure(bot.say(user.id, own.reader.words.edit_not_taken()).await);
        }
        Ok(())
    }

    async fn pair(&self, bot: &Bot, token: &Token, user: &User) -> Result<String> {
        let store = self.store;
        let who =
            store.signed_in(token).await?.and_then(|it| self.members.trust(it, Proof::SignIn));
        let Some(who) = who.filter(may_use_telegram) else {
            return Ok(words_of(user).pairing_is_dead());
        };
        let person = who.person();
        let name =
            user.username.as_ref().map(|name| format!("@{name}")).or(user.first_name.clone());
        let name = name.and_then(|name| Text::line(&name, Connection::NAME_LIMIT).ok());
        let words = Wording(person.settings.language);
        let since = person
            .telegram
            .as_ref()
            .filter(|it| it.user == user.id)
            .map_or(store.now(), |it| it.since);
        let telegram = Telegram { user: user.id, name, since };
        let change = words.telegram_was_paired(telegram.label());
        let paired = Person { telegram: Some(telegram), ..person.clone() };
        let announcing = self.announcing(person, &paired, change).trusting(&who);
        if !announcing.set_telegram(person, paired.telegram).await? {
            return Ok(words.telegram_taken());
        }
        // The link of an earlier release does not end with the change alone.
        store.sign_out(token).await?;
        if let Some(replaced) = person.telegram.as_ref().filter(|it| it.user != user.id) {
            log_failure(bot.say(replaced.user, words.unpaired(&person.email)).await);
        }
        Ok(words.paired(&person.email))
    }

    /// A stranger gets no response.
    async fn converse(&self, bot: &Bot, message: &Message, user: &User) -> Result<Option<String>> {
        let Some(who) = self.sender(Contact::Telegram(user.id)).await?.filter(may_use_telegram)
        else {
            return Ok(None);
        };
        if let Some((text, original)) = message.text.as_ref().zip(message.reply_to_message.as_ref())
            && let Some(tap) = original.any_button()
            && let Some(own) = self.open_tapped(tap, user).await?
        {
            let response = add_comment(&own, tap, text, message.message_id).await?;
            return Ok(Some(match response {
                Ok(comment) => {
                    log_failure(
                        bot.edit(user.id, original.message_id, &redrawn(&own, tap, Some(&comment)))
                            .await,
                    );
                    match own.context.as_ref().is_some_and(|it| Context(it).is_from_a_gate()) {
                        true => own.reader.words.comment_noted_for_a_gate(),
                        false => own.reader.words.comment_noted(),
                    }
                }
                Err(refusal) => refusal,
            }));
        }
        Ok(Some(Wording(who.person().settings.language).telegram_help()))
    }
}

fn may_use_telegram(who: &Trusted) -> bool {
    who.standing().may_use(Channel::Telegram)
}

/// A further reply adds a line. Gives the whole comment, or why there is none.
async fn add_comment(
    own: &Answering,
    tap: Tap,
    text: &str,
    message: i64,
) -> Result<Result<Text, String>> {
    let (question, words) = (&own.question, own.reader.words);
    if let Some(outcome) = &question.outcome {
        return Ok(Err(words.already_closed(own.reader.recap(outcome))));
    }
    if !own.is_awaited() {
        return Ok(Err(own.why_not_awaited()));
    }
    let whole = match own.latest_comment().await? {
        Some(earlier) if earlier.last_message >= message => return Ok(Ok(earlier.text)),
        Some(earlier) => format!("{}\n{text}", earlier.text.as_written()),
        None => text.into(),
    };
    let text = match Text::block(&whole, COMMENT_LIMIT) {
        Ok(text) => text,
        Err(TextError::Blank) => return Ok(Err(words.telegram_help())),
        Err(TextError::TooLong { length, limit }) => {
            return Ok(Err(words.comment_too_long(length, limit)));
        }
    };
    let comment =
        Comment { question: question.id, number: tap.delivery, text, last_message: message };
    own.store.save_comment(question, &comment).await?;
    Ok(Ok(comment.text))
}
