//! Filters, for a list of groups and for a webhook.

use serde::{Deserialize, Serialize};

use super::{Group, Report, Spelling};
use crate::id::GroupId;
use crate::text::Text;

/// Picks reports or groups. Case and spacing do not count, and part of a name will do, except for a
/// webhook's action.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    pub action: Option<Text>,
    pub model: Option<Text>,
    pub harness: Option<Text>,
}

/// Why a page of groups has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WhyEmpty {
    NoReports,
    NoMatch,
    /// There are some, with another status.
    OtherStatus,
    /// Only so many are examined for one page.
    NoneSoFar,
    /// The page before had the last.
    NoMore,
}

impl Filter {
    pub const LIMIT: usize = 200;

    pub fn match_report(&self, report: &Report) -> bool {
        let id = |action| GroupId::of(report.project, action);
        let is_about =
            |action| [report.group, id(report.related_action.as_ref())].contains(&id(Some(action)));
        self.action.as_ref().is_none_or(is_about) && self.match_client(report)
    }

    /// By its model and its harness alone.
    pub fn match_client(&self, report: &Report) -> bool {
        let has = |part: &Option<Text>, name: &Option<Text>| {
            part.as_ref().is_none_or(|part| name.as_ref().is_some_and(|name| part.is_part_of(name)))
        };
        has(&self.model, &report.ai_model) && has(&self.harness, &report.agent_harness)
    }

    pub(crate) fn name_a_client(&self) -> bool {
        self.model.is_some() || self.harness.is_some()
    }
}

impl Group {
    /// Whether its counts show a report that passes.
    pub fn matches(&self, filter: &Filter) -> bool {
        self.has_action(filter) && self.count_from(filter) > 0
    }

    /// The same for a webhook, whose action must be the very one.
    pub fn passes(&self, filter: &Filter) -> bool {
        filter.action.as_ref().is_none_or(|action| self.is_about(action))
            && self.count_from(filter) > 0
    }

    /// Whether it has both the model and the harness, but only its reports can tell if one has both.
    pub fn may_match(&self, filter: &Filter) -> bool {
        let Filter { model: Some(model), harness: Some(harness), .. } = filter else {
            return false;
        };
        self.has_action(filter)
            && !self.pairs.cover(self.total())
            && self.models.count_of(model) > 0
            && self.harnesses.count_of(harness) > 0
    }

    /// How many of its reports came from that model and that harness.
    pub(crate) fn count_from(&self, filter: &Filter) -> u64 {
        match (&filter.model, &filter.harness) {
            (None, None) => self.total(),
            (Some(model), None) => self.models.count_of(model),
            (None, Some(harness)) => self.harnesses.count_of(harness),
            (Some(model), Some(harness)) => self.pairs.count_of(model, harness),
        }
    }

    /// Under any spelling, or through a duplicate.
    pub(crate) fn is_about(&self, action: &Text) -> bool {
        let spelling = Spelling::of(action);
        let ids = spelling.group_ids(self.project);
        let family = GroupId::family(self.project, Some(&spelling.short));
        let is_it = |action: &Option<Text>| {
            ids.contains(&GroupId::of(self.project, action.as_ref()))
                || GroupId::family(self.project, action.as_ref()) == family
        };
        (is_it(&self.action) && spelling.may_be_of(self.server.as_deref()))
            || self.duplicates.iter().any(|duplicate| is_it(&duplicate.action))
    }

    fn has_action(&self, filter: &Filter) -> bool {
        let Some(wanted) = &filter.action else { return true };
        let part = Spelling::of(wanted).written;
        self.is_about(wanted) || self.actions().any(|action| part.is_part_of(action))
    }
}
