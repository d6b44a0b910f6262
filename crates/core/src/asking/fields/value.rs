//! What a field holds.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::number::Number;
use crate::people::Language;
use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldValue {
    /// Exactly as written, so it may be blank, and may have hidden characters.
    Text(String),
    Number(Number),
    Boolean(bool),
    Select(Text),
    /// In the order of the choices.
    MultiSelect(Vec<Text>),
}

impl FieldValue {
    /// What a ticked box sends.
    pub const TICKED: &str = "true";

    /// What a form's control sends while it holds this value.
    pub fn entries(&self, language: Language) -> Vec<String> {
        match self {
            Self::Text(text) => vec![text.clone()],
            Self::Number(number) => vec![number.written_in(language)],
            Self::Boolean(is_ticked) => Vec::from_iter(is_ticked.then(|| Self::TICKED.into())),
            Self::Select(choice) => vec![choice.as_written().into()],
            Self::MultiSelect(all) => all.iter().map(|it| it.as_written().into()).collect(),
        }
    }

    pub(super) fn to_json(&self) -> Value {
        match self {
            Self::Text(text) => json!(text),
            Self::Number(number) => number.to_json(),
            Self::Boolean(is_ticked) => json!(is_ticked),
            Self::Select(choice) => json!(choice),
            Self::MultiSelect(choices) => json!(choices),
        }
    }

    /// What counts towards the limit on text.
    pub(super) fn characters(&self) -> usize {
        if let Self::Text(text) = self { text.chars().count() } else { 0 }
    }
}
