//! An option, as a person chose it.

use serde::{Deserialize, Serialize};

use super::{Edit, Options, Term};
use crate::text::Text;

/// One of a question's options, with what the person added as they chose it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choice {
    pub index: usize,
    pub label: Text,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edits: Vec<Edit>,
    /// For how long they granted a standing approval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub standing: Option<Term>,
}

impl Options {
    pub fn choice(&self, index: usize) -> Option<Choice> {
        let label = self.labels().get(index)?.clone();
        Some(Choice { index, label, edits: Vec::new(), standing: None })
    }
}
