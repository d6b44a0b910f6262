//! A person, and which of their channels still speak for them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Channel, Contact, EmailAddress, Phone, PhoneNumber, Settings, Telegram};
use crate::id::{AccountId, PersonId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub id: PersonId,
    pub account: AccountId,
    pub email: EmailAddress,
    pub created_at: Timestamp,
    pub settings: Settings,
    /// Signing out everywhere raises it.
    pub sign_in_epoch: u32,
    pub phone: Option<Phone>,
    pub telegram: Option<Telegram>,
    #[serde(default)]
    pub has_passkey: bool,
    /// Counts changes to those three, so that protection trusts only what the person was shown.
    pub contact_changes: u32,
    #[serde(default)]
    pub protection: Protection,
    /// When protection was last turned off. The links that it ended stay dead.
    pub unprotected_at: Option<Timestamp>,
    /// Counts every change to them and by them, so that a write can require that there was none.
    #[serde(default)]
    pub changes: u64,
    /// Where to look for their teams. A team's own list of members is what counts.
    #[serde(default)]
    pub teams: Vec<AccountId>,
    /// The stack's apps that find people by their address, with no pairing. It is not stored.
    #[serde(skip)]
    pub apps: Vec<Channel>,
}

impl Person {
    /// A person with an account of their own.
    pub fn new(email: EmailAddress, settings: Settings, now: Timestamp) -> Self {
        Self {
            id: PersonId::random(),
            account: AccountId::random(),
            email,
            created_at: now,
            settings,
            sign_in_epoch: 0,
            phone: None,
            telegram: None,
            has_passkey: false,
            contact_changes: 0,
            protection: Protection::default(),
            unprotected_at: None,
            changes: 0,
            teams: Vec::new(),
            apps: Vec::new(),
        }
    }

    /// A mailed code may open an app, so under mailbox protection each is off until they turn it on.
    pub fn with_apps(mut self, apps: &[Channel]) -> Self {
        if self.is_protected() && !self.settings.apps_confirmed {
            apps.iter().for_each(|&app| self.settings.delays.set(app, None));
        }
        Self { apps: apps.into(), ..self }
    }

    /// Their phone has replied with a word such as STOP.
    pub fn has_opted_out(&self) -> bool {
        self.phone.as_ref().is_some_and(|phone| phone.opted_out)
    }

    pub fn is_protected(&self) -> bool {
        self.protection == Protection::On
    }

    /// Whether a phone, a passkey or protection can change only after a factor has been shown.
    pub fn guards_factors(&self) -> bool {
        self.has_passkey || self.is_protected()
    }

    /// With nothing but their mailbox, and signed out everywhere.
    pub fn without_factors(&self, now: Timestamp) -> Self {
        Self {
            settings: Settings { passkey_for_decisions: false, ..self.settings.clone() },
            sign_in_epoch: self.sign_in_epoch + 1,
            phone: None,
            telegram: None,
            has_passkey: false,
            contact_changes: self.contact_changes + 1,
            protection: Protection::Undecided,
            unprotected_at: if self.is_protected() { Some(now) } else { self.unprotected_at },
            ..self.clone()
        }
    }

    /// The number that may be texted.
    pub fn number(&self) -> Option<&PhoneNumber> {
        self.phone.as_ref().filter(|phone| !phone.opted_out).map(|phone| &phone.number)
    }

    pub fn has(&self, channel: Channel) -> bool {
        match channel {
            Channel::Telegram => self.telegram.is_some(),
            Channel::Sms => self.number().is_some(),
            Channel::Email => true,
            app => self.apps.contains(&app),
        }
    }

    pub(crate) fn owns(&self, contact: &Contact) -> bool {
        match contact {
            Contact::Phone(number) => self.phone.as_ref().is_some_and(|it| it.number == *number),
            Contact::Telegram(user) => self.telegram.as_ref().is_some_and(|it| it.user == *user),
        }
    }

    /// Whether a message sent then on that channel still speaks for this person. It does not once
    /// the phone has been removed or replaced, or the mailbox has been protected.
    pub fn trusts(&self, channel: Channel, sent_at: Timestamp) -> bool {
        match channel {
            Channel::Telegram => self.telegram.as_ref().is_some_and(|it| it.since <= sent_at),
            Channel::Sms => self.phone.as_ref().is_some_and(|it| it.since <= sent_at),
            Channel::Email => {
                !self.is_protected() && self.unprotected_at.is_none_or(|at| at <= sent_at)
            }
            // With nothing to unpair, turning it off is how they withdraw their trust.
            app => self.has(app) && self.settings.delays.of(app).is_some(),
        }
    }
}

/// Mailbox protection, for a person whose agent reads their mail. With it on, no mail holds a link
/// or a code that works.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Protection {
    /// Off, and still on offer.
    #[default]
    Undecided,
    Off,
    On,
}
