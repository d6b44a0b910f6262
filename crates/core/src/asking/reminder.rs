//! Sending a long question again before it expires. A reminder is one more delivery, so quiet hours,
//! trust and a closing treat it as they do any other.

use jiff::{SignedDuration, Timestamp};

use super::{MOST_DELIVERIES, Progress, Question, Quorum, Recipient};
use crate::id::PersonId;
use crate::people::{Channel, Person};

/// A question that is open for longer than this is a long one.
const LONG: SignedDuration = SignedDuration::from_hours(1);
/// A message that is younger than this needs no repeating.
const FRESH: SignedDuration = SignedDuration::from_mins(15);

impl Question {
    /// When a quarter of its time is left. `None` unless it is a long question.
    pub fn reminder_at(&self) -> Option<Timestamp> {
        let open_for = self.expires_at.duration_since(self.created_at);
        (open_for > LONG && !self.is_trial).then(|| self.expires_at - open_for / 4)
    }

    pub fn is_time_to_remind(&self, now: Timestamp) -> bool {
        self.outcome.is_none()
            && self.reminder_at().is_some_and(|at| (at..self.expires_at).contains(&now))
    }

    /// Those who have had it for a while, have not voted, and have not been reminded.
    pub fn people_to_remind(&self, now: Timestamp) -> Vec<PersonId> {
        let mut people = Vec::new();
        for Recipient { person, .. } in self.not_fresh(now) {
            let was_reminded = self.ways_to(person).all().any(|(_, it)| it.is_reminder);
            if !people.contains(&person) && self.awaits(person, now) && !was_reminded {
                people.push(person);
            }
        }
        people
    }

    /// One on each channel that has reached them, if they want any.
    pub fn reminders_for(&self, person: &Person, now: Timestamp) -> Vec<Progress> {
        let reached = Channel::ALL.map(|channel| Recipient { person: person.id, channel });
        let reached = reached.into_iter().filter(|&to| self.not_fresh(now).any(|it| it == to));
        let reminders =
            reached.map(|to| Progress { is_reminder: true, ..Progress::planned(to, now) });
        reminders
            .take(if person.settings.reminders { self.room_for_reminders() } else { 0 })
            .collect()
    }

    pub fn is_reminder(&self, delivery: u8) -> bool {
        self.deliveries.get(usize::from(delivery)).is_some_and(|it| it.is_reminder)
    }

    fn not_fresh(&self, now: Timestamp) -> impl Iterator<Item = Recipient> {
        let is_old = move |it: &&Progress| it.sent_at().is_some_and(|at| at + FRESH <= now);
        self.deliveries.iter().filter(is_old).map(|it| it.to)
    }

    /// The steps that are still to come keep their room.
    fn room_for_reminders(&self) -> usize {
        let voters = self.quorum.iter().flat_map(Quorum::remaining);
        let to_come = voters.filter(|it| !self.has_deliveries_to(it.person)).count();
        MOST_DELIVERIES.saturating_sub(self.deliveries.len() + to_come * Channel::ALL.len())
    }
}
