//! Whom a page or a mail is for.

use std::fmt::Display;

use askback_core::asking::{End, Ending, Outcome, Party, Progress, Question, Reply, Skip, Term};
use askback_core::people::Via;
use askback_core::people::{Channel, Language, Settings};
use askback_core::text::Text;
use axum::http::HeaderMap;
use axum::http::header::ACCEPT_LANGUAGE;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::{Context, Wording};

const FRENCH_MONTHS: [&str; 12] = [
    "janv.", "févr.", "mars", "avr.", "mai", "juin", "juil.", "août", "sept.", "oct.", "nov.",
    "déc.",
];

/// A language and a time zone.
#[derive(Clone, Debug)]
pub struct Reader {
    pub words: Wording,
    zone: TimeZone,
    /// An outcome is then the team's, and not "yours".
    is_one_of_a_team: bool,
    /// For a reminder: the time that is left.
    reminder: Option<SignedDuration>,
    wants_passkey: bool,
}

impl Reader {
    pub fn new(settings: &Settings) -> Self {
        Self {
            words: Wording(settings.language),
            zone: settings.zone(),
            is_one_of_a_team: false,
            reminder: None,
            wants_passkey: settings.passkey_for_decisions,
        }
    }

    /// The same person, reading about that question.
    pub fn about(&self, question: &Question) -> Self {
        Self { is_one_of_a_team: question.quorum.is_some(), ..self.clone() }
    }

    /// The same person, reading a reminder.
    pub fn reminded(self, left: SignedDuration) -> Self {
        Self { reminder: Some(left), ..self }
    }

    /// If so, a message brings only the link to that question's page.
    pub fn needs_passkey(&self, question: &Question) -> bool {
        self.wants_passkey || question.requires_passkey()
    }

    /// A message's subject or first words, which say so if it is a reminder.
    pub fn headline(&self, text: impl Display) -> String {
        match self.reminder {
            Some(left) => self.words.reminder(self.time_left(left).to_lowercase(), text),
            None => text.to_string(),
        }
    }

    /// The label before an answer.
    pub fn chosen(&self) -> String {
        if self.is_one_of_a_team { self.words.team_chose() } else { self.words.you_chose() }
    }

    pub(crate) fn hour(&self, at: Timestamp) -> String {
        at.to_zoned_datetime(self.zone.clone()).strftime("%H:%M %Z").to_string()
    }

    /// Names the zone, since a person may be travelling.
    pub fn time(&self, at: &Timestamp) -> String {
        let local = at.to_zoned_datetime(self.zone.clone());
        match self.words.0 {
            Language::English => local.strftime("%-d %b %Y at %H:%M %Z").to_string(),
            Language::French => {
                let month = FRENCH_MONTHS[local.month() as usize - 1];
                let day = if local.day() == 1 { "1er".to_owned() } else { local.day().to_string() };
                format!("{day} {month} {}", local.strftime("%Y à %H:%M %Z"))
            }
        }
    }

    /// Rounded down, so that it never promises more than there is.
    pub fn time_left(&self, left: SignedDuration) -> String {
        self.words.time_left(match (left.as_hours(), left.as_mins() % 60) {
            (..=0, ..=0) => return self.words.under_a_minute(),
            (0, minutes) => format!("{minutes}\u{a0}min"),
            (hours @ ..48, minutes) => format!("{hours}\u{a0}h {minutes:02}\u{a0}min"),
            (hours, _) => self.words.days(hours / 24),
        })
    }

    pub fn channel(&self, channel: &Channel) -> String {
        match channel {
            Channel::Email => self.words.channel_email(),
            Channel::Sms => "SMS".into(),
            app => app.brand().into(),
        }
    }

    /// How one of the question's deliveries went, or is to go.
    pub fn delivery(&self, question: &Question, progress: &Progress, now: &Timestamp) -> String {
        let (words, channel) = (self.words, self.channel(&progress.to.channel));
        let channel = if progress.is_reminder { words.as_a_reminder(channel) } else { channel };
        match &progress.end {
            // It is recorded as skipped only when its turn comes.
            None if question.outcome.is_some() => words.delivery_skipped(channel),
            None if let Some(trouble) = &progress.trouble => {
                words.delivery_retrying(channel, words.reason(trouble))
            }
            None if progress.planned_at > *now => {
                words.delivery_planned(channel, self.time(&progress.planned_at))
            }
            None => words.delivery_queued(channel),
            Some(End::Sent { at }) => words.delivery_sent(channel, self.time(at)),
            Some(End::Failed { reason, .. }) => {
                words.delivery_failed(channel, words.reason(reason))
            }
            Some(End::Skipped { why: Skip::Closed, .. }) => words.delivery_skipped(channel),
            Some(End::Skipped { why: Skip::QuietHours, .. }) => words.delivery_quiet(channel),
            Some(End::Skipped { why: Skip::TurnedOff, .. }) => words.delivery_turned_off(channel),
        }
    }

    /// Who answered, how and when.
    pub fn answerer(&self, outcome: &Outcome) -> Option<String> {
        let Ending::Answered { by, via, .. } = &outcome.ending else { return None };
        Some(self.words.answered_by(by, self.way(*via), self.time(&outcome.at)))
    }

    pub(crate) fn way(&self, via: Via) -> String {
        match via.channel() {
            None if via == Via::Standing => self.words.via_standing(),
            None => self.words.via_web(),
            Some(Channel::Email) => self.words.via_email(),
            Some(Channel::Sms) => self.words.via_sms(),
            Some(app) => self.words.via_app(app.brand()),
        }
    }

    pub fn term(&self, term: &Term) -> String {
        match term {
            Term::Hour => self.words.for_an_hour(),
            Term::Day => self.words.for_a_day(),
            Term::Week => self.words.for_a_week(),
        }
    }

    /// How a question ended, in a word or two.
    pub fn ending(&self, outcome: &Outcome) -> String {
        match outcome.ending {
            Ending::Answered { .. } => self.words.answered(),
            Ending::Expired => self.words.expired(),
            Ending::Cancelled { by: Party::Person, .. } if self.is_one_of_a_team => {
                self.words.not_approved()
            }
            Ending::Cancelled { by: Party::Person, .. } => self.words.dismissed(),
            Ending::Cancelled { by: Party::Agent, .. } => self.words.withdrawn(),
        }
    }

    /// What the person answered, if they did.
    pub fn answer(&self, outcome: &Outcome) -> Option<String> {
        let Ending::Answered { reply, .. } = &outcome.ending else { return None };
        Some(
            reply
                .choice()
                .map_or_else(|| self.words.something_else(), |choice| choice.label.to_string()),
        )
    }

    /// Whether the answer has a comment, which a gate takes as a refusal.
    pub fn stops_a_gate(&self, outcome: &Outcome, context: Option<&Text>) -> bool {
        matches!(&outcome.ending, Ending::Answered { reply, .. } if reply.comment().is_some())
            && context.is_some_and(|context| Context(context).is_from_a_gate())
    }

    /// A team's own words are shown with its votes, so of those outcomes only an agent's has one.
    pub fn remark<'a>(&self, outcome: &'a Outcome) -> Option<&'a Text> {
        let is_the_agents = matches!(outcome.ending, Ending::Cancelled { by: Party::Agent, .. });
        outcome.remark().filter(|_| is_the_agents || !self.is_one_of_a_team)
    }

    /// The recap, after what it means for a gate's command.
    pub fn result(&self, outcome: &Outcome, context: Option<&Text>) -> String {
        match self.stops_a_gate(outcome, context) {
            true => format!("{} {}", self.words.will_not_run(), self.recap(outcome)),
            false => self.recap(outcome),
        }
    }

    /// For a chat's message: the result, marked with whether anything may now be done.
    pub fn verdict(&self, outcome: &Outcome, context: Option<&Text>) -> String {
        match self.answer(outcome) {
            Some(_) if self.stops_a_gate(outcome, context) => {
                format!("✕ {}", self.result(outcome, context))
            }
            Some(_) => format!("✓ {}", self.recap(outcome)),
            None => format!("✕ {} {}", self.words.nothing_approved(), self.recap(outcome)),
        }
    }

    /// The answer if there was one, and otherwise the ending, with any comment after it.
    pub fn recap(&self, outcome: &Outcome) -> String {
        let answer = match &outcome.ending {
            Ending::Answered { reply: Reply::Chose { choice, .. }, .. } => {
                Some(self.choice(choice))
            }
            _ => self.answer(outcome),
        };
        let recap = match answer {
            Some(answer) => format!("{} {answer}", self.chosen()),
            None => self.ending(outcome),
        };
        match self.remark(outcome) {
            Some(remark) => format!("{recap} · {}", self.words.quoted(remark.on_one_line())),
            None => recap,
        }
    }
}

/// For a visitor whom we do not know. Browsers list languages best first.
pub fn browser_language(headers: &HeaderMap) -> Language {
    let listed = headers.get(ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    listed
        .and_then(|tags| tags.split([',', ';']).find_map(|tag| tag.parse().ok()))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_in_the_readers_language_and_zone() {
        let time = |language, zone: Option<&str>| {
            let settings =
                Settings { language, time_zone: zone.map(String::from), ..Settings::default() };
            Reader::new(&settings).time(&"2030-07-31T22:30:00Z".parse().unwrap())
        };
        assert_eq!(time(Language::English, None), "31 Jul 2030 at 22:30 UTC");
        assert_eq!(time(Language::French, Some("Europe/Paris")), "1er août 2030 à 00:30 CEST");
    }

    #[test]
    fn the_browsers_first_known_language_wins() {
        let headers =
            HeaderMap::from_iter([(ACCEPT_LANGUAGE, "de, fr-CA;q=0.9, en;q=0.8".parse().unwrap())]);
        assert_eq!(browser_language(&headers), Language::French);
        assert_eq!(browser_language(&HeaderMap::new()), Language::English);
    }
}
