//! A question's fields, as the controls of its form.

use askback_core::asking::{Entries, Field, FieldKind, FieldValue, Mistake, Question};
use askback_core::text::{Revealed, Text};
use askback_views::Reader;

use crate::http::FIELD;

/// About what a phone shows on a line.
const LINE_CHARACTERS: usize = 30;

pub(super) struct Control<'a> {
    pub(super) field: &'a Field,
    pub(super) id: String,
    held: Vec<String>,
    pub(super) mistake: Option<String>,
    /// What the agent proposed, if a teammate has changed it.
    pub(super) proposed: Option<String>,
}

/// They hold what the person `sent`, or else the values as they stand.
pub(super) fn controls<'a>(
    question: &'a Question,
    reader: &Reader,
    sent: &Entries,
    mistakes: &[(usize, Mistake)],
) -> Vec<Control<'a>> {
    let edits = question.edits();
    let control = |(place, field): (usize, &'a Field)| {
        let as_it_stands = || Some(field.value(edits)?.entries(reader.words.0));
        Control {
            field,
            id: format!("field-{place}"),
            held: sent.of(field).or_else(as_it_stands).unwrap_or_default(),
            mistake: mistakes.iter().find(|it| it.0 == place).map(|it| reader.mistake(&it.1)),
            proposed: field.edit(edits).map(|_| reader.value(field.proposed.as_ref())),
        }
    };
    question.fields.iter().enumerate().map(control).collect()
}

/// The texts and numbers that the person had changed, each after its label.
pub(super) fn changes<'a>(
    question: &'a Question,
    reader: &Reader,
    sent: &Entries,
) -> Vec<(&'a Text, String)> {
    let is_changed = |field: &&Field| {
        let mut shown = field.proposed.iter().chain(field.edit(question.edits()));
        matches!(field.kind, FieldKind::Text | FieldKind::Number)
            && !shown.any(|value| field.is_untouched(value, sent, reader.words.0))
    };
    let changed = question.fields.iter().filter(is_changed);
    let typed = changed.filter_map(|field| Some((&field.label, sent.of(field)?.concat())));
    typed.filter(|(_, text)| !text.trim().is_empty()).collect()
}

impl Control<'_> {
    pub(super) fn name(&self) -> String {
        format!("{FIELD}{}", self.field.name)
    }

    pub(super) fn text(&self) -> &str {
        self.held.first().map_or("", String::as_str)
    }

    pub(super) fn holds(&self, choice: &Text) -> bool {
        self.held.iter().any(|entry| entry == choice.as_written())
    }

    pub(super) fn is_ticked(&self) -> bool {
        self.text() == FieldValue::TICKED
    }

    /// All of them, since a phone shows no scroll bar to say that there is more.
    pub(super) fn rows(&self) -> usize {
        let lines = self.text().split('\n').map(|line| 1 + line.chars().count() / LINE_CHARACTERS);
        lines.sum()
    }

    /// A control must hold the text as it is, so its hidden characters are shown beside it.
    pub(super) fn spelled_out(&self) -> Option<String> {
        let text = self.text().replace("\r\n", "\n");
        Some(Revealed(&text).to_string()).filter(|shown| *shown != text)
    }

    /// A menu would cut a long choice off.
    pub(super) fn is_a_menu(&self) -> bool {
        let is_short = |choice: &Text| choice.to_string().chars().count() <= LINE_CHARACTERS;
        self.field.kind == FieldKind::Select && self.field.choices.iter().all(is_short)
    }
}
