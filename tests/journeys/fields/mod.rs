//! Values that an agent proposes, and that a person corrects.

mod channels;
mod page;
mod proposals;
mod teams;

use serde_json::{Value, json};

const DRAFT: &str = "Hello,\n\nThe invoice is paid.";

/// One field of each type.
fn payment() -> Value {
    json!({"question": "Pay the invoice?", "options": ["Pay", "Wait"], "fields": [
        {"name": "amount", "label": "Amount in euros", "type": "number", "value": 42.9},
        {"name": "draft", "value": DRAFT},
        {"name": "receipt", "type": "boolean", "value": true},
        {"name": "account", "type": "select", "choices": ["Business", "Personal"], "value": "Business"},
        {"name": "copies", "type": "multi_select", "choices": ["Books", "Legal", "Sales"], "value": ["Books"]},
    ]})
}

fn proposed() -> Value {
    json!({"amount": 42.9, "draft": DRAFT, "receipt": true, "account": "Business", "copies": ["Books"]})
}

fn with(fields: Value) -> Value {
    json!({"question": "Send it?", "fields": fields})
}
