//! Commands and arguments, written so that a person sees where each begins and ends.

use std::ffi::OsString;

use crate::request::quoted;

/// As a shell would need it.
pub fn command_line<'a>(command: impl IntoIterator<Item = &'a OsString>) -> String {
    let words = command.into_iter().enumerate().map(|(place, argument)| {
        let Some(word) = argument.to_str() else {
            return format!("$'{}'", argument.as_encoded_bytes().escape_ascii());
        };
        // A first word with `=` would read as a variable, and is a program.
        let is_plain =
            |c: char| c.is_alphanumeric() || "%+,-./:@_".contains(c) || (c == '=' && place > 0);
        if !word.is_empty() && word.chars().all(is_plain) {
            word.into()
        } else {
            format!("'{}'", word.replace('\'', r"'\''"))
        }
    });
    Vec::<String>::from_iter(words).join(" ")
}

/// Our own labels have a capital, so an argument's name that could pass for one is quoted.
pub fn label(name: &str) -> String {
    let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_plain { name.into() } else { format!("{name:?}") }
}

pub fn argument(label: &str, text: &str) -> String {
    match are_crlf(&[text]) {
        true => format!("{label} (CRLF): {}", quoted(&text.replace("\r\n", "\n"))),
        false => format!("{label}: {}", quoted(text)),
    }
}

/// Whether they have line ends, and each is CRLF.
pub fn are_crlf(texts: &[&str]) -> bool {
    let count = |end| texts.iter().map(|text| text.matches(end).count()).sum::<usize>();
    count("\n") > 0 && count("\n") == count("\r\n")
}
