//! The paths and signatures that earlier releases had.

use crate::feedback::{FeedbackKey, IssuedKey};
use crate::id::ProjectId;
use jiff::Timestamp;
use serde_json::Value;

use crate::access::StackSecret;
use crate::asking::{Audience, Progress, Question, Respondent, Ways};
use crate::delivery::Delivery;
use crate::people::{Channel, EmailAddress, Members, Person, Via};
use crate::text::Text;

pub(crate) mod at_the_root {
    pub use crate::access::{oauth, sign_in};
    pub use crate::delivery::sms_reply;

    pub mod account {
        pub use crate::access::{App, Connection, Holder};
        pub use crate::people::{Language, Person, Protection, Settings, UnknownLanguage};
    }

    pub mod address {
        pub use crate::people::{EmailAddress, InvalidAddress};
    }

    pub mod contact {
        pub use crate::people::{InvalidNumber, PAIRING_LIFETIME, Phone, PhoneNumber, Telegram};
    }

    pub mod draft {
        pub use crate::asking::{Asker, Comparison, Draft, KEY_LIFETIME, Repeat};
        pub use crate::people::Expiry;
    }

    pub mod link {
        pub use crate::delivery::AnswerLink;
    }

    pub mod members {
        pub use crate::people::{Admission, AllowedEmails, InvalidEntry, Members, Standing};
    }

    pub mod options {
        pub use crate::asking::{Choice, Options, OptionsError};
    }

    pub mod outcome {
        pub use crate::asking::{COMMENT_LIMIT, Decision, Ending, Outcome, Party, Reply};
        pub use crate::people::Via;
    }

    pub mod place {
        pub use crate::cursor::{Cursor as Place, InvalidCursor as InvalidPlace};
    }

    pub mod question {
        pub use crate::asking::{Question, Reach, Status};
    }

    pub mod record {
        pub use crate::asking::without_nulls;
    }

    pub mod schedule {
        pub use crate::asking::schedule::{plan, sms_slot};
        pub use crate::people::{Delays, LONGEST_DELAY_MINUTES, QuietHours};
    }

    pub mod secret {
        pub use crate::access::{StackSecret, WeakSecret};
        pub use crate::asking::Respondent;
    }

    pub mod token {
        pub use crate::access::{Digest, Purpose, Token, random_text};
    }
}

pub(crate) mod in_delivery {
    pub use crate::asking::{End, Progress, Recipient, Skip};
    pub use crate::delivery::SentMessage as Posted;
    pub use crate::people::Channel;
}

pub(crate) mod in_feedback {
    pub use crate::feedback::Filter as Facets;
}

pub(crate) mod in_webhook {
    pub use crate::webhook::WebhookPost as Post;
}

#[doc(hidden)]
impl Members {
    pub fn admit_to(&self, channel: Channel, email: &EmailAddress) -> bool {
        self.standing(email).is_some_and(|standing| standing.may_use(channel))
    }
}

#[doc(hidden)]
impl StackSecret {
    pub fn vouch_for(&self, person: &Person, via: Via) -> Respondent {
        Respondent {
            person: person.id,
            email: person.email.clone(),
            via,
            wants_passkey: person.settings.passkey_for_decisions,
            has_signed: false,
        }
    }
}

#[doc(hidden)]
impl Question {
    pub fn record(&self, context: Option<&Text>) -> Value {
        self.to_json(Audience::Record { context })
    }

    pub fn hopeful(&self) -> impl Iterator<Item = u8> {
        self.ways_to_anyone().hopeful()
    }

    pub fn sent(&self) -> impl Iterator<Item = u8> {
        self.ways_to_anyone().sent()
    }

    pub fn has_a_way_besides(&self, number: u8) -> bool {
        self.ways_to_anyone().any_besides(number)
    }

    pub fn lacks(&self, channel: Channel) -> bool {
        self.ways_to_anyone().lack(channel)
    }

    fn ways_to_anyone(&self) -> Ways<'_> {
        Ways { question: self, person: None }
    }
}

#[doc(hidden)]
impl Progress {
    pub fn record(&self, question: &Question) -> Value {
        self.to_json(question)
    }
}

#[doc(hidden)]
impl IssuedKey {
    pub fn new(key: &FeedbackKey, person: &Person, project: ProjectId, now: Timestamp) -> Self {
        Self::of(key, &person.clone().into(), project, now)
    }
}

#[doc(hidden)]
impl Delivery {
    pub fn trouble(&self) -> Option<&str> {
        self.retry_reason()
    }
}
