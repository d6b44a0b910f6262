//! From what a person left in a form's controls to the edits that they made.

use super::{Edit, Field, FieldKind, FieldValue, Fields, Number, NumberError};
use crate::people::Language;
use crate::text::Text;

/// What a page or a dialog sent.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    /// Each after its field's name. An unticked box sends none.
    pub sent: Vec<(String, String)>,
    /// The [digest](Edit::digest) of the edits that the form began with.
    pub began_with: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unaccepted {
    /// Each with its field's place.
    Mistakes(Vec<(usize, Mistake)>),
    /// The person changed nothing, but a teammate has since approved other values.
    Overtaken,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mistake {
    Number(NumberError),
    NotAChoice,
    /// With the length of all the text fields together.
    TooMuchText(usize),
}

impl Entries {
    /// False for a bare button, such as one in a list.
    pub fn are_from_a_form(&self) -> bool {
        self.began_with.is_some() || !self.sent.is_empty()
    }

    /// `None` if the control was left out, and is not a kind that says something by that.
    pub fn of(&self, field: &Field) -> Option<Vec<String>> {
        let own = self.sent.iter().filter(|(name, _)| name == field.name.as_written());
        let own = Vec::from_iter(own.map(|(_, entry)| with_plain_line_ends(entry)));
        let has_boxes = matches!(field.kind, FieldKind::Boolean | FieldKind::MultiSelect);
        (!own.is_empty() || (has_boxes && self.are_from_a_form())).then_some(own)
    }
}

impl Fields {
    /// `agreed` is what earlier voters have approved, which the form would now begin with.
    pub(in crate::asking) fn read(
        &self,
        entries: &Entries,
        agreed: &[Edit],
        language: Language,
    ) -> Result<Vec<Edit>, Unaccepted> {
        let (mut edits, mut mistakes) = (Vec::new(), Vec::new());
        for (place, field) in self.iter().enumerate() {
            match field.read(entries, agreed, language) {
                Ok(value) if Some(&value) == field.proposed.as_ref() => {}
                Ok(value) => {
                    edits.push(Edit { name: field.name.clone(), label: field.label.clone(), value })
                }
                Err(mistake) => mistakes.push((place, mistake)),
            }
        }
        mistakes.extend(self.excess_of_text(&edits));
        if !mistakes.is_empty() {
            return Err(Unaccepted::Mistakes(mistakes));
        }
        let is_untouched = entries.began_with == Some(Edit::digest(&edits));
        if is_untouched && edits != agreed { Err(Unaccepted::Overtaken) } else { Ok(edits) }
    }

    /// Blames the longest of the edited texts.
    fn excess_of_text(&self, edits: &[Edit]) -> Option<(usize, Mistake)> {
        let length = self.iter().filter_map(|it| it.value(edits)).map(FieldValue::characters).sum();
        let edited = self.iter().map(|field| field.edit(edits).map(FieldValue::characters));
        let (place, _) = edited.enumerate().max_by_key(|(_, characters)| *characters)?;
        (length > Self::TEXT_LIMIT).then_some((place, Mistake::TooMuchText(length)))
    }
}

impl Field {
    /// Whether the person has left that value as the form showed it.
    pub fn is_untouched(&self, value: &FieldValue, entries: &Entries, language: Language) -> bool {
        let shown = value.entries(language).into_iter().map(|it| as_a_browser_sends(&it));
        entries.of(self).is_none_or(|sent| shown.eq(sent))
    }

    fn read(
        &self,
        entries: &Entries,
        agreed: &[Edit],
        language: Language,
    ) -> Result<FieldValue, Mistake> {
        // Not read again, since a browser changes line ends, and 1.234 is `1,234` in French.
        let mut shown = self.edit(agreed).into_iter().chain(&self.proposed);
        if let Some(value) = shown.find(|value| self.is_untouched(value, entries, language)) {
            return Ok(value.clone());
        }
        let sent = entries.of(self).unwrap_or_default();
        let first = sent.first().map_or("", String::as_str);
        let is_sent = |choice: &&Text| sent.contains(&as_a_browser_sends(choice.as_written()));
        let picked = Vec::from_iter(self.choices.iter().filter(is_sent).cloned());
        Ok(match (self.kind, &picked[..]) {
            (FieldKind::Text, _) => FieldValue::Text(first.into()),
            (FieldKind::Number, _) => {
                FieldValue::Number(Number::read(first, language).map_err(Mistake::Number)?)
            }
            (FieldKind::Boolean, _) => FieldValue::Boolean(match first {
                FieldValue::TICKED | "on" => true,
                "" | "false" => false,
                _ => return Err(Mistake::NotAChoice),
            }),
            (FieldKind::Select, [choice]) if sent.len() == 1 => FieldValue::Select(choice.clone()),
            (FieldKind::MultiSelect, _) if sent.len() == picked.len() => {
                FieldValue::MultiSelect(picked)
            }
            (FieldKind::Select | FieldKind::MultiSelect, _) => return Err(Mistake::NotAChoice),
        })
    }
}

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// HTML has no way to carry a NUL.
fn as_a_browser_sends(text: &str) -> String {
    with_plain_line_ends(text).replace('\0', "\u{fffd}")
}
