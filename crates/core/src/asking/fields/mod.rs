//! Values that an agent proposes, and that the person may correct before they choose.

mod entries;
mod number;
mod proposal;
mod value;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use self::entries::{Entries, Mistake, Unaccepted};
pub use self::number::{Number, NumberError};
pub use self::proposal::{FieldError, Proposal};
pub use self::value::FieldValue;
use crate::access::Digest;
use crate::text::Text;

/// Each has a name and a label of its own. Most questions have none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Fields(Vec<Field>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Field {
    pub name: Text,
    pub label: Text,
    pub kind: FieldKind,
    pub choices: Vec<Text>,
    /// `None` for a number or a choice that the person must supply.
    pub proposed: Option<FieldValue>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    Text,
    Number,
    Boolean,
    Select,
    MultiSelect,
}

/// A value that differs from the agent's proposal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Edit {
    pub name: Text,
    /// So that an outcome can be told without its question.
    pub label: Text,
    pub value: FieldValue,
}

impl Fields {
    pub const MOST: usize = 10;
    pub const MOST_CHOICES: usize = 20;
    /// In characters, over all the text fields.
    pub const TEXT_LIMIT: usize = 10_000;

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Field> {
        self.0.iter()
    }

    /// As the agent would send them.
    pub(super) fn to_json(&self) -> Value {
        let to_json = |field: &Field| {
            json!({
                "name": field.name,
                "label": field.label,
                "type": field.kind,
                "value": field.proposed.as_ref().map(FieldValue::to_json),
                "choices": Some(&field.choices).filter(|choices| !choices.is_empty()),
            })
        };
        self.iter().map(to_json).collect()
    }

    /// Every field's value, by name.
    pub(super) fn values(&self, edits: &[Edit]) -> Value {
        let value = |it: &Field| json!(it.value(edits).map(FieldValue::to_json));
        self.iter().map(|it| (it.name.as_written(), value(it))).collect()
    }
}

impl Field {
    pub fn edit<'a>(&self, edits: &'a [Edit]) -> Option<&'a FieldValue> {
        edits.iter().find(|edit| edit.name == self.name).map(|edit| &edit.value)
    }

    /// Its value after those edits.
    pub fn value<'a>(&'a self, edits: &'a [Edit]) -> Option<&'a FieldValue> {
        self.edit(edits).or(self.proposed.as_ref())
    }
}

impl FieldKind {
    pub const ALL: [Self; 5] =
        [Self::Text, Self::Number, Self::Boolean, Self::Select, Self::MultiSelect];

    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Select => "select",
            Self::MultiSelect => "multi_select",
        }
    }
}

impl Edit {
    /// A form carries it, to say which values it began with.
    pub fn digest(edits: &[Self]) -> String {
        Digest::of(json!(edits).to_string()).to_string()
    }

    /// The new values, by name.
    pub(super) fn to_json(edits: &[Self]) -> Value {
        edits.iter().map(|edit| (edit.name.as_written(), edit.value.to_json())).collect()
    }
}
