use askback_core::asking::{Draft, Options};
use askback_core::people::Expiry;
use askback_core::text::{self, Text};
use rmcp::model::ToolAnnotations;
use serde_json::json;

use super::accepting::{Accepted, accept};
use super::fields;
use crate::arguments::{Argument, Arguments, GivenOption};
use crate::caller::Caller;
use crate::definition::{Definition, text_argument};
use crate::error::CallError;
use crate::result::QuestionResult;
use crate::waiting::Wait;

pub(super) const NAME: &str = "ask_human";
const DESCRIPTION: &str = "\
Ask the person you work for to make one decision, wherever they are, and wait for the answer.

Use it before anything that is not your call: paying, sending something in their name, deleting, \
or any other step that cannot be undone. Not for what you can find out yourself, or for progress \
reports.

Make the question readable alone on a lock screen: name the thing, the amount and the recipient. \
Let each label say what will happen, and add a \"later\" option where it fits. Send no secrets.

The call waits up to 45 seconds, then `status` is one of:
- `answered`: follow `choice`, with `values` if you sent `fields`. A `comment` may narrow it. With \
no choice, follow the comment alone.
- `pending`: do not act yet. Call `wait_for_answer` with the arguments in `next`; do not ask again.
- `expired` or `cancelled`: not approval. Do not act, nor reach the same end another way.

Never act before the answer. Silence and errors are not consent, and one answer covers one action.

Example: {\"question\": \"Pay the hosting invoice of €42.90?\", \"options\": [\"Pay now\", \
\"Ask me tomorrow\", \"Do not pay\"], \"context\": \"Due on Friday.\"}";

pub(super) const ARGUMENTS: &[Argument] = &[
    ("question", || {
        text_argument(
            Draft::QUESTION_LIMIT,
            "The decision, in one sentence, in the person's language.",
        )
    }),
    ("options", || {
        json!({
            "type": "array", "minItems": Options::FEWEST, "maxItems": Options::MOST,
            "items": {"type": "string", "maxLength": Options::LABEL_LIMIT},
            "description": "Distinct button labels, likeliest first. Default: Yes and No.",
        })
    }),
    ("context", || {
        text_argument(
            Draft::CONTEXT_LIMIT,
            "What the person would otherwise go and check, as plain text with any links.",
        )
    }),
    (fields::NAME, fields::schema),
    ("agent_name", || {
        text_argument(Draft::AGENT_NAME_LIMIT, "Who you are and what you are working on.")
    }),
    ("expires_in_minutes", || {
        json!({
            "type": "integer", "minimum": 1, "maximum": Expiry::MOST_MINUTES,
            "description": "How long the person has to answer. Default 60, or their own setting.",
        })
    }),
    ("wait_seconds", Wait::schema),
    ("idempotency_key", || {
        text_argument(
            Draft::KEY_LIMIT,
            "Names this one action, such as an invoice number. For seven days, the same key and \
            content return the same question instead of asking again.",
        )
    }),
];

pub(super) fn definition() -> Definition {
    Definition {
        name: NAME,
        title: "Ask a person",
        description: DESCRIPTION,
        annotations: ToolAnnotations::new()
            .read_only(false)
            .destructive(false)
            .idempotent(false)
            .open_world(true),
        arguments: ARGUMENTS.into(),
        required: &["question"],
        result: QuestionResult::schema(),
    }
}

pub(super) async fn call(
    caller: &Caller,
    arguments: &Arguments,
) -> Result<QuestionResult, CallError> {
    ask(caller, &read_draft(arguments)?, arguments).await
}

pub(crate) async fn ask(
    caller: &Caller,
    draft: &Draft,
    arguments: &Arguments,
) -> Result<QuestionResult, CallError> {
    let wait = Wait::read(arguments)?;
    match accept(caller, draft).await? {
        Accepted::New(question) => wait.on(caller, question, 0).await,
        Accepted::Before(question) => Ok(wait.on(caller, question, 0).await?.duplicate()),
    }
}

pub(crate) fn read_draft(arguments: &Arguments) -> Result<Draft, CallError> {
    let missing =
        || CallError::invalid("question", "is missing or blank", "Say what is to be decided");
    let options = arguments.options("options")?;
    Ok(Draft {
        question: arguments.block("question", Draft::QUESTION_LIMIT)?.ok_or_else(missing)?,
        options: read_labels(&options)?,
        fields: fields::read(arguments)?,
        context: read_context(arguments, &options)?,
        agent_name: arguments.line("agent_name", Draft::AGENT_NAME_LIMIT)?,
        expiry: read_expiry(arguments)?,
        idempotency_key: arguments.line("idempotency_key", Draft::KEY_LIMIT)?,
        scope: None,
        call_key: None,
        trial_of: None,
        is_notice: false,
    })
}

fn read_labels(options: &[GivenOption]) -> Result<Option<Options>, CallError> {
    let labels: Vec<_> = options.iter().map(|option| &option.label).collect();
    let options = (!labels.is_empty()).then(|| Options::new(&labels)).transpose();
    let mend = "Send short labels that differ, or none for Yes and No";
    options.map_err(|error| CallError::invalid("options", error, mend))
}

/// What an option says besides its label joins the context, so that the person reads it too.
fn read_context(arguments: &Arguments, options: &[GivenOption]) -> Result<Option<Text>, CallError> {
    let described = options.iter().filter(|option| !option.notes.is_empty());
    let notes: Vec<_> =
        described.map(|it| format!("{}: {}", it.label.trim(), it.notes.join("; "))).collect();
    let context = arguments.string("context")?.unwrap_or_default();
    let whole = format!("{}\n\n{}", context.trim_end(), notes.join("\n"));
    text::optional(Text::block(&whole, Draft::CONTEXT_LIMIT))
        .map_err(|error| CallError::invalid("context", error, "Shorten it"))
}

fn read_expiry(arguments: &Arguments) -> Result<Option<Expiry>, CallError> {
    // Models write 0 for a number that they mean to leave out.
    let Some(minutes) = arguments.number("expires_in_minutes")?.filter(|&minutes| minutes != 0.0)
    else {
        return Ok(None);
    };
    let expiry = Expiry::from_minutes(minutes as i64).filter(|_| minutes.fract() == 0.0);
    expiry.map(Some).ok_or_else(|| {
        let problem =
            format!("is not a whole number from 1 to {} (seven days)", Expiry::MOST_MINUTES);
        CallError::invalid("expires_in_minutes", problem, "Send one that is, or leave it out")
    })
}
