//! The options of a question.

use serde::{Deserialize, Serialize};

use crate::people::Language;
use crate::text::{Text, TextError};

/// Two to six labels that a person can tell apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options(Vec<Text>);

/// Positions count from 1, as a reader would.
#[derive(Debug, thiserror::Error)]
pub enum OptionsError {
    #[error("takes {min} to {max} labels, not {0}", min = Options::FEWEST, max = Options::MOST)]
    Count(usize),
    #[error("has a label, number {0}, that {1}")]
    Label(usize, TextError),
    #[error("has two labels, numbers {0} and {1}, that look the same")]
    Alike(usize, usize),
}

impl Options {
    pub const FEWEST: usize = 2;
    pub const MOST: usize = 6;
    pub const LABEL_LIMIT: usize = 80;

    pub fn new(written: &[impl AsRef<str>]) -> Result<Self, OptionsError> {
        if !(Self::FEWEST..=Self::MOST).contains(&written.len()) {
            return Err(OptionsError::Count(written.len()));
        }
        Self::distinct(written).map(Self)
    }

    /// Any number of labels that a person can tell apart.
    pub(super) fn distinct(written: &[impl AsRef<str>]) -> Result<Vec<Text>, OptionsError> {
        let mut labels: Vec<Text> = Vec::new();
        for (label, position) in written.iter().zip(1..) {
            let label = Text::line(label.as_ref(), Self::LABEL_LIMIT)
                .map_err(|error| OptionsError::Label(position, error))?;
            if let Some(twin) = labels.iter().position(|other| other.likeness() == label.likeness())
            {
                return Err(OptionsError::Alike(twin + 1, position));
            }
            labels.push(label);
        }
        Ok(labels)
    }

    pub fn yes_or_no(language: Language) -> Self {
        let labels = match language {
            Language::English => ["Yes", "No"],
            Language::French => ["Oui", "Non"],
        };
        Self::new(&labels).expect("yes differs from no")
    }

    /// The default pair, in any language.
    pub(crate) fn are_yes_or_no(&self) -> bool {
        let likeness = |options: &Self| Vec::from_iter(options.0.iter().map(Text::likeness));
        [Language::English, Language::French]
            .into_iter()
            .any(|it| likeness(&Self::yes_or_no(it)) == likeness(self))
    }

    /// Whether that is the No of the default pair.
    pub(super) fn is_a_no(&self, index: usize) -> bool {
        index == 1 && self.are_yes_or_no()
    }

    pub fn labels(&self) -> &[Text] {
        &self.0
    }
}
