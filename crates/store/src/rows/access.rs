//! Connections, codes and sign-ins.

use askback_core::access::sign_in::{Challenge, Claim, SignIn};
use askback_core::access::{App, Connection, Digest};
use askback_core::id::{AccountId, ConnectionId, PersonId};
use askback_core::text::Text;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::table::{Key, record};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Connection")]
struct ConnectionRow {
    id: ConnectionId,
    account: AccountId,
    person: PersonId,
    policy: Option<Text>,
    name: Text,
    created_at: Timestamp,
    key: Option<Digest>,
    key_ending: Option<String>,
    app: Option<App>,
}

// Code from before teams would ask its maker alone.
record!(Connection as ConnectionRow, "connection", format = 2 if |it| it.policy.is_some(), |it| Key::connection(
    it.account, it.id
));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Challenge")]
struct ChallengeRow {
    browser: Digest,
    claim: Claim,
    seal: Digest,
    tries: u32,
    contacts: Option<u32>,
}

record!(Challenge as ChallengeRow, "code", format = 1, |it| Key::code(&it.browser));

#[derive(Serialize, Deserialize)]
#[serde(remote = "SignIn")]
struct SignInRow {
    digest: Digest,
    person: PersonId,
    epoch: u32,
    contacts: Option<u32>,
    confirmed_at: Option<Timestamp>,
}

record!(SignIn as SignInRow, "sign_in", format = 1, |it| Key::sign_in(&it.digest));
