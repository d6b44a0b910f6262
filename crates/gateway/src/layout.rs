//! A call's arguments, each value on a line under its name, as in `edits[0].text: …`.

use std::collections::HashSet;

use askback_gate::{MOST_BYTES, argument, label};
use serde::de::IgnoredAny;

use crate::json::{Object, items};

const DEEPEST: usize = 32;

/// Each line comes after its line break. Fails with a clause that says why they cannot be shown.
pub(crate) fn lay_out(arguments: &Object<'_>) -> Result<String, String> {
    let mut lines = String::new();
    members(&mut lines, "", arguments, 0)?;
    Ok(lines)
}

/// For a parameter that stands beside the arguments.
pub(crate) fn lay_out_one(name: &str, json: &str) -> Result<String, String> {
    let mut lines = String::new();
    value(&mut lines, &format!("({})", label(name)), json, 0)?;
    Ok(lines)
}

fn members(
    lines: &mut String,
    prefix: &str,
    object: &Object<'_>,
    depth: usize,
) -> Result<(), String> {
    let mut seen = HashSet::new();
    for (name, json) in &object.0 {
        let path = format!("{prefix}{}", label(name));
        if !seen.insert(name) {
            return Err(format!("its arguments have the duplicate key `{path}`"));
        }
        value(lines, &path, json.get(), depth)?;
    }
    Ok(())
}

fn value(lines: &mut String, path: &str, json: &str, depth: usize) -> Result<(), String> {
    if depth > DEEPEST {
        return Err(format!("its arguments are nested over {DEEPEST} deep"));
    }
    let not_text = |_| format!("`{path}` has half of a character");
    if let Some(items) = items(json).filter(|items| !items.is_empty()) {
        let mut items = items.into_iter().enumerate();
        return items
            .try_for_each(|(at, it)| value(lines, &format!("{path}[{at}]"), it, depth + 1));
    }
    let shown = match json.as_bytes().first() {
        Some(b'{') => match Object::parse(json).map_err(not_text)? {
            object if object.0.is_empty() => "{}".into(),
            object => return members(lines, &format!("{path}."), &object, depth + 1),
        },
        Some(b'"') => text(serde_json::from_str(json).map_err(not_text)?),
        _ => json.into(),
    };
    *lines += &format!("\n{}", argument(path, &shown));
    // Each line repeats its path, so a small call can make a great deal of text.
    (lines.len() <= MOST_BYTES)
        .then_some(())
        .ok_or("its arguments are too long to show whole".into())
}

/// Bare, unless it would read as another value, or its spaces could not be seen.
fn text(text: String) -> String {
    let is_unclear = !text.contains('\n')
        && (text.is_empty()
            || text.trim() != text
            || serde_json::from_str::<IgnoredAny>(&text).is_ok());
    if is_unclear { serde_json::json!(text).to_string() } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(json: &str) -> Result<String, String> {
        lay_out(&Object::parse(json).unwrap()).map(|lines| lines.trim_start().into())
    }

    #[test]
    fn each_value_stands_under_its_name_with_its_own_digits() {
        let json = r#"{"id": 12345678901234567890123, "rate": 1.10, "to": ["a", "7", " b", ""], "tags": [],
            "edit": {"Host": "x\nTool: y", "dry": false, "more": {}}}"#;
        let lines = [
            "id: 12345678901234567890123",
            "rate: 1.10",
            "to[0]: a",
            r#"to[1]: "7""#,
            r#"to[2]: " b""#,
            r#"to[3]: """#,
            "tags: []",
            "edit.\"Host\": \n| x\n| Tool: y",
            "edit.dry: false",
            "edit.more: {}",
        ];
        assert_eq!(shown(json).unwrap(), lines.join("\n"));
    }

    #[test]
    fn what_cannot_be_shown_as_the_server_would_read_it_is_refused() {
        let deep = format!(r#"{{"a": {}1{}}}"#, "[".repeat(40), "]".repeat(40));
        let wide = format!(r#"{{"{}": [{}0]}}"#, "k".repeat(1_000), "0,".repeat(100));
        for (json, why) in [
            (r#"{"a": [{"to": 1, "t\u006f": 2}]}"#, "duplicate key `a[0].to`"),
            (r#"{"a": "\ud83d"}"#, "half of a character"),
            (&deep, "nested over 32 deep"),
            (&wide, "too long to show"),
        ] {
            assert!(shown(json).unwrap_err().contains(why), "{json}");
        }
    }
}
