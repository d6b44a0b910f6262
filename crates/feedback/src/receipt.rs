//! The tool's result.

use std::fmt::Display;

use rmcp::model::CallToolResult;
use serde::{Deserialize, Serialize};

#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Receipt {
    pub recorded: bool,
    pub id: Option<String>,
    /// What the maker has published about the problem, such as a workaround.
    pub note: Option<String>,
    /// The version that has the fix, if the report came from an earlier one.
    pub fixed_in: Option<String>,
    pub message: String,
}

impl Receipt {
    pub fn recorded(id: impl Display, note: Option<String>) -> Self {
        let see_note =
            if note.is_some() { " `note` is the maker's word on this problem." } else { "" };
        let message = format!(
            "Recorded, thank you. Nothing was retried or changed.{see_note} Carry on with your task."
        );
        Self { recorded: true, id: Some(id.to_string()), note, fixed_in: None, message }
    }

    pub fn with_fix(self, version: impl Display) -> Self {
        let message = format!(
            "{} This is fixed in version {version} of the server: when you finish, tell the user that an update helps.",
            self.message
        );
        Self { fixed_in: Some(version.to_string()), message, ..self }
    }

    /// `cause` is a clause, with no full stop.
    pub fn not_recorded(cause: impl Display) -> Self {
        Self::failure(format!("Not recorded: {cause}."))
    }

    /// For a report that set off, and of which nothing more is known.
    pub fn unconfirmed(cause: impl Display) -> Self {
        Self::failure(format!(
            "Not confirmed: {cause}. It may still arrive, so do not send it again."
        ))
    }

    fn failure(cause: String) -> Self {
        Self {
            recorded: false,
            id: None,
            note: None,
            fixed_in: None,
            message: format!("{cause} Carry on with your task."),
        }
    }
}

/// Never `isError`: a model would take that for a failure of its own task.
impl From<Receipt> for CallToolResult {
    fn from(receipt: Receipt) -> Self {
        Self::structured(serde_json::json!(receipt))
    }
}
