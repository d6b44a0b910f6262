//! The tools that ask or tell, one to a file. MCP and `/v1` both call them through [`Tool::call`].

mod accepting;
pub(crate) mod ask_human;
mod cancel_question;
mod fields;
mod list_questions;
mod notify_human;
mod wait_for_answer;

use serde_json::{Map, Value, json};

use crate::arguments::{Argument, Arguments};
use crate::caller::Caller;
use crate::definition::Definition;
use crate::error::CallError;

pub(crate) const ID: Argument =
    ("id", || json!({"type": "string", "description": "The `id` that `ask_human` returned."}));

#[derive(Clone, Copy, Debug)]
pub(crate) enum Tool {
    AskHuman,
    WaitForAnswer,
    CancelQuestion,
    ListQuestions,
    NotifyHuman,
}

impl Tool {
    pub(crate) const ALL: [Self; 5] = [
        Self::AskHuman,
        Self::WaitForAnswer,
        Self::CancelQuestion,
        Self::ListQuestions,
        Self::NotifyHuman,
    ];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Some(match name {
            ask_human::NAME => Self::AskHuman,
            wait_for_answer::NAME => Self::WaitForAnswer,
            cancel_question::NAME => Self::CancelQuestion,
            list_questions::NAME => Self::ListQuestions,
            notify_human::NAME => Self::NotifyHuman,
            _ => return None,
        })
    }

    pub(crate) fn definition(self) -> Definition {
        match self {
            Self::AskHuman => ask_human::definition(),
            Self::WaitForAnswer => wait_for_answer::definition(),
            Self::CancelQuestion => cancel_question::definition(),
            Self::ListQuestions => list_questions::definition(),
            Self::NotifyHuman => notify_human::definition(),
        }
    }

    pub(crate) fn arguments(self) -> &'static [Argument] {
        match self {
            Self::AskHuman => ask_human::ARGUMENTS,
            Self::WaitForAnswer => wait_for_answer::ARGUMENTS,
            Self::CancelQuestion => cancel_question::ARGUMENTS,
            Self::ListQuestions => list_questions::ARGUMENTS,
            Self::NotifyHuman => notify_human::ARGUMENTS,
        }
    }

    pub(crate) async fn call(
        self,
        caller: &Caller,
        given: Map<String, Value>,
    ) -> Result<Value, CallError> {
        let arguments = &Arguments::new(given, self.arguments())?;
        Ok(match self {
            Self::AskHuman => json!(ask_human::call(caller, arguments).await?),
            Self::WaitForAnswer => json!(wait_for_answer::call(caller, arguments).await?),
            Self::CancelQuestion => json!(cancel_question::call(caller, arguments).await?),
            Self::ListQuestions => json!(list_questions::call(caller, arguments).await?),
            Self::NotifyHuman => notify_human::call(caller, arguments).await?,
        })
    }
}
