//! Whether a delivery whose time has come is still to be sent.

use jiff::Timestamp;

use super::Delivery;
use crate::asking::schedule::sms_slot;
use crate::asking::{Question, Skip};
use crate::people::{Channel, Members, Person};

impl Delivery {
    /// What the sweeper makes of it. `None` if it is not due after all.
    pub fn swept(&self, question: &Question, now: Timestamp) -> Option<Self> {
        self.due_at().filter(|&at| at <= now)?;
        Some(self.overtaken(question, now).unwrap_or_else(|| self.readied(now)))
    }

    /// The person may have changed their mind, or their standing, since it was planned.
    pub fn instead_of_sending(
        &self,
        question: &Question,
        person: &Person,
        members: &Members,
        now: Timestamp,
    ) -> Option<Self> {
        if let Some(ended) = self.overtaken(question, now) {
            return Some(ended);
        }
        let Some(standing) = members.standing(&person.email) else {
            return Some(self.failed("the person may no longer use this server".into(), now));
        };
        if question.is_trial {
            return None;
        }
        if question.is_reminder(self.number) && !person.settings.reminders {
            return Some(self.skipped(Skip::TurnedOff, now));
        }
        let channel = self.to.channel;
        let is_on = person.has(channel)
            && person.settings.delays.of(channel).is_some()
            && standing.may_use(channel);
        let is_the_last_resort =
            channel == Channel::Email && !question.ways_to(person.id).any_besides(self.number);
        if !is_on && !is_the_last_resort {
            return Some(self.skipped(Skip::TurnedOff, now));
        }
        match channel.waits_for_quiet_hours().then(|| sms_slot(person, now, question.expires_at))? {
            Some(at) => (at > now).then(|| self.postponed(at)),
            None => Some(self.skipped(Skip::QuietHours, now)),
        }
    }
}
