//! Blocks that show text as it is.

use serde_json::{Value, json};

use crate::length::{cut, split};

pub(super) const SECTION_LIMIT: usize = 3_000;
pub(super) const LABEL_LIMIT: usize = 75;

/// With `emoji` on, `:x:` would become a picture.
pub(super) fn plain(text: &str) -> Value {
    json!({"type": "plain_text", "text": text, "emoji": false})
}

pub(super) fn section(text: &str) -> Value {
    json!({"type": "section", "text": plain(text), "expand": true})
}

pub(super) fn sections(mut text: &str) -> Vec<Value> {
    let mut blocks = Vec::new();
    while !text.is_empty() {
        let part;
        (part, text) = split(text, SECTION_LIMIT);
        blocks.push(section(part));
    }
    blocks
}

/// Small and grey, which sets askback's own words apart from the agent's.
pub(super) fn note(text: &str) -> Value {
    json!({"type": "context", "elements": [plain(&cut(text, SECTION_LIMIT))]})
}
