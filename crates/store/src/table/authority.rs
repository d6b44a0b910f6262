//! Writing on a person's behalf. Each such write also requires that the person is as they were when
//! their trust was checked, so nothing gets in after a sign-out or a removal.

use super::attributes::number;
use std::sync::Arc;
use std::time::Duration;

use askback_core::access::Trusted;
use askback_core::id::PersonId;
use askback_core::people::Person;
use tokio::sync::Mutex;

use super::key::Key;
use super::write::{Action, Write, Written};
use crate::{Error, Result, Store};

/// Every update of a person ends with it, and binds `:step`.
const COUNT: &str = "ADD #changes :step";
const REPEATS: u64 = 20;

#[derive(Debug)]
pub(crate) struct Authority {
    person: PersonId,
    /// The count that the next write expects. The lock keeps one request's writes in turn.
    changes: Mutex<u64>,
    /// What each write adds to the count.
    step: u64,
}

/// Updates a person, and counts it. `set` is the expression's assignments.
pub(crate) fn change(person: PersonId, set: &str) -> Write {
    Write::update(Key::person(person), format!("SET {set} {COUNT}")).if_present().bind(":step", 1)
}

impl Store {
    /// For a message from the person. A write fails as [outdated](Error::is_outdated) if they have
    /// changed since they were read.
    pub fn trusting(&self, who: &Trusted) -> Self {
        match &self.authority {
            // It knows of the changes that this request has made since.
            Some(authority) if authority.person == who.person().id => self.clone(),
            _ => self.with_authority(who.person(), 0),
        }
    }

    /// The same for their browser, whose writes each count as a change. So of two requests that
    /// read the same state, one has to read again, and a limit holds however many come at once.
    pub fn acting_as(&self, who: &Trusted) -> Self {
        self.with_authority(who.person(), 1)
    }

    /// For what must follow a change whatever becomes of the person who made it.
    pub(crate) fn on_its_own_authority(&self) -> Self {
        Self { authority: None, ..self.clone() }
    }

    fn with_authority(&self, person: &Person, step: u64) -> Self {
        let authority = Authority { person: person.id, changes: person.changes.into(), step };
        Self { authority: Some(Arc::new(authority)), ..self.clone() }
    }
}

impl Authority {
    pub(crate) async fn write(&self, store: &Store, write: Write) -> Result<Written> {
        let applied = self.transact(store, std::slice::from_ref(&write)).await?;
        let item = match write.action {
            Action::Update(key, _) => store.get_item(key).await?,
            Action::Put(_) | Action::Delete(_) => None,
        };
        Ok(Written { applied, item })
    }

    pub(crate) async fn transact(&self, store: &Store, writes: &[Write]) -> Result<bool> {
        let mut changes = self.changes.lock().await;
        let key = Key::person(self.person);
        // A transaction names an item once.
        let (own, mut writes): (Vec<_>, Vec<_>) =
            writes.iter().cloned().partition(|write| write.targets(&key));
        let step = if own.is_empty() { self.step } else { 1 };
        writes.extend(store.announcement.iter().filter(|_| !own.is_empty()).cloned());
        // An update, because the permissions boundary of a deployed stack allows no condition check.
        let check = || Write::update(key, COUNT).if_present().bind(":step", step);
        let unchanged = "attribute_not_exists(#changes) OR #changes = :changes";
        let check = own.into_iter().next().unwrap_or_else(check);
        writes.push(check.and_only_if(unchanged).bind(":changes", *changes));

        if store.transact_unchecked(&writes).await? {
            *changes += step;
            return Ok(true);
        }
        let person = store.get_item(Key::person(self.person)).await?;
        match person.map(|it| number(&it, "changes").unwrap_or(0).cast_unsigned()) {
            Some(stored) if stored == *changes => Ok(false),
            _ => Err(Error::OUTDATED),
        }
    }
}

/// `attempt` must check the person's trust anew each time.
pub async fn repeat_while_outdated<T, F: Future<Output = T>>(
    attempt: impl Fn() -> F,
    is_outdated: impl Fn(&T) -> bool,
) -> T {
    for repeats in 1..=REPEATS {
        match attempt().await {
            result if is_outdated(&result) => {}
            result => return result,
        }
        tokio::time::sleep(Duration::from_millis(fastrand::u64(..repeats * 20))).await;
    }
    attempt().await
}
