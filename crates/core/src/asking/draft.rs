//! What an agent asks, before it is stored, and when that repeats an earlier question.

use super::quorum::Quorum;
use crate::people::{Language, Members};
use crate::teams::Team;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Fields, KEY_LIFETIME, Options, Outcome, Progress, Question, Recipient, schedule};
use crate::access::{Connection, Digest};
use crate::clock::DAY;
use crate::id::{ConnectionId, QuestionId};
use crate::limits::Limits;
use crate::people::{Channel, Expiry, Person, Standing};
use crate::text::Text;

/// Within it, the same notice is a retry. After it, the same thing has happened again.
const RETRY_WINDOW: SignedDuration = SignedDuration::from_mins(1);

#[derive(Clone, Debug)]
pub struct Draft {
    pub question: Text,
    pub options: Option<Options>,
    pub fields: Fields,
    pub context: Option<Text>,
    pub agent_name: Option<Text>,
    pub expiry: Option<Expiry>,
    pub idempotency_key: Option<Text>,
    pub scope: Option<Text>,
    /// Names a gate's call. Its question is then found again until the answer has been collected.
    pub call_key: Option<Text>,
    /// Sends it on this channel alone, and at once. No agent can set it.
    pub trial_of: Option<Channel>,
    /// See [`Self::notice`].
    pub is_notice: bool,
}

pub struct Asker<'a> {
    pub connection: &'a Connection,
    pub person: &'a Person,
    pub standing: Standing,
    pub limits: Limits,
}

pub struct TeamAsker<'a> {
    pub connection: &'a Connection,
    pub team: &'a Team,
    pub stack: &'a Members,
    pub limits: Limits,
}

impl Draft {
    pub const QUESTION_LIMIT: usize = 300;
    pub const CONTEXT_LIMIT: usize = 10_000;
    pub const AGENT_NAME_LIMIT: usize = 80;
    pub const KEY_LIMIT: usize = 128;

    pub fn new(question: Text) -> Self {
        Self {
            question,
            options: None,
            fields: Fields::default(),
            context: None,
            agent_name: None,
            expiry: None,
            idempotency_key: None,
            scope: None,
            call_key: None,
            trial_of: None,
            is_notice: false,
        }
    }

    /// Covers all that the person reads. The expiry is left out: an agent that retries may count
    /// the minutes anew.
    pub fn content(&self) -> Digest {
        let content = (&self.question, &self.options, &self.context, &self.agent_name);
        // With neither, it is the digest that earlier releases stored.
        let content = match self.fields.is_empty() && self.scope.is_none() {
            true => serde_json::json!(content),
            false => serde_json::json!((content, &self.fields, &self.scope)),
        };
        Digest::of(content.to_string())
    }

    /// The name under which a repeat of this draft would find it.
    pub fn repeat_name(&self) -> Digest {
        let name = match (&self.idempotency_key, &self.call_key) {
            (Some(key), _) => Digest::of(format!("key:{}", key.as_written())),
            // With the content, or a Yes to one text could be collected for another.
            (None, Some(key)) => {
                Digest::of(format!("call:{} {}", self.content(), key.as_written()))
            }
            (None, None) => self.content(),
        };
        if self.is_notice { Digest::of(format!("notice:{name}")) } else { name }
    }

    /// What this draft means, given the question already stored under its repeat name.
    pub fn compare(&self, repeat: &Repeat, earlier: Question, now: Timestamp) -> Comparison {
        match (&self.idempotency_key, &earlier.outcome) {
            (Some(_), _) if repeat.content != self.content() => Comparison::KeyReused,
            (Some(_), _) | (None, None) => Comparison::Duplicate(Box::new(earlier)),
            _ if self.call_key.is_some() && earlier.awaits_collection(now) => {
                Comparison::Duplicate(Box::new(earlier))
            }
            (None, Some(outcome)) => {
                let recent = now.duration_since(outcome.at) <= DAY;
                Comparison::New { previous: recent.then(|| outcome.clone()) }
            }
        }
    }

    pub fn to_question(
        &self,
        asker: &Asker<'_>,
        previous: Option<Outcome>,
        now: Timestamp,
    ) -> Question {
        let Asker { connection, person, standing, .. } = *asker;
        let settings = &person.settings;
        let expires_at = now + self.expiry.unwrap_or(settings.default_expiry).duration();
        let deliveries = match self.trial_of {
            Some(channel) => vec![Progress::planned(Recipient { person: person.id, channel }, now)],
            None => schedule::plan(person, standing, now, expires_at),
        };
        Question {
            deliveries,
            previous,
            ..self.open(connection, settings.language, now, expires_at)
        }
    }

    /// `None` if the connection's policy cannot be met now. The notifier plans its deliveries.
    pub fn to_team_question(
        &self,
        asker: &TeamAsker<'_>,
        previous: Option<Outcome>,
        now: Timestamp,
    ) -> Option<Question> {
        let TeamAsker { connection, team, stack, .. } = *asker;
        let policy = team.settings.policy(connection.policy.as_ref()?)?;
        let expires_at = now + self.expiry.unwrap_or(policy.default_expiry()).duration();
        let quorum = Some(match self.is_notice {
            true => Quorum::of_a_notice(team, policy, connection.person, stack, now, expires_at)?,
            false => Quorum::new(team, policy, connection.person, stack, now)?,
        });
        Some(Question {
            quorum,
            previous,
            ..self.open(connection, Language::English, now, expires_at)
        })
    }

    pub(super) fn open(
        &self,
        connection: &Connection,
        language: Language,
        now: Timestamp,
        expires_at: Timestamp,
    ) -> Question {
        Question {
            id: QuestionId::random(),
            account: connection.account,
            connection: connection.id,
            connection_name: connection.name.clone(),
            agent_name: self.agent_name.clone(),
            text: self.question.clone(),
            options: self.options.clone().unwrap_or_else(|| Options::yes_or_no(language)),
            fields: self.fields.clone(),
            has_context: self.context.is_some(),
            scope: self.scope.clone(),
            created_at: now,
            expires_at,
            previous: None,
            deliveries: Vec::new(),
            quorum: None,
            is_trial: self.trial_of.is_some(),
            is_notice: self.is_notice,
            failure_told: false,
            outcome: None,
            collector: None,
        }
    }

    pub fn to_repeat(&self, question: &Question) -> Repeat {
        Repeat {
            connection: question.connection,
            name: self.repeat_name(),
            content: self.content(),
            question: question.id,
            until: match self.idempotency_key {
                Some(_) => question.created_at + KEY_LIFETIME,
                None if self.is_notice => question.created_at + RETRY_WINDOW,
                None => question.expires_at + DAY,
            },
        }
    }
}

/// Leads a repeated call to the question that the first call made.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Repeat {
    pub connection: ConnectionId,
    pub name: Digest,
    pub content: Digest,
    pub question: QuestionId,
    pub until: Timestamp,
}

#[derive(Debug)]
pub enum Comparison {
    Duplicate(Box<Question>),
    /// The same key, with other content.
    KeyReused,
    /// `previous` is how the same question ended, if that was within a day.
    New {
        previous: Option<Outcome>,
    },
}
