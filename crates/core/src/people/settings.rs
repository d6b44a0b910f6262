//! What a person chooses for themself.

use jiff::civil::Time;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Delays, Language};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub language: Language,
    /// An IANA name, such as `Europe/Paris`. UTC when absent.
    pub time_zone: Option<String>,
    pub default_expiry: Expiry,
    pub delays: Delays,
    pub quiet_hours: Option<QuietHours>,
    /// They want a long question again before it expires.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reminders: bool,
    /// They have chosen their apps' delays with mailbox protection on.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub apps_confirmed: bool,
    /// No answer of theirs counts without a passkey, unless it is a refusal.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub passkey_for_decisions: bool,
}

impl Settings {
    pub fn quiet_until(&self, at: Timestamp) -> Option<Timestamp> {
        self.quiet_hours?.end(at, self.zone())
    }

    /// The next time when all these people are in their quiet hours, and its end.
    pub fn all_quiet(people: &[&Self], now: Timestamp) -> Option<(Timestamp, Timestamp)> {
        people.iter().all(|it| it.quiet_hours.is_some()).then_some(())?;
        let until = |at| people.iter().map(|it| it.quiet_until(at)).min().flatten();
        let first = Timestamp::from_second(now.as_second() / 60 * 60).ok()?;
        let minutes = (0..2 * 24 * 60).map(|minutes| first + SignedDuration::from_mins(minutes));
        // Past any such time that has begun already, so as to find a beginning.
        minutes.skip_while(|&at| until(at).is_some()).find_map(|at| Some((at, until(at)?)))
    }

    pub fn zone(&self) -> TimeZone {
        self.time_zone.as_deref().and_then(|name| TimeZone::get(name).ok()).unwrap_or(TimeZone::UTC)
    }
}

/// On the person's own clock. It may run past midnight.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct QuietHours {
    pub from: Time,
    pub to: Time,
}

impl QuietHours {
    /// When they end, if `at` falls within them.
    pub fn end(&self, at: Timestamp, zone: TimeZone) -> Option<Timestamp> {
        let local = zone.to_datetime(at);
        let (begun, before_the_end) = (self.from <= local.time(), local.time() < self.to);
        let within =
            if self.from <= self.to { begun && before_the_end } else { begun || before_the_end };
        let day = if before_the_end { local.date() } else { local.date().tomorrow().ok()? };
        let end = zone.to_ambiguous_timestamp(day.to_datetime(self.to));
        // In the hour that autumn repeats, the end can come round twice.
        [end.earlier(), end.later()].into_iter().flatten().find(|&end| within && end > at)
    }
}

/// How long a question stays open, in minutes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Expiry(u16);

impl Expiry {
    pub const MOST_MINUTES: u16 = 7 * 24 * 60;

    pub fn from_minutes(minutes: i64) -> Option<Self> {
        u16::try_from(minutes).ok().filter(|m| (1..=Self::MOST_MINUTES).contains(m)).map(Self)
    }

    pub fn minutes(self) -> u16 {
        self.0
    }

    pub fn duration(self) -> SignedDuration {
        SignedDuration::from_mins(self.0.into())
    }
}

impl Default for Expiry {
    fn default() -> Self {
        Self(60)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quiet_hours_end_on_the_persons_clock() {
        let end = |from: &str, to: &str, at: &str| {
            let hours = QuietHours { from: from.parse().unwrap(), to: to.parse().unwrap() };
            hours
                .end(at.parse().unwrap(), TimeZone::get("Europe/Paris").unwrap())
                .map(|end| end.to_string())
        };
        for (from, to, at, expected) in [
            ("22:00", "07:00", "2030-01-10T20:59:00Z", None),
            ("22:00", "07:00", "2030-01-10T21:00:00Z", Some("2030-01-11T06:00:00Z")),
            ("22:00", "07:00", "2030-01-11T05:59:00Z", Some("2030-01-11T06:00:00Z")),
            ("22:00", "07:00", "2030-01-11T06:00:00Z", None),
            ("12:00", "14:00", "2030-01-10T12:00:00Z", Some("2030-01-10T13:00:00Z")),
            ("12:00", "14:00", "2030-01-10T14:00:00Z", None),
            // The clocks change during these two nights.
            ("22:00", "07:00", "2030-03-30T22:00:00Z", Some("2030-03-31T05:00:00Z")),
            ("22:00", "02:30", "2030-10-27T01:15:00Z", Some("2030-10-27T01:30:00Z")),
        ] {
            assert_eq!(end(from, to, at).as_deref(), expected, "{from} to {to}, at {at}");
        }
    }
}
