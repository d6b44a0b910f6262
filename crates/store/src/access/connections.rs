//! Connections, the keys that stand for them, and when each was last used.

use askback_core::teams::Owner;
use std::cmp::Reverse;

use askback_core::access::{Connection, Digest, Holder, Purpose, Token};
use askback_core::clock::DAY;
use askback_core::feedback::Triage;
use askback_core::id::{AccountId, ConnectionId, ProjectId};
use askback_core::people::Person;
use askback_core::text::Text;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::table::{Key, Record, Write, record};
use crate::{Result, Store};

/// A use is noted only this often, to spare a write on every call.
const USE_PRECISION: SignedDuration = SignedDuration::from_mins(5);
/// For this long, a revoked key is told that it was revoked, and not that it is unknown.
const REVOKED_KEY_DAYS: i32 = 90;

#[derive(Serialize, Deserialize)]
struct AgentKey {
    digest: Digest,
    holder: Holder,
}

record!(AgentKey, "key", format = 1, |it| Key::agent_key(&it.digest));

/// Apart from the connection, which the agent's side may not write.
#[derive(Serialize, Deserialize)]
struct LastUse {
    holder: Holder,
    at: Timestamp,
}

record!(LastUse, "last_use", format = 1, |it| Key::last_use(
    it.holder.account,
    Some(it.holder.connection)
));

impl Store {
    /// Makes a connection with a key. This is the only time that the key is known.
    pub async fn add_key(&self, person: &Person, name: Text) -> Result<Token> {
        self.add_triage_key(person, name, Vec::new()).await
    }

    /// The same, for a connection that may also triage these projects.
    pub async fn add_triage_key(
        &self,
        person: &Person,
        name: Text,
        projects: Vec<ProjectId>,
    ) -> Result<Token> {
        self.connect_with_a_key(Connection::new(person, name, self.now()), projects).await
    }

    /// The same, for any new connection.
    pub async fn connect_with_a_key(
        &self,
        connection: Connection,
        projects: Vec<ProjectId>,
    ) -> Result<Token> {
        let key = Token::generate(Purpose::AgentKey);
        let connection = Connection {
            key: Some(key.digest()),
            key_ending: Some(key.ending().into()),
            ..connection
        };
        let record = AgentKey { digest: key.digest(), holder: connection.holder() };
        let mut writes = vec![Write::put(connection.to_item()), Write::put(record.to_item())];
        if !projects.is_empty() {
            writes.push(Write::put(
                Triage { account: connection.account, connection: connection.id, projects }
                    .to_item(),
            ));
        }
        self.transact(&writes).await?;
        Ok(key)
    }

    pub async fn key_holder(&self, key: &Token) -> Result<Option<Holder>> {
        Ok(self.get::<AgentKey>(Key::agent_key(&key.digest())).await?.map(|key| key.holder))
    }

    /// `None` once the connection is revoked or its account deleted.
    pub async fn connection_and_owner(
        &self,
        holder: Holder,
    ) -> Result<Option<(Connection, Owner)>> {
        // In turn: on a cold start, each read made at the same time would cost a TLS handshake.
        let Some(connection) = self.connection(holder.account, holder.connection).await? else {
            return Ok(None);
        };
        Ok(self.owner_behind(&connection).await?.map(|owner| (connection, owner)))
    }

    /// `None` once its account is deleted.
    pub async fn owner_behind(&self, connection: &Connection) -> Result<Option<Owner>> {
        Ok(match connection.policy {
            Some(_) => self.team(connection.account).await?.map(Owner::from),
            None => self.person(connection.person).await?.map(Owner::from),
        })
    }

    pub async fn connection(
        &self,
        account: AccountId,
        id: ConnectionId,
    ) -> Result<Option<Connection>> {
        self.get(Key::connection(account, id)).await
    }

    /// A failure is logged: it is no reason to refuse the call.
    pub async fn note_use(&self, holder: Holder) {
        let latest = LastUse { holder, at: self.now() };
        let note = async {
            let noted: Option<LastUse> = self.get(latest.key()).await?;
            // The connection may have been revoked during the call, and must leave nothing behind.
            if noted.is_none_or(|noted| noted.at + USE_PRECISION <= latest.at)
                && self.connection(holder.account, holder.connection).await?.is_some()
            {
                self.put(&latest).await?;
            }
            Result::<()>::Ok(())
        };
        if let Err(error) = note.await {
            tracing::warn!(event = "use_not_noted", %error);
        }
    }

    /// An account's connections, newest first, each with its last use.
    pub async fn connections(
        &self,
        account: AccountId,
    ) -> Result<Vec<(Connection, Option<Timestamp>)>> {
        let (mut connections, uses) = tokio::try_join!(
            self.starting_with::<Connection>(Key::connections(account)),
            self.starting_with::<LastUse>(Key::last_use(account, None)),
        )?;
        connections.sort_by_key(|connection| Reverse(connection.created_at));
        let last_use =
            |id| uses.iter().find(|last| last.holder.connection == id).map(|last| last.at);
        let last_uses: Vec<_> =
            connections.iter().map(|connection| last_use(connection.id)).collect();
        Ok(connections.into_iter().zip(last_uses).collect())
    }

    pub async fn has_room_for_a_connection(&self, account: AccountId) -> Result<bool> {
        Ok(self.starting_with::<Connection>(Key::connections(account)).await?.len()
            < Connection::MOST)
    }

    /// Every credential is checked against its connection, so this ends them all at once.
    pub async fn revoke(&self, connection: &Connection) -> Result<()> {
        let last_use = Key::last_use(connection.account, Some(connection.id));
        let triage = Key::triage(connection.account, Some(connection.id));
        let mut writes = Vec::from([connection.key(), last_use, triage].map(Write::delete));
        writes.extend(connection.key.clone().map(|digest| {
            let key = AgentKey { digest, holder: connection.holder() };
            Write::put(key.to_item().kept_until(self.now() + DAY * REVOKED_KEY_DAYS))
        }));
        self.transact(&writes).await.map(drop)
    }
}
