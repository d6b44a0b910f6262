//! The form that decides what becomes of a group. Only what the person changed is saved, so that it
//! undoes nothing that a report, an agent or another tab did in between.

use std::collections::HashMap;
use std::str::FromStr;

use askback_core::access::Digest;
use askback_core::feedback::{FixUrl, FixedIn, Group, GroupStatus, Note, Priority, Verdict};
use askback_core::id::GroupId;
use askback_core::text::{self, Text};
use askback_views::Wording;

use crate::http::Problem;

const NAMES: [&str; 7] =
    ["status", "priority", "summary", "fix_url", "duplicate_of", "note", "fixed_in"];
/// Overwriting one of these unseen would lose what someone wrote.
const PROSE: [&str; 2] = ["summary", "note"];

pub(super) struct Form {
    pub(super) status: String,
    pub(super) priority: String,
    pub(super) summary: String,
    pub(super) fix_url: String,
    pub(super) duplicate_of: String,
    pub(super) note: String,
    pub(super) fixed_in: String,
    /// A digest of each field as it is stored.
    pub(super) shown: String,
    /// Prose that the person has changed, and someone else changed first.
    clash: Option<&'static str>,
}

pub(super) struct Changes {
    pub(super) verdict: Verdict,
    pub(super) note: Option<Option<Text>>,
}

impl Form {
    pub(super) fn of(whole: &Group, duplicate_of: Option<GroupId>, note: Option<&Text>) -> Self {
        let written = |text: Option<&Text>| text.map(Text::as_written).unwrap_or_default().into();
        let priority = Priority::NAMED.iter().find(|(_, it)| Some(*it) == whole.priority);
        let mut form = Self {
            status: whole.status.name().into(),
            priority: priority.map_or("", |(name, _)| name).into(),
            summary: written(whole.summary.as_ref()),
            fix_url: whole.fix_url.as_ref().map(FixUrl::to_string).unwrap_or_default(),
            duplicate_of: duplicate_of.map(String::from).unwrap_or_default(),
            note: written(note),
            fixed_in: whole.fixed_in.as_ref().map(FixedIn::to_string).unwrap_or_default(),
            shown: String::new(),
            clash: None,
        };
        form.shown = form.fields().map(|field| digest(field)).join(" ");
        form
    }

    /// Takes the posted fields that differ from what their page showed.
    pub(super) fn fill(&mut self, mut posted: HashMap<String, String>) {
        let shown = posted.remove("shown").unwrap_or_default();
        let (mut shown, mut clash) = (shown.split_whitespace(), None);
        for (name, field) in NAMES.into_iter().zip(self.fields()) {
            let stored = digest(field);
            let shown = shown.next().unwrap_or(&stored);
            if let Some(typed) = posted.remove(name).filter(|typed| digest(typed) != shown) {
                if PROSE.contains(&name) && stored != shown && stored != digest(&typed) {
                    clash = Some(name);
                }
                *field = typed;
            }
        }
        self.clash = clash;
    }

    pub(super) fn changes(&mut self, words: Wording) -> Result<Changes, Problem> {
        if let Some(field) = self.clash {
            return Err(Problem::at(field, words.changed_meanwhile()));
        }
        let typed = self.fields().map(|field| digest(field));
        let mut stored = self.shown.split(' ');
        let [status, priority, summary, url, original, note, version] =
            typed.map(|typed| stored.next() != Some(&typed));
        let block = |field, text, label, limit| {
            text::optional(Text::block(text, limit))
                .map_err(|_| Problem::at(field, words.too_long(label, limit)))
        };
        let (fix_url, fixed_in) = (unless_blank(&self.fix_url), unless_blank(&self.fixed_in));
        let verdict = Verdict {
            status: named(&GroupStatus::NAMED, &self.status).filter(|_| status),
            priority: priority.then(|| named(&Priority::NAMED, &self.priority)),
            summary: summary
                .then(|| block("summary", &self.summary, words.summary(), Group::SUMMARY_LIMIT))
                .transpose()?,
            fix_url: url.then_some(
                fix_url.map_err(|_| Problem::at("fix_url", words.bad_fix_url(FixUrl::LIMIT)))?,
            ),
            fixed_in: version.then_some(
                fixed_in.map_err(|_| Problem::at("fixed_in", words.bad_version(FixedIn::LIMIT)))?,
            ),
            duplicate_of: original.then(|| self.duplicate_of.parse().ok()),
        };
        let note =
            note.then(|| block("note", &self.note, words.note(), Note::LIMIT)).transpose()?;
        Ok(Changes { verdict, note })
    }

    /// In the order of [`NAMES`].
    fn fields(&mut self) -> [&mut String; 7] {
        let Self { status, priority, summary, fix_url, duplicate_of, note, fixed_in, .. } = self;
        [status, priority, summary, fix_url, duplicate_of, note, fixed_in]
    }
}

fn unless_blank<T: FromStr>(field: &str) -> Result<Option<T>, T::Err> {
    Some(field.trim()).filter(|field| !field.is_empty()).map(str::parse).transpose()
}

fn digest(field: &str) -> String {
    Digest::of(field.trim().replace("\r\n", "\n")).to_string()
}

fn named<T: Copy>(choices: &[(&str, T)], name: &str) -> Option<T> {
    choices.iter().find(|(other, _)| *other == name).map(|(_, choice)| *choice)
}
