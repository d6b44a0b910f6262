//! The numbers behind a group's chart and its splits.

use askback_core::feedback::{Days, Group, Tally};
use askback_views::Wording;
use jiff::Timestamp;

/// Of the chart's own units, in which a day is 10 wide.
const HEIGHT: u64 = 40;
/// With fewer reports, one source is no surprise.
const FEWEST_TO_STAND_OUT: u64 = 5;

pub(super) struct Chart {
    /// Left edge, top edge and height.
    pub(super) bars: Vec<(usize, u64, u64)>,
    pub(super) total: u64,
    pub(super) most: u64,
}

impl Chart {
    pub(super) fn of(days: &Days, now: &Timestamp) -> Self {
        let days = days.until(*now);
        let most = days.into_iter().max().unwrap_or(0);
        let bars = days.iter().enumerate().filter(|(_, count)| **count > 0).map(|(day, count)| {
            let height = (count * HEIGHT / most).max(3);
            (day * 10 + 1, HEIGHT - height, height)
        });
        Self { bars: bars.collect(), total: days.iter().sum(), most }
    }
}

pub(super) struct Split {
    pub(super) label: String,
    pub(super) parts: Vec<Part>,
}

pub(super) struct Part {
    pub(super) name: String,
    pub(super) count: u64,
    pub(super) percent: u64,
    pub(super) stands_out: bool,
}

impl Split {
    /// Those for which some report gave a name, each with its commonest names.
    pub(super) fn all(group: &Group, words: &Wording, most_names: usize) -> Vec<Self> {
        let tallies = [
            (words.model_label(), &group.models),
            (words.harness_label(), &group.harnesses),
            (words.version_label(), &group.versions),
        ];
        let named = tallies.into_iter().filter(|(_, tally)| !tally.shares().is_empty());
        named
            .map(|(label, tally)| Self {
                label,
                parts: commonest(tally, group.total(), most_names),
            })
            .collect()
    }
}

pub(super) fn commonest(tally: &Tally, total: u64, most_names: usize) -> Vec<Part> {
    let parts = tally.shares().iter().take(most_names).map(|share| {
        let percent = share.count * 100 / total;
        Part {
            name: share.name.to_string(),
            count: share.count,
            percent,
            stands_out: total >= FEWEST_TO_STAND_OUT && percent >= 90,
        }
    });
    parts.collect()
}
