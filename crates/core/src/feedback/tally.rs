//! A group's counts. Strangers choose the names, so each is bounded.

use std::cmp::Reverse;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::clock::DAY;
use crate::text::Text;

/// Reports by model, harness or version, commonest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally(Vec<Share>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub name: Text,
    pub count: u64,
    /// The number, in its group, of the latest report that gave it.
    seen: u64,
}

impl Tally {
    pub const MOST_NAMES: usize = 20;

    pub fn shares(&self) -> &[Share] {
        &self.0
    }

    pub fn has(&self, name: &Text) -> bool {
        self.position(name).is_some()
    }

    /// When it is full, a new name takes the place of the stalest in the rarer half, so that new
    /// versions can rise and common ones stay.
    pub(super) fn add(&mut self, name: Option<&Text>, report: u64) {
        let Some(name) = name else { return };
        let share = match self.position(name).map(|place| self.0.remove(place)) {
            Some(known) => Share { count: known.count + 1, seen: report, ..known },
            None => Share { name: name.clone(), count: 1, seen: report },
        };
        if self.0.len() >= Self::MOST_NAMES
            && let Some(stalest) =
                (Self::MOST_NAMES / 2..self.0.len()).min_by_key(|&place| self.0[place].seen)
        {
            self.0.remove(stalest);
        }
        self.0.insert(self.0.partition_point(|other| other.count > share.count), share);
    }

    pub(super) fn remove(&mut self, name: Option<&Text>) {
        if let Some(place) = name.and_then(|name| self.position(name)) {
            self.0[place].count -= 1;
        }
        self.0.retain(|share| share.count > 0);
        self.0.sort_by_key(|share| Reverse(share.count));
    }

    /// The reports of every name that has this part.
    pub(super) fn count_of(&self, part: &Text) -> u64 {
        self.0.iter().filter(|share| part.is_part_of(&share.name)).map(|share| share.count).sum()
    }

    pub(super) fn include(&mut self, other: &Self) {
        for share in &other.0 {
            match self.position(&share.name) {
                Some(place) => self.0[place].count += share.count,
                None => self.0.push(share.clone()),
            }
        }
        self.0.sort_by_key(|share| Reverse(share.count));
    }

    fn position(&self, name: &Text) -> Option<usize> {
        let likeness = name.likeness();
        self.0.iter().position(|share| share.name.likeness() == likeness)
    }
}

/// Reports on each recent UTC day, by the day's number since 1970.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Days(Vec<(i64, u64)>);

impl Days {
    pub const KEPT: usize = 30;

    pub(super) fn add(&mut self, at: Timestamp) {
        let day = day(at);
        self.count(day, 1);
        self.0.retain(|(other, _)| day - other < Self::KEPT as i64);
    }

    pub(super) fn remove(&mut self, at: Timestamp) {
        if let Some((_, count)) = self.0.iter_mut().find(|(other, _)| *other == day(at)) {
            *count = count.saturating_sub(1);
        }
    }

    pub(super) fn include(&mut self, other: &Self) {
        other.0.iter().for_each(|&(day, reports)| self.count(day, reports));
    }

    fn count(&mut self, day: i64, reports: u64) {
        match self.0.iter_mut().find(|(other, _)| *other == day) {
            Some((_, count)) => *count += reports,
            None => self.0.push((day, reports)),
        }
    }

    /// Oldest first, and ending today.
    pub fn until(&self, now: Timestamp) -> [u64; Self::KEPT] {
        let first = day(now) + 1 - Self::KEPT as i64;
        std::array::from_fn(|index| {
            self.0
                .iter()
                .find(|(day, _)| *day == first + index as i64)
                .map_or(0, |(_, count)| *count)
        })
    }
}

fn day(at: Timestamp) -> i64 {
    at.as_second().div_euclid(DAY.as_secs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_tally_keeps_its_common_names_and_admits_new_ones() {
        let mut tally = Tally::default();
        let old = (0..19).flat_map(|number| vec![format!("old-{number}"); 2]);
        let new = ["A", "B", "a ", "b"].repeat(15).into_iter().map(String::from);
        for (name, report) in old.chain(new).zip(1..) {
            tally.add(Text::line(&name, 200).ok().as_ref(), report);
        }
        let top: Vec<_> =
            tally.shares().iter().map(|it| (it.name.as_written(), it.count)).collect();
        assert_eq!(top[..3], [("B", 30), ("A", 30), ("old-18", 2)]);
        assert_eq!(top.len(), Tally::MOST_NAMES);
    }
}
