//! A person's phone and Telegram account, and mailbox protection, which depends on them.

use askback_core::access::sign_in::SignIn;
use askback_core::access::{Purpose, Token};
use askback_core::id::PersonId;
use askback_core::people::{PAIRING_LIFETIME, Person, Phone, PhoneNumber, Protection, Telegram};
use serde::{Deserialize, Serialize};

use crate::table::{Key, Record, Write, change, record};
use crate::{Result, Store};

const COUNT: &str = "contact_changes = contact_changes + :step";

/// Keeps each phone and Telegram account to one person, and finds them when it writes to us.
#[derive(Serialize, Deserialize)]
struct Contact {
    address: Address,
    person: PersonId,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Address {
    Phone(PhoneNumber),
    Telegram(i64),
}

impl Address {
    fn key(&self) -> Key {
        match self {
            Self::Phone(number) => Key::phone(number),
            Self::Telegram(user) => Key::telegram(*user),
        }
    }
}

record!(Contact, "contact", format = 1, |it| it.address.key());

impl Store {
    pub async fn person_by_phone(&self, number: &PhoneNumber) -> Result<Option<Person>> {
        self.person_at(Key::phone(number)).await
    }

    pub async fn person_by_telegram(&self, user: i64) -> Result<Option<Person>> {
        self.person_at(Key::telegram(user)).await
    }

    /// Sets or removes the phone. False when another person has that number.
    pub async fn set_phone(&self, person: &Person, phone: Option<Phone>) -> Result<bool> {
        let address =
            |phone: &Option<Phone>| phone.as_ref().map(|it| Address::Phone(it.number.clone()));
        let update =
            change(person.id, &format!("#phone = :contact, {COUNT}")).bind(":contact", &phone);
        self.swap(person, update, address(&person.phone), address(&phone)).await
    }

    /// Sets or removes the Telegram account. False when another person has it.
    pub async fn set_telegram(&self, person: &Person, telegram: Option<Telegram>) -> Result<bool> {
        let address =
            |telegram: &Option<Telegram>| telegram.as_ref().map(|it| Address::Telegram(it.user));
        let update = change(person.id, &format!("#telegram = :contact, {COUNT}"))
            .bind(":contact", &telegram);
        self.swap(person, update, address(&person.telegram), address(&telegram)).await
    }

    /// The token of a link that pairs Telegram. [`Self::signed_in`] reads it.
    pub async fn start_pairing(&self, person: &Person) -> Result<Token> {
        let token = Token::generate(Purpose::Pairing);
        self.keep_for(PAIRING_LIFETIME, &SignIn::for_pairing(&token, person)).await?;
        Ok(token)
    }

    pub async fn leave_unprotected(&self, person: &Person) -> Result<()> {
        let since = if person.is_protected() { Some(self.now()) } else { person.unprotected_at };
        let write = change(person.id, "#protection = :off, unprotected_at = :since");
        self.write(write.bind(":off", Protection::Off).bind(":since", since)).await.map(drop)
    }

    /// Also signs out every browser, since an agent may have signed in already. Gives a new
    /// sign-in for the one that asked, or `None` if it was signed out or a phone changed meanwhile.
    pub async fn protect(
        &self,
        person: &Person,
        contact_changes_seen: u32,
    ) -> Result<Option<Token>> {
        let protected = Person { sign_in_epoch: person.sign_in_epoch + 1, ..person.clone() };
        let write = change(person.id, "#protection = :on, sign_in_epoch = :next")
            .only_if("sign_in_epoch = :epoch AND contact_changes = :seen")
            .bind(":seen", contact_changes_seen)
            .bind(":on", Protection::On)
            .bind(":epoch", person.sign_in_epoch)
            .bind(":next", protected.sign_in_epoch);
        self.sign_in_with(vec![write], &protected, true).await
    }

    async fn person_at(&self, key: Key) -> Result<Option<Person>> {
        match self.get::<Contact>(key).await? {
            Some(contact) => self.person(contact.person).await,
            None => Ok(None),
        }
    }

    async fn swap(
        &self,
        person: &Person,
        update: Write,
        old: Option<Address>,
        new: Option<Address>,
    ) -> Result<bool> {
        // A browser that has just been signed out must not get its change in.
        let update = update.only_if("sign_in_epoch = :epoch").bind(":epoch", person.sign_in_epoch);
        let mut writes = vec![update];
        writes.extend(
            old.filter(|old| Some(old) != new.as_ref()).map(|old| Write::delete(old.key())),
        );
        writes.extend(new.map(|address| {
            let claim = Write::put(Contact { address, person: person.id }.to_item());
            claim
                .only_if("attribute_not_exists(pk) OR #person = :person")
                .bind(":person", person.id)
        }));
        self.transact(&writes).await
    }
}
