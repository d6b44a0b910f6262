//! Passkeys. Each write of them also counts as a change to their person, so a request that read them
//! earlier fails its own write, and starts again.

use askback_core::access::sign_in::CEREMONY_LIFETIME;
use askback_core::access::{Digest, Token};
use askback_core::limits::Limits;
use askback_core::origin::Origin;
use askback_core::people::{Passkeys, Person};
use askback_core::text::Text;
use serde::{Deserialize, Serialize};

use crate::table::{ABSENT, Key, Record, Write, change, record};
use crate::{Result, Store};

/// One that a passkey has responded to.
#[derive(Serialize, Deserialize)]
struct Ceremony {
    digest: Digest,
}

record!(Ceremony, "ceremony", format = 1, |it| Key::ceremony(&it.digest));

#[derive(Serialize, Deserialize)]
struct Origins {
    #[serde(with = "serde_dynamo::string_set")]
    origins: Vec<Origin>,
}

record!(Origins, "passkey_origins", format = 1, |_| Key::passkey_origins());

impl Store {
    pub async fn passkeys(&self, person: &Person) -> Result<Passkeys> {
        let stored = match person.has_passkey {
            true => self.get(Key::passkeys(person.id)).await?,
            false => None,
        };
        Ok(stored.unwrap_or(Passkeys { person: person.id, all: Vec::new() }))
    }

    /// Everywhere that anyone has made one.
    pub async fn passkey_origins(&self) -> Result<Vec<Origin>> {
        Ok(self.get(Key::passkey_origins()).await?.map_or_else(Vec::new, |it: Origins| it.origins))
    }

    /// After one was added or removed. It signs out every browser, since an agent or that passkey
    /// may have signed one in, and gives a new sign-in for the one that asked.
    pub async fn change_passkeys(
        &self,
        person: &Person,
        passkeys: &Passkeys,
    ) -> Result<Option<Token>> {
        let changed = Person { sign_in_epoch: person.sign_in_epoch + 1, ..person.clone() };
        let set =
            "has_passkey = :any, sign_in_epoch = :next, contact_changes = contact_changes + :step";
        let update = change(person.id, set).bind(":any", !passkeys.all.is_empty());
        let mut writes =
            vec![update.bind(":next", changed.sign_in_epoch), Write::put(passkeys.to_item())];
        writes.extend(passkeys.all.last().map(|newest| {
            Write::update(
                Key::passkey_origins(),
                "SET #kind = :kind, #format = :format ADD #origins :origin",
            )
            .bind(":kind", Origins::KIND)
            .bind(":format", 1)
            .bind_set_of(":origin", &newest.origin)
        }));
        self.sign_in_with(writes, &changed, true).await
    }

    pub async fn rename_passkeys(&self, passkeys: &Passkeys) -> Result<()> {
        self.transact(&saving(passkeys)).await.map(drop)
    }

    /// Saves them as their use has left them. False if that ceremony has had a response before.
    pub async fn use_passkey(&self, passkeys: &Passkeys, ceremony: Digest) -> Result<bool> {
        self.transact(&self.using(passkeys, ceremony)).await
    }

    /// The same, for a sign-in.
    pub async fn sign_in_with_passkey(
        &self,
        person: &Person,
        passkeys: &Passkeys,
        ceremony: Digest,
    ) -> Result<Option<Token>> {
        self.sign_in_with(self.using(passkeys, ceremony), person, true).await
    }

    /// Leaves them their mailbox alone, and tells them so. False if they changed meanwhile.
    pub async fn reset_factors(
        &self,
        person: &Person,
        message: Text,
        limits: Limits,
    ) -> Result<bool> {
        let reset = Person { changes: person.changes + 1, ..person.without_factors(self.now()) };
        let unchanged =
            "attribute_exists(pk) AND (attribute_not_exists(#changes) OR #changes = :changes)";
        let mut writes = self.announcement(&reset, message, limits);
        writes
            .push(Write::put(reset.to_item()).only_if(unchanged).bind(":changes", person.changes));
        writes.extend(factors_of(person).map(Write::delete));
        self.transact(&writes).await
    }

    fn using(&self, passkeys: &Passkeys, digest: Digest) -> Vec<Write> {
        let spent = Ceremony { digest }.to_item().kept_until(self.now() + CEREMONY_LIFETIME * 2);
        [&saving(passkeys)[..], &[Write::put(spent).only_if(ABSENT).at(self.now())]].concat()
    }
}

fn saving(passkeys: &Passkeys) -> [Write; 2] {
    [change(passkeys.person, "has_passkey = has_passkey"), Write::put(passkeys.to_item())]
}

/// The items that go when all of a person's factors do.
pub(super) fn factors_of(person: &Person) -> impl Iterator<Item = Key> {
    let phone = person.phone.as_ref().map(|phone| Key::phone(&phone.number));
    let telegram = person.telegram.as_ref().map(|telegram| Key::telegram(telegram.user));
    [Key::passkeys(person.id)].into_iter().chain(phone).chain(telegram)
}
