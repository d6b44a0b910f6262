//! A group as JSON, for the triage tools and for a hand-off.

use serde_json::{Value, json};

use super::{Group, Tally};
use crate::asking::without_nulls;

impl Group {
    /// It gives the id, the action and its own count. The rest is of the `whole` that it is part of.
    pub fn to_json(&self, whole: &Self, most_names: usize) -> Value {
        let shares = |tally: &Tally| {
            let shares = tally.shares().iter().take(most_names);
            Value::from_iter(shares.map(|it| json!({"name": it.name, "count": it.count})))
        };
        let duplicates = Vec::from_iter(self.duplicates.iter().map(|it| it.id));
        without_nulls(json!({
            "id": self.id,
            "project": self.project,
            "related_action": self.action,
            "status": whole.status,
            "count": self.count,
            "count_with_duplicates": (!whole.duplicates.is_empty()).then(|| whole.total()),
            "first_at": whole.first_at,
            "last_at": whole.last_at,
            "latest_problem": whole.excerpt,
            "by_model": shares(&whole.models),
            "by_harness": shares(&whole.harnesses),
            "by_version": shares(&whole.versions),
            "priority": whole.priority,
            "summary": whole.summary,
            "fix_url": whole.fix_url,
            "fixed_in": whole.fixed_in,
            "regressed_in": whole.regressed_in,
            "handed_off_at": whole.handoff.as_ref().map(|handoff| handoff.at),
            "duplicate_of": self.duplicate_of,
            "duplicates": Some(duplicates).filter(|ids| !ids.is_empty()),
        }))
    }
}
