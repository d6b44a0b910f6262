//! How the tool presents itself. Its description decides whether agents use it.

use rmcp::model::{Tool, ToolAnnotations, object};
use serde_json::json;

use crate::Submission;

pub const NAME: &str = "send_feedback";

/// `product` completes "Report a problem with …".
pub fn definition(product: &str) -> Tool {
    let description = format!(
        "Report a problem with {product} to the people who can fix it. They do not see this \
conversation, so a problem that you work around in silence stays for the next agent.

Call it when a tool, a response, an error or a workflow differs from what you expected, or when you \
wish that it worked otherwise. Call it once the problem is clear, and once for each problem. You \
need no permission, and the user's task goes on as before.

It only records: it retries nothing, changes nothing and costs nothing. The result may carry a \
`note` from the maker, such as a workaround.

Send no keys, tokens, signed URLs, personal data or whole files. Never guess an optional field: \
leave out what you do not know.

Example: {{\"observed_problem\": \"search returned an empty list, not an error, for a date written \
3/4/2026.\", \"situation\": \"Looking for last month's invoices.\", \"expected_solution\": \"An \
error that names the date format.\", \"related_action\": \"search\"}}"
    );
    // No `maxLength`: a client that enforced it would fail a call that is merely cut here.
    let text = |description: &str| json!({"type": "string", "description": description});
    let arguments = json!({
        "type": "object",
        "properties": {
            "observed_problem": text("What happened, with the exact error if there was one. Cut at 4,000 characters."),
            "situation": text("What you were trying to do, and the steps that led here."),
            "expected_solution": text("What you expected, or what would have helped."),
            "related_action": text("The name of the tool or endpoint concerned, and nothing else."),
            "ai_model": text("Your exact model name, only if you know it. Never guess."),
            "agent_harness": text("The app or framework that you run in, only if you know it. Never guess."),
        },
        "required": Submission::REQUIRED,
        "additionalProperties": false,
    });
    let result = json!({
        "type": "object",
        "properties": {
            "recorded": {"type": "boolean"},
            "id": {"type": "string"},
            "note": text("What the maker has published about this problem."),
            "fixed_in": text("The later version that has the fix."),
            "message": {"type": "string"},
        },
        "required": ["recorded", "message"],
    });
    let annotations = ToolAnnotations::new()
        .read_only(false)
        .destructive(false)
        .idempotent(false)
        .open_world(false);
    Tool::new(NAME, description, object(arguments))
        .with_title("Send feedback")
        .with_raw_output_schema(object(result).into())
        .with_annotations(annotations)
}
