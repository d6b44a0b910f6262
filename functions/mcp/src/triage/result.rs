//! Groups and reports as an agent sees them.

use std::fmt::Display;

use askback_core::feedback::{GroupStatus, Priority};
use serde_json::{Map, Value, json};

use super::WARNING;

pub(super) fn result(fields: Value, next: Option<impl Display>) -> Value {
    let mut result = Map::from_iter([("message".into(), WARNING.into())]);
    result.extend(rmcp::model::object(fields));
    result.extend(next.map(|cursor| ("next_cursor".into(), cursor.to_string().into())));
    result.into()
}

pub(super) fn result_schema(mut properties: Value) -> Value {
    properties["message"] = json!({"type": "string"});
    properties["next_cursor"] = json!({"type": "string"});
    json!({"type": "object", "properties": properties, "required": ["message"]})
}

pub(super) fn group_schema() -> Value {
    let mut schema = strings(&[
        "id",
        "project",
        "related_action",
        "first_at",
        "last_at",
        "latest_problem",
        "summary",
        "fix_url",
        "fixed_in",
        "regressed_in",
        "handed_off_at",
        "duplicate_of",
    ]);
    let mut share = strings(&["name"]);
    share["properties"]["count"] = json!({"type": "integer"});

    let properties = &mut schema["properties"];
    properties["status"] =
        json!({"type": "string", "enum": GroupStatus::NAMED.map(|(name, _)| name)});
    properties["priority"] =
        json!({"type": "string", "enum": Priority::NAMED.map(|(name, _)| name)});
    properties["duplicates"] = json!({"type": "array", "items": {"type": "string"}});
    for count in ["count", "count_with_duplicates"] {
        properties[count] = json!({"type": "integer"});
    }
    for tally in ["by_model", "by_harness", "by_version"] {
        properties[tally] = json!({"type": "array", "items": share});
    }
    schema
}

pub(super) fn report_schema() -> Value {
    strings(&[
        "id",
        "project",
        "group",
        "created_at",
        "observed_problem",
        "situation",
        "expected_solution",
        "related_action",
        "ai_model",
        "agent_harness",
        "surface",
        "client",
        "workspace",
        "server_version",
    ])
}

/// An object whose fields are all text.
pub(super) fn strings(names: &[&str]) -> Value {
    let properties: Map<_, _> =
        names.iter().map(|&name| (name.into(), json!({"type": "string"}))).collect();
    json!({"type": "object", "properties": properties})
}
