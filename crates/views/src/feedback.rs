//! Feedback and webhooks, in a reader's words.

use askback_core::asking::End;
use askback_core::delivery::State;
use askback_core::feedback::{Filter, GroupStatus, Priority, Project, Report, Sort};
use askback_core::text::Text;
use askback_core::webhook::{Webhook, WebhookPost};
use jiff::SignedDuration;

use crate::Reader;

impl Reader {
    pub fn project(&self, project: &Project) -> String {
        project.name.as_ref().map_or_else(|| self.words.first_project(), Text::to_string)
    }

    pub fn action(&self, action: &Option<Text>) -> String {
        action.as_ref().map_or_else(|| self.words.no_action(), Text::to_string)
    }

    pub fn reports(&self, count: &u64) -> String {
        if *count == 1 { self.words.one_report() } else { self.words.many_reports(count) }
    }

    pub fn status(&self, status: &GroupStatus) -> String {
        match status {
            GroupStatus::Open => self.words.status_open(),
            GroupStatus::Fixed => self.words.status_fixed(),
            GroupStatus::Ignored => self.words.status_ignored(),
        }
    }

    pub fn priority(&self, priority: &Priority) -> String {
        match priority {
            Priority::High => self.words.priority_high(),
            Priority::Medium => self.words.priority_medium(),
            Priority::Low => self.words.priority_low(),
        }
    }

    pub fn sort(&self, sort: &Sort) -> String {
        match sort {
            Sort::Rank => self.words.by_rank(),
            Sort::Count => self.words.by_count(),
            Sort::Latest => self.words.by_latest(),
            Sort::Newest => self.words.by_newest(),
            Sort::Action => self.words.by_action(),
        }
    }

    /// Short enough for a column.
    pub fn ago(&self, time: SignedDuration) -> String {
        match (time.as_hours(), time.as_mins()) {
            (48.., _) => self.words.days_ago(time.as_hours() / 24),
            (hours @ 1.., _) => self.words.hours_ago(hours),
            (_, minutes) => self.words.minutes_ago(minutes.max(0)),
        }
    }

    /// What a report says, as labels and values.
    pub fn texts<'a>(&self, report: &'a Report) -> [(String, &'a Text); 3] {
        let words = self.words;
        [
            (words.problem_label(), &report.observed_problem),
            (words.situation_label(), &report.situation),
            (words.expected_label(), &report.expected_solution),
        ]
    }

    /// Where a report came from, as labels and values.
    pub fn details<'a>(&self, report: &'a Report) -> Vec<(String, &'a Text)> {
        let words = self.words;
        given([
            (words.action_label(), &report.related_action),
            (words.model_label(), &report.ai_model),
            (words.harness_label(), &report.agent_harness),
            (words.client_label(), &report.client),
            (words.version_label(), &report.server_version),
            (words.workspace_label(), &report.workspace),
        ])
    }

    /// What a webhook is sent.
    pub fn subscription(&self, webhook: &Webhook) -> String {
        let (words, Filter { action, model, harness }) = (self.words, &webhook.filter);
        let events = match (webhook.project, webhook.alerts_only) {
            (None, _) => words.every_question(),
            (_, true) => words.alerts_only(),
            (_, false) => words.every_report(),
        };
        let filters = given([
            (words.action_label(), action),
            (words.model_label(), model),
            (words.harness_label(), harness),
        ]);
        filters.into_iter().fold(events, |text, (label, value)| {
            format!("{text} · {}", words.labelled(label, value))
        })
    }

    /// How a post went, and whether that is bad news.
    pub fn post(&self, post: &WebhookPost) -> (String, bool) {
        let words = self.words;
        match (&post.state, &post.last_error) {
            (State::Ended(End::Sent { .. }), _) => (words.post_sent(), false),
            (State::Ended(End::Skipped { .. }), _) => (words.post_skipped(), false),
            (State::Ended(End::Failed { reason, .. }), _) => {
                (words.post_failed(post.attempts, reason), true)
            }
            (State::Waiting { until }, Some(reason)) => {
                (words.post_retrying(post.attempts, reason, self.time(until)), true)
            }
            _ => (words.post_queued(), false),
        }
    }
}

fn given<const N: usize>(fields: [(String, &Option<Text>); N]) -> Vec<(String, &Text)> {
    fields.into_iter().filter_map(|(label, value)| Some((label, value.as_ref()?))).collect()
}
