//! The table: keys, items and conditional writes. `docs/table.md` lists every kind of item.
//!
//! `table` knows DynamoDB, and `rows` says how each model is stored. The other folders are named as
//! in `askback-core`, and each gives [`Store`] the methods for that part of the product.

mod access;
mod asking;
mod changes;
mod delivery;
mod error;
mod feedback;
mod people;
mod released;
mod reminders;
mod rows;
mod stack;
mod sweeping;
mod table;
mod teams;
mod usage;
mod webhooks;

use askback_core::people::Channel;
use std::sync::Arc;

use askback_core::clock::Clock;
use aws_config::SdkConfig;
use aws_sdk_dynamodb::Client;
use jiff::Timestamp;

pub use crate::access::{SentForm, Tokens};
pub use crate::asking::{Asked, HistoryCursor, Hold, Listing};
pub use crate::changes::{Change, News};
pub use crate::delivery::{Comment, FollowUp, Texted};
pub use crate::error::{Error, Result};
pub use crate::feedback::{Known, Ranking, Unfiled};
#[doc(hidden)]
pub use crate::released::*;
pub use crate::stack::Stack;
use crate::table::{Authority, Write};
pub use crate::table::{DueItem, DuePartition, Paged, repeat_while_outdated};
pub use crate::usage::Allowance;
pub use crate::webhooks::Pace;

/// The table's keys, indexes and stream, as a `CreateTable` request without the name.
pub const TABLE_DEFINITION: &str = include_str!("../table.json");

#[derive(Clone, Debug)]
pub struct Store {
    client: Client,
    table: Arc<str>,
    clock: Clock,
    apps: Arc<[Channel]>,
    authority: Option<Arc<Authority>>,
    /// See [`Self::announcing`].
    announcement: Arc<[Write]>,
    lists_skip_newer_items: bool,
}

impl Store {
    pub fn new(aws: &SdkConfig, table: &str, clock: Clock) -> Self {
        let (client, table) = (Client::new(aws), table.into());
        Self {
            client,
            table,
            clock,
            apps: Arc::new([]),
            authority: None,
            announcement: Arc::new([]),
            lists_skip_newer_items: true,
        }
    }

    /// Every person that it reads can then be reached on these, by their address.
    pub fn with_apps(self, apps: impl IntoIterator<Item = Channel>) -> Self {
        Self { apps: apps.into_iter().collect(), ..self }
    }

    /// The time by which every deadline and lifetime is judged.
    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }
}
