//! People: who may use the stack, how each is reached, and what they have chosen.

mod address;
mod channel;
mod contact;
mod language;
mod members;
mod passkey;
mod person;
mod settings;

pub use self::address::{EmailAddress, InvalidAddress};
pub use self::channel::{Channel, Delays, LONGEST_DELAY_MINUTES, Via};
pub use self::contact::{Contact, InvalidNumber, PAIRING_LIFETIME, Phone, PhoneNumber, Telegram};
pub use self::language::{Language, UnknownLanguage};
pub use self::members::{Admission, AllowedEmails, InvalidEntry, Members, Standing};
pub use self::passkey::{Passkey, Passkeys};
pub use self::person::{Person, Protection};
pub use self::settings::{Expiry, QuietHours, Settings};
