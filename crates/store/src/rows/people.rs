//! People and their passkeys.

use askback_core::id::{AccountId, PersonId};
use askback_core::people::Channel;
use askback_core::people::{
    EmailAddress, Passkey, Passkeys, Person, Phone, Protection, Settings, Telegram,
};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::table::{Key, record};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Person")]
struct PersonRow {
    id: PersonId,
    account: AccountId,
    email: EmailAddress,
    created_at: Timestamp,
    settings: Settings,
    sign_in_epoch: u32,
    phone: Option<Phone>,
    telegram: Option<Telegram>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    has_passkey: bool,
    contact_changes: u32,
    #[serde(default)]
    protection: Protection,
    unprotected_at: Option<Timestamp>,
    #[serde(default)]
    changes: u64,
    #[serde(default, with = "serde_dynamo::string_set", skip_serializing_if = "Vec::is_empty")]
    teams: Vec<AccountId>,
    #[serde(skip)]
    apps: Vec<Channel>,
}

record!(Person as PersonRow, "person", format = 1, |it| Key::person(it.id));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Passkeys")]
struct PasskeysRow {
    person: PersonId,
    all: Vec<Passkey>,
}

record!(Passkeys as PasskeysRow, "passkeys", format = 1, |it| Key::passkeys(it.person));
