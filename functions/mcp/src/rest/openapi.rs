//! The description of `/v1`, made from the tools' own schemas so that the two cannot drift.

use serde_json::{Value, json};

use super::gates;
use crate::definition::Definition;
use crate::tools::Tool;

pub(super) fn document() -> Value {
    let problem = json!({
        "type": "object",
        "properties": {
            "type": {"type": "string"},
            "title": {"type": "string"},
            "status": {"type": "integer"},
            "detail": {"type": "string", "description": "The cause, and how to mend the call."},
            "field": {"type": "string", "description": "The argument at fault, if one is."},
        },
        "required": ["type", "title", "status", "detail"],
    });
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "askback",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "Ask a person, and wait for the answer. Only `answered` is a decision.",
        },
        "security": [{"connection": []}],
        "paths": {
            "/v1/questions": {"post": ask(), "get": get(Tool::ListQuestions)},
            "/v1/questions/{id}": {"get": get(Tool::WaitForAnswer)},
            "/v1/questions/{id}/cancel": {"post": post(Tool::CancelQuestion.definition())},
            "/v1/questions/{id}/collect": {"post": collect()},
            "/v1/notices": {"post": post(Tool::NotifyHuman.definition())},
            "/v1/feedback": {"post": feedback()},
            "/v1/connection": {"get": connection()},
        },
        "components": {
            "securitySchemes": {
                "connection": {"type": "http", "scheme": "bearer"},
                "feedbackKey": {"type": "http", "scheme": "bearer"},
            },
            "schemas": {"Problem": problem},
        },
    })
}

fn ask() -> Value {
    let mut definition = Tool::AskHuman.definition();
    definition.arguments.extend(gates::ASKING);
    let mut operation = post(definition);
    // The tool's schema gives it one type, for the sake of models.
    let value =
        "/requestBody/content/application~1json/schema/properties/fields/items/properties/value";
    if let Some(value) = operation.pointer_mut(value) {
        *value = json!({"description": "The proposal, in the field's own type."});
    }
    operation
}

fn collect() -> Value {
    let collected = json!({"type": "boolean", "description": "True for one token alone, once the question has closed."});
    post(Definition {
        name: "collect_answer",
        title: "Spend a closed question's answer on one call",
        arguments: gates::COLLECTING.into(),
        required: &["id", "token"],
        result: json!({"type": "object", "properties": {"collected": collected}, "required": ["collected"]}),
        ..Tool::CancelQuestion.definition()
    })
}

fn connection() -> Value {
    let fields = json!({"name": {"type": "string"}, "language": {"type": "string", "description": "The person's: `en` or `fr`."}, "slack_channels": {"type": "object", "description": "For a team: the channel of each policy that has one."}});
    json!({
        "operationId": "get_connection",
        "summary": "Check a credential",
        "responses": responses(json!({"type": "object", "properties": fields}), "It is not good."),
    })
}

fn feedback() -> Value {
    let tool = askback_feedback::tool::definition("a product");
    let mut arguments = json!(tool.input_schema);
    arguments["properties"]["surface"] =
        json!({"type": "string", "enum": ["api", "mcp", "cli"], "default": "api"});
    for detail in ["client", "workspace", "server_version"] {
        arguments["properties"][detail] = json!({"type": "string"});
    }
    json!({
        "operationId": tool.name,
        "summary": tool.title,
        "security": [{"feedbackKey": []}, {"connection": []}],
        "requestBody": {"required": true, "content": {"application/json": {"schema": arguments}}},
        "responses": responses(json!(tool.output_schema), "No credential, a dead OAuth token, or too large a body."),
    })
}

fn get(tool: Tool) -> Value {
    let parameters = tool.definition().arguments.into_iter().map(|(name, schema)| {
        let mut schema = schema();
        if name == "wait_seconds" {
            schema["description"] = "How long to wait for the outcome. Default 0.".into();
        }
        parameter(name, schema)
    });
    operation(&tool.definition(), parameters.collect())
}

fn post(mut definition: Definition) -> Value {
    let in_path = definition.arguments.extract_if(.., |(name, _)| *name == "id");
    let parameters = in_path.map(|(name, schema)| parameter(name, schema())).collect();
    let mut operation = operation(&definition, parameters);
    definition.required = definition.required.strip_prefix(&["id"]).unwrap_or(definition.required);
    operation["requestBody"] = json!({
        "required": !definition.required.is_empty(),
        "content": {"application/json": {"schema": definition.input_schema()}},
    });
    operation
}

fn parameter(name: &str, schema: Value) -> Value {
    let in_path = name == "id";
    json!({"name": name, "in": if in_path { "path" } else { "query" }, "required": in_path, "schema": schema})
}

fn operation(definition: &Definition, parameters: Vec<Value>) -> Value {
    json!({
        "operationId": definition.name,
        "summary": definition.title,
        "parameters": parameters,
        "responses": responses(definition.result.clone(), "Nothing is approved."),
    })
}

fn responses(result: Value, otherwise: &str) -> Value {
    json!({
        "200": {"description": "The result.", "content": {"application/json": {"schema": result}}},
        "default": {
            "description": otherwise,
            "content": {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}},
        },
    })
}
