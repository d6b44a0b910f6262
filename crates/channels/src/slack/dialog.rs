//! The dialog that takes corrected values, a comment, "something else" or a dismissal.

use askback_core::asking::{Button, COMMENT_LIMIT, Comment, Edit, Said, Unaccepted};
use askback_core::text::{self, Text, TextError};
use askback_views::Context;
use serde_json::{Value, json};

use super::blocks::{LABEL_LIMIT, plain, sections};
use super::inputs;
use super::message::{long_labels, numbered};
use crate::Answering;
use crate::length::cut;

const CHOICE: &str = "choice";
const COMMENT: &str = "comment";

/// `channel` is where the press was, for a reply that comes after the dialog has closed.
pub(super) fn view(answering: &Answering, channel: &str) -> Value {
    let (question, words) = (&answering.question, answering.reader.words);
    let labels = numbered(question)
        .enumerate()
        .map(|(index, label)| (index.to_string(), cut(&label, LABEL_LIMIT)));
    let own = [("other", words.something_else()), ("dismiss", words.dismiss())];
    let own = own.map(|(value, label)| (value.to_owned(), words.none_of_the_options(label)));
    let options = Value::from_iter(
        labels.chain(own).map(|(value, label)| json!({"text": plain(&label), "value": value})),
    );
    let is_from_a_gate = answering.context.as_ref().is_some_and(|it| Context(it).is_from_a_gate());
    let hint = if is_from_a_gate { words.comment_stops_it() } else { words.comment_hint() };
    let mut comment = json!({"type": "plain_text_input", "action_id": COMMENT, "multiline": true, "max_length": COMMENT_LIMIT});
    if let Some(drafted) = &answering.drafted {
        comment["initial_value"] = drafted.as_written().into();
    }

    let mut blocks = sections(&question.text.to_string());
    blocks.extend(inputs::blocks(question, &answering.reader));
    blocks.extend(long_labels(answering.shown()));
    blocks.extend([
        json!({
            "type": "input", "block_id": CHOICE, "label": plain(&words.choose_one()),
            "element": {"type": "radio_buttons", "action_id": CHOICE, "options": options},
        }),
        json!({
            "type": "input", "block_id": COMMENT, "label": plain(&words.comment()), "hint": plain(&hint),
            "optional": true, "element": comment,
        }),
    ]);
    json!({
        "type": "modal",
        "private_metadata": format!("{} {channel} {}", question.id, Edit::digest(question.edits())),
        "title": plain(&words.dialog_title()),
        "submit": plain(&words.send_the_answer()),
        "close": plain(&words.cancel_the_dialog()),
        "blocks": blocks,
    })
}

/// A view that was submitted.
pub(super) struct Sent {
    /// Its `state.values`.
    pub(super) values: Value,
    pub(super) began_with: Option<String>,
}

/// What to tell the person, and under which input.
pub(super) struct Refusal {
    pub(super) block: String,
    pub(super) text: String,
}

impl Sent {
    pub(super) fn said(&self, answering: &Answering) -> Result<Said, Refusal> {
        let (question, reader) = (&answering.question, &answering.reader);
        let typed = self.values[COMMENT][COMMENT]["value"].as_str().unwrap_or_default();
        let comment = match text::optional(Text::block(typed, COMMENT_LIMIT)) {
            Err(TextError::TooLong { length, limit }) => {
                return Err(reader.words.comment_too_long(length, limit).into());
            }
            comment => Comment::Typed(comment.ok().flatten()),
        };
        let choice = self.values[CHOICE][CHOICE]["selected_option"]["value"].as_str();
        let said = Said::new(Button::named(choice.unwrap_or_default()), comment);
        let entries = inputs::entries(&self.values, question, self.began_with.clone());
        said.with_entries(&entries, question, reader.words.0).map_err(
            |unaccepted| match &unaccepted {
                Unaccepted::Mistakes(all) if let Some((place, mistake)) = all.first() => {
                    Refusal { block: inputs::block_id(*place), text: reader.mistake(mistake) }
                }
                _ => reader.words.dialog_overtaken().into(),
            },
        )
    }

    /// All that is in its text inputs.
    pub(super) fn typed(&self) -> String {
        let blocks = self.values.as_object().into_iter().flat_map(|blocks| blocks.values());
        let inputs = blocks.filter_map(Value::as_object).flat_map(|block| block.values());
        Vec::from_iter(inputs.filter_map(|input| input["value"].as_str())).join("\n")
    }
}

impl Refusal {
    /// Keeps the dialog open, with all that was typed.
    pub(super) fn to_json(&self) -> Value {
        json!({"response_action": "errors", "errors": {&self.block: self.text}})
    }
}

impl From<String> for Refusal {
    fn from(text: String) -> Self {
        Self { block: COMMENT.into(), text }
    }
}
