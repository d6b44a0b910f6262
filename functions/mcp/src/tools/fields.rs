//! The `fields` argument of `ask_human`.

use askback_core::asking::{FieldKind, Fields, Proposal};
use serde_json::{Value, json};

use crate::arguments::Arguments;
use crate::error::{CallError, excerpt};

pub(super) const NAME: &str = "fields";
const PARTS: [&str; 5] = ["name", "label", "type", "value", "choices"];

/// `value` is given as a string, since some models refuse a union. Any type is read.
pub(super) fn schema() -> Value {
    let string = json!({"type": "string"});
    json!({
        "type": "array", "maxItems": Fields::MOST,
        "description": "Values that the person may correct before choosing, such as an amount or a draft.",
        "items": {
            "type": "object",
            "properties": {
                "name": string,
                "label": string,
                "type": {"type": "string", "enum": FieldKind::ALL},
                "value": {"type": "string", "description": "Your proposal. For `multi_select`, a JSON array."},
                "choices": {"type": "array", "items": string, "maxItems": Fields::MOST_CHOICES},
            },
            "required": ["name"],
        },
    })
}

pub(super) fn read(arguments: &Arguments) -> Result<Fields, CallError> {
    let items = arguments.array(NAME).ok_or_else(|| refuse("is not an array".into()))?;
    let proposals = items.iter().zip(1..).map(|(item, position)| {
        proposal(item).map_err(|problem| {
            let name = item["name"].as_str().map(|name| format!("`{}`", excerpt(name)));
            refuse(format!(
                "has a field, {}, {problem}",
                name.unwrap_or(format!("number {position}"))
            ))
        })
    });
    Fields::new(&proposals.collect::<Result<Vec<_>, _>>()?)
        .map_err(|error| CallError::invalid(NAME, error, "Mend that"))
}

fn proposal(item: &Value) -> Result<Proposal, String> {
    let mut parts = item.as_object().ok_or("that is not an object")?.clone();
    // Dropping it would change what the person sees.
    if let Some(unknown) = parts.keys().find(|part| !PARTS.contains(&part.as_str())) {
        return Err(format!("with `{}`, which is not known", excerpt(unknown)));
    }
    let value = parts.remove("value").unwrap_or_default();
    let parts = Arguments::of(parts);
    let text = |part| match parts.string(part) {
        Ok(text) => Ok(text.unwrap_or_default()),
        Err(_) => Err(format!("whose `{part}` is not text")),
    };
    // As a number, 1.10 has become 1.1.
    let is_exact = |_: &_| parts.array("choices").iter().flatten().all(|it| !it.is_f64());
    let choices = parts
        .strings("choices")
        .filter(is_exact)
        .ok_or("whose `choices` are not an array of strings")?;
    Ok(Proposal { name: text("name")?, label: text("label")?, kind: text("type")?, choices, value })
}

fn refuse(problem: String) -> CallError {
    CallError::invalid(NAME, problem, format!("Send an array of {{{}}}", PARTS.join(", ")))
}
