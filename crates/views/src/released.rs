//! The signatures that earlier releases had.

use askback_core::people::Language;

use crate::Wording;

#[doc(hidden)]
impl Wording {
    pub fn via_telegram(&self) -> String {
        self.via_app("Telegram")
    }

    pub fn percent(&self, number: impl std::fmt::Display) -> String {
        match self.0 {
            Language::English => format!("{number}%"),
            Language::French => format!("{number}\u{a0}%"),
        }
    }
}
