//! Everything that a person reads, with English and French side by side. An entry that lacks a
//! language, or misspells an argument, does not compile.

use askback_core::people::Language;

#[derive(Clone, Copy, Debug)]
pub struct Wording(pub Language);

/// Gives [`Wording`] a method for each entry. The results are plain text, for templates to escape.
macro_rules! catalogue {
    ($($name:ident $(($($argument:ident),+))? => $english:literal, $french:literal;)+) => {
        impl $crate::Wording {$(
            pub fn $name(&self $($(, $argument: impl std::fmt::Display)+)?) -> String {
                match self.0 {
                    askback_core::people::Language::English => format!($english),
                    askback_core::people::Language::French => format!($french),
                }
            }
        )+}
    };
}

mod channels;
mod connect;
mod errors;
mod feedback;
mod fields;
mod gates;
mod inbox;
mod notices;
mod outbox;
mod passkeys;
mod phone;
mod question;
mod reminders;
mod settings;
mod sign_in;
mod slack;
mod standing_approvals;
mod teams;
mod triage;
mod votes;
mod webhooks;
