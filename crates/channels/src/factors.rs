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
}
