//! A question's fields, as a person reads them.

use askback_core::asking::{
    Choice, FieldValue, Fields, Mistake, Number, NumberError, Question, Unaccepted,
};
use askback_core::text::{Revealed, Text};

use crate::Reader;

/// Of a value in a message or a list. Its page has the whole.
const EXCERPT_CHARACTERS: usize = 80;

impl Reader {
    /// Whole, with its hidden characters spelled out.
    pub fn value(&self, value: Option<&FieldValue>) -> String {
        let shown = match value {
            None => return self.words.for_you_to_fill_in(),
            Some(FieldValue::Text(text)) => Revealed(&text.replace("\r\n", "\n")).to_string(),
            Some(FieldValue::Number(number)) => number.written_in(self.words.0),
            Some(FieldValue::Boolean(true)) => self.words.ticked(),
            Some(FieldValue::Boolean(false)) => self.words.unticked(),
            Some(FieldValue::Select(choice)) => choice.to_string(),
            Some(FieldValue::MultiSelect(all)) => {
                Vec::from_iter(all.iter().map(Text::to_string)).join(", ")
            }
        };
        if shown.trim().is_empty() { self.words.empty_value() } else { shown }
    }

    /// For a message: a line for each field, as it now stands.
    pub fn values(&self, question: &Question) -> Vec<String> {
        let edits = question.edits();
        question.fields.iter().map(|it| self.line(&it.label, it.value(edits))).collect()
    }

    /// For a later voter.
    pub fn already_approved(&self, question: &Question) -> Option<String> {
        let first =
            question.quorum.as_ref()?.votes().next().filter(|_| !question.fields.is_empty());
        Some(self.words.values_already_approved(&first?.by))
    }

    /// The label, and what was changed with it.
    pub(crate) fn choice(&self, choice: &Choice) -> String {
        let edits = choice.edits.iter().map(|edit| self.line(&edit.label, Some(&edit.value)));
        match Vec::from_iter(edits).join("; ") {
            edits if edits.is_empty() => choice.label.to_string(),
            edits => self.words.with_changes(&choice.label, edits),
        }
    }

    pub fn mistake(&self, mistake: &Mistake) -> String {
        let words = self.words;
        match mistake {
            Mistake::Number(NumberError::Unreadable) => words.write_a_number(),
            Mistake::Number(NumberError::TooManyDigits) => words.too_many_digits(Number::DIGITS),
            Mistake::Number(NumberError::Ambiguous { whole, fraction }) => {
                words.which_number(whole, fraction)
            }
            Mistake::NotAChoice => words.pick_a_choice(),
            Mistake::TooMuchText(length) => words.too_much_text(length, Fields::TEXT_LIMIT),
        }
    }

    /// Why nothing was sent.
    pub fn unaccepted(&self, unaccepted: &Unaccepted) -> String {
        match unaccepted {
            Unaccepted::Mistakes(_) => self.words.mend_the_marked_fields(),
            Unaccepted::Overtaken => self.words.values_overtaken(),
        }
    }

    fn line(&self, label: &Text, value: Option<&FieldValue>) -> String {
        let value = Text::block(&self.value(value), usize::MAX);
        let value = value.map(|it| it.excerpt(EXCERPT_CHARACTERS).to_string()).unwrap_or_default();
        self.words.labelled(label.excerpt(EXCERPT_CHARACTERS), value)
    }
}
