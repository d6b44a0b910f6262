//! Reads arguments as models really send them. Whatever has one clear meaning is taken; whatever
//! would need a guess is refused, because a wrong guess changes what the person approves.

use std::fmt::Display;
use std::str::FromStr;

use askback_core::id::QuestionId;
use askback_core::text::{self, Text, TextError};
use serde_json::{Map, Value};

use crate::error::CallError;

type Result<T> = std::result::Result<T, CallError>;

/// Where an option that comes as an object has its label, in order of preference.
const LABEL_FIELDS: [&str; 5] = ["label", "text", "title", "name", "value"];

/// Gemini CLI adds this to every tool's schema, to order its own calls, and then passes it on.
const CLIENTS_OWN: &str = "wait_for_previous";

/// Its name, and a function for its schema, which a call does not need.
pub(crate) type Argument = (&'static str, fn() -> Value);

pub(crate) struct Arguments(Map<String, Value>);

pub(crate) struct GivenOption {
    pub(crate) label: String,
    /// The other fields of an option that came as an object, such as its description.
    pub(crate) notes: Vec<String>,
}

impl Arguments {
    /// `null`, blank text and an empty array stand for an argument that was left out.
    pub(crate) fn of(mut given: Map<String, Value>) -> Self {
        given.retain(|name, value| name != CLIENTS_OWN && !is_placeholder(value));
        Self(given)
    }

    pub(crate) fn new(given: Map<String, Value>, known: &[Argument]) -> Result<Self> {
        let known = Vec::from_iter(known.iter().map(|(name, _)| *name));
        let given = Self::of(given);
        match given.0.keys().find(|name| !known.contains(&name.as_str())) {
            Some(name) => {
                let mend = format!("Use only `{}`", known.join("`, `"));
                Err(CallError::invalid(name, "is not an argument of this tool", mend))
            }
            None => Ok(given),
        }
    }

    pub(crate) fn string(&self, name: &str) -> Result<Option<String>> {
        let read = |value| {
            scalar(value)
                .ok_or_else(|| CallError::invalid(name, "is not text", "Send it as one string"))
        };
        self.0.get(name).map(read).transpose()
    }

    pub(crate) fn block(&self, name: &str, limit: usize) -> Result<Option<Text>> {
        self.text(name, |written| Text::block(written, limit))
    }

    pub(crate) fn line(&self, name: &str, limit: usize) -> Result<Option<Text>> {
        self.text(name, |written| Text::line(written, limit))
    }

    fn text(
        &self,
        name: &str,
        parse: impl Fn(&str) -> std::result::Result<Text, TextError>,
    ) -> Result<Option<Text>> {
        let written = self.string(name)?.unwrap_or_default();
        text::optional(parse(&written))
            .map_err(|error| CallError::invalid(name, error, "Shorten it"))
    }

    pub(crate) fn number(&self, name: &str) -> Result<Option<f64>> {
        let read = |value: &Value| {
            let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
            (number.filter(|number: &f64| number.is_finite()))
                .ok_or_else(|| CallError::invalid(name, "is not a number", "Send a whole number"))
        };
        self.0.get(name).map(read).transpose()
    }

    /// A count that is harmless to bring into range.
    pub(crate) fn clamped(&self, name: &str, most: u32) -> Result<Option<u32>> {
        Ok(self.number(name)?.map(|number| number.clamp(0.0, most.into()).ceil() as u32))
    }

    /// One of a few words, in any case.
    pub(crate) fn word<T: Copy>(&self, name: &str, words: &[(&str, T)]) -> Result<Option<T>> {
        let Some(given) = self.string(name)? else { return Ok(None) };
        match words.iter().find(|(word, _)| word.eq_ignore_ascii_case(given.trim())) {
            Some((_, meaning)) => Ok(Some(*meaning)),
            None => {
                let words: Vec<_> = words.iter().map(|(word, _)| *word).collect();
                let mend = format!("Use one of `{}`", words.join("`, `"));
                Err(CallError::invalid(name, "has a value that is not known", mend))
            }
        }
    }

    /// Empty when left out, and `None` for anything but an array, or one written as JSON.
    pub(crate) fn array(&self, name: &str) -> Option<Vec<Value>> {
        match self.0.get(name) {
            None => Some(Vec::new()),
            Some(Value::String(json)) => crate::json::read(json.as_bytes()).ok(),
            Some(value) => value.as_array().cloned(),
        }
    }

    pub(crate) fn strings(&self, name: &str) -> Option<Vec<String>> {
        self.array(name)?.iter().map(scalar).collect()
    }

    /// Empty when left out.
    pub(crate) fn options(&self, name: &str) -> Result<Vec<GivenOption>> {
        let refuse = |problem: &str| {
            CallError::invalid(
                name,
                problem,
                r#"Send an array of strings, such as ["Pay", "Wait"]"#,
            )
        };
        (self.array(name).ok_or_else(|| refuse("is not an array"))?.iter().zip(1..))
            .map(|(item, position)| {
                GivenOption::read(item).ok_or_else(|| {
                    refuse(&format!("has an item, number {position}, with no label"))
                })
            })
            .collect()
    }

    pub(crate) fn cursor<C: FromStr<Err: Display>>(&self) -> Result<Option<C>> {
        let cursor = self.string("cursor")?.map(|cursor| cursor.parse()).transpose();
        cursor.map_err(|error| CallError::invalid("cursor", error, "Pass `next_cursor` unchanged"))
    }

    pub(crate) fn question_id(&self) -> Result<QuestionId> {
        let id = self.string("id")?;
        let id = id.ok_or_else(|| {
            CallError::invalid("id", "is missing", "Pass the id that `ask_human` returned")
        })?;
        id.parse().map_err(|_| CallError::UnknownQuestion)
    }
}

impl GivenOption {
    fn read(item: &Value) -> Option<Self> {
        let Some(fields) = item.as_object() else {
            return Some(Self { label: scalar(item)?, notes: Vec::new() });
        };
        let label = LABEL_FIELDS.iter().find_map(|field| scalar(fields.get(*field)?))?;
        let notes = fields.iter().filter(|(_, value)| !is_placeholder(value)).filter_map(
            |(name, value)| {
                let text = scalar(value).unwrap_or_else(|| value.to_string());
                let repeats_the_label = text.eq_ignore_ascii_case(&label);
                (!repeats_the_label)
                    .then(|| if name == "description" { text } else { format!("{name} {text}") })
            },
        );
        Some(Self { notes: notes.collect(), label })
    }
}

fn is_placeholder(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.trim().is_empty(),
        Value::Array(items) => items.is_empty(),
        _ => false,
    }
}

fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        // Parsing has rounded it, so it would be shown with other digits than were written.
        Value::Number(number) if number.is_f64() && number.as_f64()?.abs() >= 1e15 => None,
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}
