//! What stays the same from one run to the next: the secrets, the owner and their first keys.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use askback_core::access::{Connection, Purpose, StackSecret, Token, random_text};
use askback_core::feedback::{FeedbackKey, Project};
use askback_core::id::PersonId;
use askback_core::people::{EmailAddress, Language, Person, Phone, PhoneNumber, Settings};
use askback_core::text::Text;
use askback_store::Store;
use askback_views::Wording;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::folder::Folder;
use crate::{Error, Result};

const DEFAULT_OWNER: &str = "owner@example.com";

/// What to set for the owner. Each is kept for later runs.
#[derive(Default)]
pub struct Owner {
    pub email: Option<EmailAddress>,
    pub language: Option<Language>,
    /// Taken as verified, and texted with no delay.
    pub phone: Option<PhoneNumber>,
}

pub(crate) struct Identity {
    pub(crate) secret: StackSecret,
    pub(crate) key: Token,
    pub(crate) feedback_key: FeedbackKey,
    /// The secret part of the outbox's address.
    pub(crate) outbox: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Saved {
    owner: PersonId,
    secret: String,
    key: String,
    #[serde(default)]
    feedback_key: String,
    outbox: String,
}

impl Identity {
    /// Makes what is missing: everything on the first run, and later a key that was revoked or an
    /// owner who deleted their account.
    pub(crate) async fn load(
        folder: &Folder,
        store: &Store,
        wanted: Owner,
    ) -> Result<(Self, Person)> {
        let path = folder.identity();
        let before = read(&path)?;
        let owner = owner(store, before.as_ref().map(|saved| saved.owner), wanted).await?;
        let key = live_key(store, &owner, before.as_ref().map(|saved| saved.key.as_str())).await?;
        let feedback_key = live_feedback_key(
            store,
            &owner,
            before.as_ref().map(|saved| saved.feedback_key.as_str()),
        )
        .await?;
        let (secret, outbox) = before
            .clone()
            .map_or_else(|| (random_text(), random_text()), |it| (it.secret, it.outbox));

        let saved = Saved {
            owner: owner.id,
            secret,
            key: key.expose().into(),
            feedback_key: feedback_key.expose().into(),
            outbox,
        };
        if before.as_ref() != Some(&saved) {
            write(&path, &saved).map_err(|cause| Error::File { path: path.clone(), cause })?;
        }
        let secret = saved.secret.parse().map_err(|_| Error::Damaged(path))?;
        Ok((Self { secret, key, feedback_key, outbox: saved.outbox }, owner))
    }
}

async fn owner(store: &Store, id: Option<PersonId>, wanted: Owner) -> Result<Person> {
    let Owner { email, language, phone } = wanted;
    let email = match email {
        Some(email) => email,
        None => store
            .stack()
            .await?
            .map_or(DEFAULT_OWNER.parse().expect("it is an address"), |it| it.owner),
    };
    let known = match id {
        Some(id) => store.person(id).await?,
        None => None,
    };
    let mut owner = match known {
        Some(owner) if owner.email == email => owner,
        Some(owner) if store.change_email(&owner, &email).await? => Person { email, ..owner },
        Some(_) => return Err(Error::AddressTaken(email)),
        None => store.enrol(&email, Settings::default()).await?,
    };
    owner.settings.language = language.unwrap_or(owner.settings.language);
    if let Some(number) = phone.filter(|number| owner.number() != Some(number)) {
        let phone = Phone::verified(number.clone(), owner.phone.as_ref(), store.now());
        if !store.set_phone(&owner, Some(phone)).await? {
            return Err(Error::PhoneTaken(number));
        }
        owner.settings.delays.sms = Some(0);
    }
    store.save_settings(owner.id, &owner.settings).await?;
    // Read again, since a pairing link holds only for the contacts that it was made with.
    Ok(store.person(owner.id).await?.unwrap_or(owner))
}

async fn live_key(store: &Store, owner: &Person, saved: Option<&str>) -> Result<Token> {
    if let Some(key) = saved.and_then(|key| Token::parse(Purpose::AgentKey, key))
        && let Some(holder) = store.key_holder(&key).await?
        && store.connected(holder).await?.is_some()
    {
        return Ok(key);
    }
    let name = Text::line(&Wording(owner.settings.language).local_agent(), Connection::NAME_LIMIT);
    Ok(store.add_key(owner, name.expect("the name is short")).await?)
}

async fn live_feedback_key(
    store: &Store,
    owner: &Person,
    saved: Option<&str>,
) -> Result<FeedbackKey> {
    if let Some(key) = saved.and_then(FeedbackKey::parse)
        && store.feedback_key_holder(&key).await?.is_some()
    {
        return Ok(key);
    }
    Ok(store.add_feedback_key(owner, Project::first(owner.account).id).await?)
}

fn read(path: &Path) -> Result<Option<Saved>> {
    match fs::read(path) {
        Ok(json) => serde_json::from_slice(&json).map_err(|_| Error::Damaged(path.into())),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::File { path: path.into(), cause }),
    }
}

/// By rename, so that a crash leaves the whole file or none.
fn write(path: &Path, saved: &Saved) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(&serde_json::to_vec_pretty(saved)?)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
