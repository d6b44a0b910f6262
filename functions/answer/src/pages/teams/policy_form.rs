//! A policy, as its form holds it.

use std::collections::HashMap;

use askback_core::teams::{Policy, Refusal, Step};
use askback_core::text::Text;
use askback_views::Wording;
use serde::Deserialize;

use crate::http::Problem;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct PolicyForm {
    pub(super) name: String,
    /// Not empty when the name must not be taken yet.
    pub(super) is_new: String,
    pub(super) approvals: String,
    pub(super) exclude_requester: String,
    pub(super) require_passkey: String,
    /// Absent where the stack has no Slack.
    pub(super) slack_channel: Option<String>,
    /// `ask0` and `minutes0`, and so on.
    #[serde(flatten)]
    steps: HashMap<String, String>,
}

impl PolicyForm {
    pub(super) fn of(policy: &Policy) -> Self {
        let steps = policy.steps.iter().enumerate().flat_map(|(row, step)| {
            let people = Vec::from_iter(step.ask.iter().map(ToString::to_string)).join(", ");
            [
                (format!("ask{row}"), people),
                (format!("minutes{row}"), step.after_minutes.to_string()),
            ]
        });
        Self {
            name: policy.name.as_written().into(),
            is_new: String::new(),
            approvals: policy.approvals.to_string(),
            exclude_requester: if policy.exclude_requester { "yes".into() } else { String::new() },
            require_passkey: if policy.require_passkey { "yes".into() } else { String::new() },
            slack_channel: policy.slack_channel.as_ref().map(Text::to_string),
            steps: steps.collect(),
        }
    }

    pub(super) fn for_a_new_one() -> Self {
        Self { name: String::new(), is_new: "yes".into(), ..Self::of(&Policy::standard()) }
    }

    pub(super) fn field(&self, name: &str) -> &str {
        self.steps.get(name).map_or("", |value| value.trim())
    }

    /// Up to the last row that has anything in it.
    pub(super) fn rows_in_use(&self) -> usize {
        let is_in_use = |row: &usize| {
            [format!("ask{row}"), format!("minutes{row}")]
                .iter()
                .any(|it| !self.field(it).is_empty())
        };
        (0..Policy::MOST_STEPS).rfind(is_in_use).map_or(1, |row| row + 1)
    }

    pub(super) fn read(&self, words: Wording) -> Result<Policy, Problem> {
        let name = Text::line(&self.name, Policy::NAME_LIMIT);
        Ok(Policy {
            name: name.map_err(|_| Problem::at("name", words.bad_name(Policy::NAME_LIMIT)))?,
            approvals: self.approvals.trim().parse().unwrap_or(0),
            exclude_requester: !self.exclude_requester.is_empty(),
            require_passkey: !self.require_passkey.is_empty(),
            slack_channel: (self.slack_channel.as_deref().filter(|it| !it.trim().is_empty()))
                .map(|it| {
                    Policy::read_slack_channel(it)
                        .ok_or_else(|| Problem::at("slack_channel", words.bad_slack_channel()))
                })
                .transpose()?,
            steps: (0..self.rows_in_use())
                .map(|row| self.step(row, words))
                .collect::<Result<_, _>>()?,
        })
    }

    fn step(&self, row: usize, words: Wording) -> Result<Step, Problem> {
        let (ask, minutes) = (format!("ask{row}"), format!("minutes{row}"));
        let entries = self.field(&ask).split([',', ';']).map(str::trim).filter(|it| !it.is_empty());
        let whom = |text: &str| text.parse().map_err(|_| Problem::at(&ask, words.not_a_whom(text)));
        Ok(Step {
            after_minutes: if row == 0 {
                0
            } else {
                self.field(&minutes).parse().unwrap_or(u16::MAX)
            },
            ask: entries.map(whom).collect::<Result<_, _>>()?,
        })
    }
}

/// The field that a refusal of that policy is about.
pub(super) fn field_of(refusal: &Refusal, policy: &Policy) -> Option<String> {
    Some(match refusal {
        Refusal::Approvals | Refusal::NeverMet { .. } => "approvals".into(),
        Refusal::EmptyStep(row) | Refusal::NoRotation(row) => format!("ask{row}"),
        Refusal::StepTime(row) => format!("minutes{row}"),
        Refusal::Stranger(email) => format!("ask{}", policy.step_naming(email)?),
        _ => return None,
    })
}
