//! Which model came with which harness, so that a filter can ask for both in one report.

use serde::{Deserialize, Serialize};

use super::Report;
use crate::text::Text;

const MOST: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pairs {
    /// The stalest first, which makes way when they are full.
    known: Vec<Pair>,
    /// The reports that are accounted for. An earlier release counted some without their pair.
    reports: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Pair {
    model: Text,
    harness: Text,
    count: u64,
}

impl Pairs {
    pub(super) fn add(&mut self, report: &Report) {
        self.reports += 1;
        let (Some(model), Some(harness)) = (&report.ai_model, &report.agent_harness) else {
            return;
        };
        let count = self.position(report).map_or(0, |place| self.known.remove(place).count) + 1;
        self.known.push(Pair { model: model.clone(), harness: harness.clone(), count });
        if self.known.len() > MOST {
            self.reports = self.reports.saturating_sub(self.known.remove(0).count);
        }
    }

    pub(super) fn remove(&mut self, report: &Report) {
        self.reports = self.reports.saturating_sub(1);
        if let Some(place) = self.position(report) {
            self.known[place].count -= 1;
        }
        self.known.retain(|pair| pair.count > 0);
    }

    fn position(&self, report: &Report) -> Option<usize> {
        let likeness =
            (report.ai_model.as_ref()?.likeness(), report.agent_harness.as_ref()?.likeness());
        self.known.iter().position(|it| (it.model.likeness(), it.harness.likeness()) == likeness)
    }

    pub(super) fn include(&mut self, other: &Self) {
        self.known.extend_from_slice(&other.known);
        self.reports += other.reports;
    }

    pub(super) fn count_of(&self, model: &Text, harness: &Text) -> u64 {
        let is_wanted = |it: &&Pair| model.is_part_of(&it.model) && harness.is_part_of(&it.harness);
        self.known.iter().filter(is_wanted).map(|it| it.count).sum()
    }

    pub(super) fn cover(&self, reports: u64) -> bool {
        self.reports >= reports
    }
}
