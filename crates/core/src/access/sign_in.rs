//! How a person proves who they are to a browser.

use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

use super::{Digest, StackSecret, Token};
use crate::id::PersonId;
use crate::people::{EmailAddress, Person, PhoneNumber};

pub const CODE_LIFETIME: SignedDuration = SignedDuration::from_mins(10);
pub const CODE_TRIES: u32 = 5;
pub const INVITATION_LIFETIME: SignedDuration = SignedDuration::from_mins(15);
pub const SIGN_IN_LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);
/// For how long a browser that has shown a factor may change factors.
pub const CONFIRMATION_LIFETIME: SignedDuration = SignedDuration::from_mins(10);
/// From a page that asks for a passkey to the passkey's response.
pub const CEREMONY_LIFETIME: SignedDuration = SignedDuration::from_mins(10);

/// Eight digits. It has no `Debug`, so it cannot slip into a log.
pub struct Code(String);

#[derive(Debug)]
pub struct NotACode;

impl Code {
    pub fn generate() -> Self {
        let random = getrandom::u64().expect("the system has a source of randomness");
        Self(format!("{:08}", random % 100_000_000))
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl FromStr for Code {
    type Err = NotACode;

    /// Whatever stands around or between the digits is dropped.
    fn from_str(typed: &str) -> Result<Self, NotACode> {
        let digits: String = typed.nfkc().filter(char::is_ascii_digit).collect();
        (digits.len() == 8).then_some(Self(digits)).ok_or(NotACode)
    }
}

/// A code that was sent, stored under the digest of a cookie, so only that browser can use it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Challenge {
    pub browser: Digest,
    pub claim: Claim,
    pub seal: Digest,
    pub tries: u32,
    /// For a code that went to a phone: the person's `contact_changes` at the time.
    pub contacts: Option<u32>,
}

/// What the right code proves.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Claim {
    /// A mailed code must not open an account that has been protected since.
    SignIn {
        email: EmailAddress,
        by_mail: bool,
    },
    Phone {
        number: PhoneNumber,
    },
}

impl Challenge {
    pub fn new(secret: &StackSecret, browser: &Token, claim: Claim, code: &Code) -> Self {
        let browser = browser.digest();
        Self { seal: seal(secret, &browser, code), browser, claim, tries: 0, contacts: None }
    }

    pub fn sent_to_the_phone_of(self, person: Option<&Person>) -> Self {
        Self { contacts: person.map(|person| person.contact_changes), ..self }
    }

    /// A phone that has been removed since must not sign in with the code that it got.
    pub fn still_stands_for(&self, person: &Person) -> bool {
        self.contacts.is_none_or(|it| it == person.contact_changes)
    }

    pub fn is_met_by(&self, secret: &StackSecret, code: &Code) -> bool {
        seal(secret, &self.browser, code) == self.seal
    }

    pub fn tries_left(&self) -> u32 {
        CODE_TRIES.saturating_sub(self.tries)
    }
}

fn seal(secret: &StackSecret, browser: &Digest, code: &Code) -> Digest {
    secret.seal(&format!("code {browser} {}", code.0))
}

/// A signed-in browser, an operator's link that makes one, or a link that pairs Telegram. The
/// token's prefix tells which.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SignIn {
    pub digest: Digest,
    pub person: PersonId,
    pub epoch: u32,
    /// A pairing link's: the person's `contact_changes` when it was made.
    pub contacts: Option<u32>,
    /// When it was made, if that took more than the mailbox.
    pub confirmed_at: Option<Timestamp>,
}

impl SignIn {
    pub fn new(token: &Token, person: &Person) -> Self {
        Self {
            digest: token.digest(),
            person: person.id,
            epoch: person.sign_in_epoch,
            contacts: None,
            confirmed_at: None,
        }
    }

    pub fn is_confirmed(&self, now: Timestamp) -> bool {
        self.confirmed_at.is_some_and(|at| now < at + CONFIRMATION_LIFETIME)
    }

    /// It ends with the next change of a phone or a Telegram account, its own use included.
    pub fn for_pairing(token: &Token, person: &Person) -> Self {
        Self { contacts: Some(person.contact_changes), ..Self::new(token, person) }
    }

    /// False once the person has signed out everywhere.
    pub fn still_stands_for(&self, person: &Person) -> bool {
        self.epoch == person.sign_in_epoch
            && self.contacts.is_none_or(|it| it == person.contact_changes)
    }
}
