//! A question's fields, as the inputs of a dialog.

use askback_core::asking::{Entries, Field, FieldKind, FieldValue, Question};
use askback_core::text::{Revealed, Text};
use askback_views::Reader;
use serde_json::{Value, json};

use super::blocks::{LABEL_LIMIT, plain, sections};
use crate::length::{cut, units};

const TEXT_LIMIT: usize = 3_000;
const HEADING_LIMIT: usize = 2_000;
const ACTION: &str = "entry";

/// Whether a dialog can show every value whole, and give an untouched one back as it was.
pub(super) fn fit(question: &Question) -> bool {
    question.fields.iter().all(|field| {
        let text_fits = match field.value(question.edits()) {
            Some(FieldValue::Text(text)) => {
                units(text) <= TEXT_LIMIT && Revealed(text).to_string() == *text
            }
            _ => true,
        };
        text_fits
            && units(&field.label.to_string()) <= HEADING_LIMIT
            && field.choices.iter().all(|choice| units(&choice.to_string()) <= LABEL_LIMIT)
    })
}

pub(super) fn block_id(place: usize) -> String {
    format!("field.{place}")
}

pub(super) fn blocks(question: &Question, reader: &Reader) -> Vec<Value> {
    let inputs = question.fields.iter().enumerate().map(|(place, field)| {
        let mut input = json!({
            "type": "input", "block_id": block_id(place), "label": plain(&field.label.to_string()),
            // Or Slack would refuse a dismissal too.
            "optional": true,
            "element": element(field, field.value(question.edits()), reader),
        });
        if field.edit(question.edits()).is_some() {
            let proposed = reader.value(field.proposed.as_ref());
            let hint = format!("{} {proposed}", reader.words.agent_proposed());
            input["hint"] = plain(&cut(&hint, HEADING_LIMIT));
        }
        input
    });
    sections(&reader.already_approved(question).unwrap_or_default())
        .into_iter()
        .chain(inputs)
        .collect()
}

fn element(field: &Field, value: Option<&FieldValue>, reader: &Reader) -> Value {
    let held = value.map(|value| value.entries(reader.words.0)).unwrap_or_default();
    let (kind, initial) = match field.kind {
        FieldKind::Text | FieldKind::Number => ("plain_text_input", "initial_value"),
        FieldKind::Boolean => ("checkboxes", "initial_options"),
        FieldKind::Select => ("static_select", "initial_option"),
        FieldKind::MultiSelect => ("multi_static_select", "initial_options"),
    };
    let mut element = json!({"type": kind, "action_id": ACTION});
    let option = |(place, entry): (usize, &str)| {
        let is_a_box = field.kind == FieldKind::Boolean;
        let label = if is_a_box { reader.words.ticked() } else { Revealed(entry).to_string() };
        json!({"text": plain(&label), "value": place.to_string()})
    };
    let offered = || offered(field).into_iter().enumerate();
    let mut picked = offered().filter(|(_, it)| held.iter().any(|entry| entry == it)).map(option);
    let first = match field.kind {
        FieldKind::Text | FieldKind::Number => {
            element["multiline"] = (field.kind == FieldKind::Text).into();
            json!(held.concat())
        }
        kind => {
            element["options"] = offered().map(option).collect();
            if kind == FieldKind::Select { json!(picked.next()) } else { picked.collect() }
        }
    };
    // Slack refuses an empty one.
    if !held.concat().is_empty() {
        element[initial] = first;
    }
    element
}

/// What each of a field's options stands for.
fn offered(field: &Field) -> Vec<&str> {
    match field.kind {
        FieldKind::Boolean => vec![FieldValue::TICKED],
        _ => field.choices.iter().map(Text::as_written).collect(),
    }
}

/// Reads a submitted view's `state.values`.
pub(super) fn entries(values: &Value, question: &Question, began_with: Option<String>) -> Entries {
    let mut sent = Vec::new();
    for (place, field) in question.fields.iter().enumerate() {
        let Some(state) = values[block_id(place)].get(ACTION) else { continue };
        let entry = |option: &Value| {
            let place = option["value"].as_str().and_then(|place| place.parse::<usize>().ok());
            place.and_then(|place| offered(field).get(place).copied()).unwrap_or_default()
        };
        let own = match field.kind {
            FieldKind::Text | FieldKind::Number => {
                let typed = state["value"].as_str().unwrap_or_default();
                // Slack may trim a text, which is no edit of the person's.
                match field.value(question.edits()) {
                    Some(FieldValue::Text(shown)) if shown.trim() == typed => vec![shown.as_str()],
                    _ => vec![typed],
                }
            }
            FieldKind::Select => vec![entry(&state["selected_option"])],
            FieldKind::Boolean | FieldKind::MultiSelect => {
                state["selected_options"].as_array().into_iter().flatten().map(entry).collect()
            }
        };
        sent.extend(own.into_iter().map(|it| (field.name.as_written().into(), it.into())));
    }
    Entries { sent, began_with }
}
