//! Telling a person that one of their factors has changed.

use askback_core::people::Person;
use askback_core::text::Text;
use askback_store::Store;
use askback_views::Wording;

use crate::Services;

impl Services<'_> {
    /// The store with which to make that change. Someone with neither a passkey nor mailbox protection
    /// is not told.
    pub fn announcing(self, before: &Person, after: &Person, change: String) -> Store {
        let message = Wording(after.settings.language).factor_changed(change);
        match Text::line(&message, usize::MAX) {
            Ok(message) if before.guards_factors() || after.guards_factors() => {
                self.store.announcing(after, message, self.limits)
            }
            _ => self.store.clone(),
        }
    }

    /// Tells the phone or the chat that a change has removed, which its announcement no longer reaches.
    /// Otherwise whoever has a voter's mailbox could remove those first, and then add a passkey unseen.
    pub async fn tell_the_removed(self, before: &Person, after: &Person) {
        let is_a_voter = async {
            let teams = self.store.teams_of(before).await.unwrap_or_default();
            teams.iter().any(|team| team.settings.requires_passkeys())
        };
        if !before.guards_factors() && !is_a_voter.await {
            return;
        }
        let words = Wording(before.settings.language);
        let number = before.number().filter(|&number| after.number() != Some(number));
        if let Some((texter, number)) = self.channels.texter.as_ref().zip(number)
            && let Err(error) =
                texter.send(number, &words.factor_changed(words.phone_was_removed())).await
        {
            tracing::warn!(event = "removed_phone_not_told", %error);
        }
        let chat = before.telegram.as_ref().filter(|_| after.telegram.is_none());
        if let Some((bot, chat)) = self.channels.bot.as_ref().zip(chat)
            && let Err(error) =
                bot.say(chat.user, words.factor_changed(words.telegram_was_removed())).await
        {
            tracing::warn!(event = "removed_chat_not_told", %error);
        }
    }
}
