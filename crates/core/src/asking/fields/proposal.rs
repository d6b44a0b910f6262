//! Checks what an agent proposes, before anyone is asked.

use serde_json::Value;

use super::{Field, FieldKind, FieldValue, Fields, Number, NumberError};
use crate::asking::Options;
use crate::people::Language;
use crate::text::{self, Text, TextError};

const NAME_LIMIT: usize = 64;
const LABEL_LIMIT: usize = 300;

/// One field, as it was sent. Blank stands for left out.
pub struct Proposal {
    pub name: String,
    pub label: String,
    pub kind: String,
    pub choices: Vec<String>,
    /// A number or a boolean may be written as text.
    pub value: Value,
}

/// Reads on from the argument's name.
#[derive(Debug, thiserror::Error)]
pub enum FieldError {
    #[error("takes up to {most} fields, not {0}", most = Fields::MOST)]
    TooMany(usize),
    #[error("has a field, number {0}, whose `name` {1}")]
    Name(usize, TextError),
    #[error("has a field, `{0}`, {1}")]
    Field(Text, String),
    #[error("has {0} characters of text in all, and the limit is {limit}", limit = Fields::TEXT_LIMIT)]
    TooMuchText(usize),
}

impl Fields {
    pub fn new(proposals: &[Proposal]) -> Result<Self, FieldError> {
        if proposals.len() > Self::MOST {
            return Err(FieldError::TooMany(proposals.len()));
        }
        let mut fields = Self::default();
        for (proposal, position) in proposals.iter().zip(1..) {
            let name = Text::line(&proposal.name, NAME_LIMIT)
                .map_err(|error| FieldError::Name(position, error))?;
            let field = proposal.check(&name, &fields);
            fields.0.push(field.map_err(|problem| FieldError::Field(name, problem))?);
        }
        match fields.iter().flat_map(|it| &it.proposed).map(FieldValue::characters).sum() {
            ..=Self::TEXT_LIMIT => Ok(fields),
            length => Err(FieldError::TooMuchText(length)),
        }
    }
}

impl Proposal {
    fn check(&self, name: &Text, earlier: &Fields) -> Result<Field, String> {
        let label = text::optional(Text::line(&self.label, LABEL_LIMIT))
            .map_err(|error| format!("whose `label` {error}"))?
            .unwrap_or_else(|| name.clone());
        if name.to_string() != name.as_written() {
            return Err("whose `name` has a hidden character".into());
        }
        if earlier.iter().any(|it| it.name.likeness() == name.likeness()) {
            return Err("whose `name` is repeated".into());
        }
        if earlier.iter().any(|it| it.label.likeness() == label.likeness()) {
            return Err("whose `label` looks like an earlier one".into());
        }
        let kind = self.kind()?;
        let choices = self.choices(kind)?;
        let proposed = self.value(kind, &choices).map_err(|it| format!("whose `value` {it}"))?;
        Ok(Field { name: name.clone(), label, kind, choices, proposed })
    }

    fn kind(&self) -> Result<FieldKind, String> {
        let given = Some(self.kind.trim()).filter(|it| !it.is_empty()).unwrap_or("text");
        FieldKind::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(given)).ok_or_else(
            || {
                format!(
                    "whose `type` is none of `{}`",
                    FieldKind::ALL.map(FieldKind::name).join("`, `")
                )
            },
        )
    }

    fn choices(&self, kind: FieldKind) -> Result<Vec<Text>, String> {
        let (count, most) = (self.choices.len(), Fields::MOST_CHOICES);
        match matches!(kind, FieldKind::Select | FieldKind::MultiSelect) {
            true if !(1..=most).contains(&count) => {
                Err(format!("that takes 1 to {most} `choices`, not {count}"))
            }
            false if count > 0 => {
                Err("with `choices`, which only a `select` or a `multi_select` takes".into())
            }
            _ => Options::distinct(&self.choices).map_err(|it| format!("whose `choices` {it}")),
        }
    }

    fn value(&self, kind: FieldKind, choices: &[Text]) -> Result<Option<FieldValue>, String> {
        let is_blank =
            self.value.is_null() || self.value.as_str().is_some_and(|it| it.trim() == "");
        Ok(Some(match kind {
            FieldKind::Text if self.value.is_null() => FieldValue::Text(String::new()),
            FieldKind::Text => FieldValue::Text(written(&self.value)?),
            FieldKind::Number | FieldKind::Select if is_blank => return Ok(None),
            FieldKind::Number => FieldValue::Number(number(&self.value)?),
            FieldKind::Boolean if is_blank => FieldValue::Boolean(false),
            FieldKind::Boolean => {
                let value = written(&self.value)?.trim().to_lowercase().parse();
                FieldValue::Boolean(value.map_err(|_| "is neither true nor false")?)
            }
            FieldKind::Select => FieldValue::Select(choice(&self.value, choices)?.clone()),
            FieldKind::MultiSelect if is_blank => FieldValue::MultiSelect(Vec::new()),
            FieldKind::MultiSelect => FieldValue::MultiSelect(several(&self.value, choices)?),
        }))
    }
}

fn written(value: &Value) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        // It may have been rounded on its way here, and 1.10 has become 1.1.
        Value::Number(it) if it.is_f64() => {
            Err("is a number with a fraction, where a string is needed".into())
        }
        Value::Number(_) => number(value).map(|_| value.to_string()),
        Value::Bool(_) => Ok(value.to_string()),
        _ => Err("is not a single value".into()),
    }
}

fn number(value: &Value) -> Result<Number, String> {
    let number = match value.as_f64() {
        Some(number) => Number::new(number),
        None => Number::read(value.as_str().unwrap_or_default(), Language::English),
    };
    number.map_err(|error| match error {
        NumberError::TooManyDigits => format!("has over {} digits", Number::DIGITS),
        _ => "is not a plain number, such as 1234.5".into(),
    })
}

fn choice<'a>(value: &Value, choices: &'a [Text]) -> Result<&'a Text, String> {
    let likeness = Text::line(&written(value)?, usize::MAX).map(|it| it.likeness());
    let choice = choices.iter().find(|it| likeness == Ok(it.likeness()));
    choice.ok_or_else(|| "is not among its `choices`".into())
}

/// From a list, a list written as JSON, or one choice.
fn several(value: &Value, choices: &[Text]) -> Result<Vec<Text>, String> {
    let listed = match value {
        Value::Array(items) => items.clone(),
        _ => serde_json::from_str(&written(value)?).unwrap_or_else(|_| vec![value.clone()]),
    };
    let picked = listed.iter().map(|it| choice(it, choices)).collect::<Result<Vec<_>, _>>()?;
    Ok(choices.iter().filter(|it| picked.contains(it)).cloned().collect())
}
