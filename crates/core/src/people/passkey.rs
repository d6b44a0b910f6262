//! A person's passkeys. They are kept apart from the person, whom every call reads.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::id::{PasskeyId, PersonId};
use crate::origin::Origin;
use crate::text::Text;

#[derive(Clone, Debug)]
pub struct Passkeys {
    pub person: PersonId,
    /// Oldest first.
    pub all: Vec<Passkey>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passkey {
    pub id: PasskeyId,
    pub name: Text,
    /// Where it was made. It works under that host name alone.
    pub origin: Origin,
    /// Its public key and its counter, as `webauthn-rs` writes them.
    pub credential: String,
    pub added_at: Timestamp,
    pub used_at: Option<Timestamp>,
}

impl Passkey {
    pub const NAME_LIMIT: usize = 80;

    pub fn works_at(&self, origin: &Origin) -> bool {
        self.origin.host_name() == origin.host_name()
    }
}

impl Passkeys {
    pub const MOST: usize = 10;

    pub fn any_at(&self, origin: &Origin) -> bool {
        self.all.iter().any(|passkey| passkey.works_at(origin))
    }

    /// Where the others work, each once.
    pub fn origins_besides(&self, origin: &Origin) -> Vec<&Origin> {
        let others = self.all.iter().filter(|passkey| !passkey.works_at(origin));
        let mut origins = Vec::from_iter(others.map(|passkey| &passkey.origin));
        origins.sort_by_key(ToString::to_string);
        origins.dedup();
        origins
    }

    /// For the export.
    pub fn to_json(&self) -> Value {
        let one = |it: &Passkey| json!({"name": it.name, "origin": it.origin, "added_at": it.added_at, "last_used_at": it.used_at});
        self.all.iter().map(one).collect()
    }
}
