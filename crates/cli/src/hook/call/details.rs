//! A call's arguments, written out for a person.

use askback_gate::{are_crlf, argument, label, quoted};
use askback_views::Wording;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

enum Part<'a> {
    Removed(&'a str),
    Added(&'a str),
    NextEdit,
    Argument(&'a str, &'a Value),
}

/// An edit's texts come as a diff, and everything else under its name.
pub(super) fn details(
    tool: &str,
    input: &Map<String, Value>,
    is_an_edit: bool,
    words: Wording,
) -> String {
    let parts = parts(input, is_an_edit);
    let (mut removed, mut added) = (Vec::new(), Vec::new());
    for part in &parts {
        match *part {
            Part::Removed(text) => removed.push(text),
            Part::Added(text) => added.push(text),
            _ => {}
        }
    }
    // Each side by itself, or an edit that changes only the line ends would seem to change nothing.
    let (removed, added) = (are_crlf(&removed), are_crlf(&added));

    let mut lines = vec![words.labelled(words.tool_label(), quoted(tool))];
    lines.extend(parts.iter().map(|part| match *part {
        Part::Removed(text) => diff('-', text, removed),
        Part::Added(text) => diff('+', text, added),
        Part::NextEdit => "@@".into(),
        Part::Argument(name, value) => argument(&label(name), &text_of(value)),
    }));
    let line_ends = match (removed, added) {
        (true, true) => Some("CRLF".into()),
        (true, false) => Some(words.crlf_in_removed_lines()),
        (false, true) => Some(words.crlf_in_added_lines()),
        (false, false) => None,
    };
    lines.extend(line_ends.map(|line_ends| words.labelled(words.line_ends_label(), line_ends)));
    lines.join("\n")
}

fn parts(fields: &Map<String, Value>, is_an_edit: bool) -> Vec<Part<'_>> {
    let mut found = Vec::new();
    for (name, value) in fields {
        match (name.as_str(), value) {
            ("old_string", Value::String(text)) if is_an_edit => found.push(Part::Removed(text)),
            ("new_string" | "content", Value::String(text)) if is_an_edit => {
                found.push(Part::Added(text))
            }
            ("edits", Value::Array(edits)) if is_an_edit && edits.iter().all(Value::is_object) => {
                for edit in edits.iter().filter_map(Value::as_object) {
                    found.push(Part::NextEdit);
                    found.extend(parts(edit, true));
                }
            }
            _ => found.push(Part::Argument(name, value)),
        }
    }
    found
}

fn diff(sign: char, text: &str, is_crlf: bool) -> String {
    let line_end = if is_crlf { "\r\n" } else { "\n" };
    format!("{sign} {}", text.replace(line_end, &format!("\n{sign} ")))
}

/// Text is bare, unless it would then read as another value, as "false" would.
pub(super) fn text_of(value: &Value) -> String {
    let bare = value.as_str().filter(|text| serde_json::from_str::<IgnoredAny>(text).is_err());
    bare.map_or_else(|| format!("{value:#}"), String::from)
}
