//! Counters behind the limits. They stay out of transactions, where they would conflict under load.

use askback_core::access::Digest;
use askback_core::clock::DAY;
use askback_core::id::AccountId;
use askback_core::id::ProjectId;
use askback_core::limits::Limits;
use askback_core::people::{EmailAddress, Person, Standing};
use jiff::{SignedDuration, Timestamp};

use crate::table::{Key, Write, number};
use crate::{Result, Store};

const FORMAT: i64 = 1;
const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// Something that may be done a limited number of times.
#[derive(Clone, Debug)]
pub struct Allowance {
    key: Key,
    limit: u32,
    renewed_at: Option<Timestamp>,
}

/// `source` is the network that a request came from.
impl Allowance {
    pub fn daily_questions(person: &Person, limits: Limits, now: Timestamp) -> Self {
        Self::daily_questions_of(person.account, limits, now)
    }

    pub fn daily_questions_of(account: AccountId, limits: Limits, now: Timestamp) -> Self {
        Self::per(DAY, now, limits.daily_questions, Key::usage(account, "QUESTIONS"))
    }

    pub fn daily_sms(person: &Person, limits: Limits, now: Timestamp) -> Self {
        Self::per(DAY, now, limits.daily_sms, Key::throttle(person.account, "SMS"))
    }

    /// Apart from `DailySms`, which an agent can use up.
    pub fn announcements_by_sms(person: &Person, now: Timestamp) -> Self {
        Self::per(DAY, now, 20, Key::throttle(person.account, "ANNOUNCEMENTS"))
    }

    /// Each is a paid text to a number that nobody has proved yet.
    pub fn phone_checks(person: &Person, now: Timestamp) -> Self {
        Self::per(DAY, now, 5, Key::throttle(person.account, "PHONE_CHECKS"))
    }

    /// For life, and by address, so that deleting the account does not renew it.
    pub fn guest_questions(person: &Person, standing: Standing) -> Option<Self> {
        let Standing::Guest { questions } = standing else { return None };
        let key = Key::usage(Digest::of(person.email.mailbox()), "GUEST");
        Some(Self { key, limit: questions, renewed_at: None })
    }

    /// A guest's are as few as their questions.
    pub fn daily_reports(
        project: ProjectId,
        limit: u32,
        standing: Standing,
        now: Timestamp,
    ) -> Self {
        let limit = match standing {
            Standing::Guest { questions } => limit.min(questions),
            Standing::Member => limit,
        };
        Self::per(DAY, now, limit, Key::usage(project, "REPORTS"))
    }

    pub fn reports_in_a_minute(project: ProjectId, now: Timestamp) -> Self {
        Self::per(SignedDuration::from_mins(1), now, 300, Key::usage(project, "BURST"))
    }

    pub fn webhook_tests(person: &Person, now: Timestamp) -> Self {
        Self::per(HOUR, now, 30, Key::throttle(person.account, "WEBHOOK_TESTS"))
    }

    pub fn registrations(source: &str, now: Timestamp) -> Self {
        Self::per(HOUR, now, 60, Key::usage(Digest::of(source), "REGISTRATIONS"))
    }

    pub fn authorizations(source: &str, now: Timestamp) -> Self {
        Self::per(HOUR, now, 120, Key::usage(Digest::of(source), "AUTHORIZATIONS"))
    }

    pub fn codes_from(source: &str, now: Timestamp) -> Self {
        Self::per(HOUR, now, 30, Key::throttle(Digest::of(source), "CODES_FROM"))
    }

    pub fn codes_to(email: &EmailAddress, now: Timestamp) -> Self {
        Self::per(DAY, now, 10, Key::throttle(Digest::of(email.mailbox()), "CODES_TO"))
    }

    /// Across the stack: mail to made-up addresses bounces, and bounces get an SES account paused.
    pub fn codes_to_newcomers(now: Timestamp) -> Self {
        Self::per(DAY, now, 100, Key::throttle("NEWCOMERS", "CODES_TO"))
    }

    /// Hours and days are those of UTC.
    fn per(period: SignedDuration, now: Timestamp, limit: u32, key: Key) -> Self {
        let end = (now.as_second() / period.as_secs() + 1) * period.as_secs();
        let key = Key { sk: format!("{}#{end}", key.sk), ..key };
        Self { key, limit, renewed_at: Timestamp::from_second(end).ok() }
    }

    pub fn limit(&self) -> u32 {
        self.limit
    }

    pub fn seconds_to_renewal(&self, now: Timestamp) -> i64 {
        self.renewed_at.map_or(0, |at| at.as_second() - now.as_second())
    }
}

impl Store {
    /// Takes one from the allowance. False when none is left.
    pub async fn spend(&self, allowance: &Allowance) -> Result<bool> {
        let lifetime = if allowance.renewed_at.is_some() { ", #ttl = :second" } else { "" };
        let update = format!("SET #kind = :kind, #format = :format{lifetime} ADD #used :one");
        let write = Write::update(allowance.key.clone(), update)
            .only_if("attribute_not_exists(pk) OR #used < :limit")
            .bind(":kind", "usage")
            .bind(":format", FORMAT)
            .bind(":one", 1)
            .bind(":limit", allowance.limit);
        let write = allowance.renewed_at.into_iter().fold(write, Write::at);
        Ok(allowance.limit > 0 && self.write(write).await?.applied)
    }

    pub async fn left(&self, allowance: &Allowance) -> Result<u32> {
        let item = self.get_item(allowance.key.clone()).await?;
        let used = item.and_then(|item| u32::try_from(number(&item, "used")?).ok());
        Ok(allowance.limit.saturating_sub(used.unwrap_or(0)))
    }

    /// Gives back what was spent on something that did not happen. A failure here costs one unit
    /// of the allowance, which is not worth an error.
    pub async fn refund(&self, allowance: &Allowance) {
        let write =
            Write::update(allowance.key.clone(), "ADD #used :less").only_if("#used > :none");
        if let Err(error) = self.write(write.bind(":less", -1).bind(":none", 0)).await {
            tracing::warn!(event = "refund_lost", %error);
        }
    }
}
