use std::fmt::Display;

use askback_core::feedback::{FixUrl, FixedIn, Group, GroupStatus, Priority, Tally, Verdict};
use askback_core::text::Text;
use askback_feedback::mask;
use rmcp::model::ToolAnnotations;
use serde_json::{Map, Value, json};

use super::Triager;
use super::get_feedback::GROUP;
use super::result::{group_schema, result, result_schema};
use crate::arguments::{Argument, Arguments};
use crate::definition::{Definition, text_argument};
use crate::error::CallError;

pub(super) const NAME: &str = "update_feedback";
const DESCRIPTION: &str = "\
Record what you found about a group of feedback. Fields that you leave out stay as they are, and \
the word `none` empties one.

Set `duplicate_of` to merge this group into another of the same project. They are then one group: \
any other field, in this call or a later one, is set for both. Set `status` to `fixed` only once the \
fix has shipped: a newer report reopens the group, unless it is from a version before `fixed_in`. The note that agents get back is the maker's \
alone to write.";
const NONE: &str = "none";

const ARGUMENTS: &[Argument] = &[
    GROUP,
    ("status", || json!({"type": "string", "enum": GroupStatus::NAMED.map(|(name, _)| name)})),
    ("priority", || {
        let names = Vec::from_iter(Priority::NAMED.iter().map(|(name, _)| *name).chain([NONE]));
        json!({"type": "string", "enum": names})
    }),
    ("summary", || text_argument(Group::SUMMARY_LIMIT, "The cause, in a sentence or two.")),
    ("fix_url", || {
        text_argument(FixUrl::LIMIT, "The http(s) address of the fix, or of its draft.")
    }),
    ("fixed_in", || {
        text_argument(FixedIn::LIMIT, "The version that has the fix. It sets `status` to `fixed`.")
    }),
    (
        "duplicate_of",
        || json!({"type": "string", "description": "The `id` of the group that has the same cause."}),
    ),
];

pub(super) fn definition() -> Definition {
    Definition {
        name: NAME,
        title: "Update a group of feedback",
        description: DESCRIPTION,
        annotations: ToolAnnotations::new()
            .read_only(false)
            .destructive(false)
            .idempotent(true)
            .open_world(false),
        arguments: ARGUMENTS.into(),
        required: &["group"],
        result: result_schema(json!({"group": group_schema()})),
    }
}

pub(super) async fn call(triager: &Triager, given: Map<String, Value>) -> Result<Value, CallError> {
    let (api, arguments) = (&triager.caller.api, &Arguments::new(given, ARGUMENTS)?);
    let priorities = Vec::from_iter(
        Priority::NAMED.iter().map(|&(name, it)| (name, Some(it))).chain([(NONE, None)]),
    );
    let verdict = Verdict {
        status: arguments.word("status", &GroupStatus::NAMED)?,
        priority: arguments.word("priority", &priorities)?,
        summary: change(arguments, "summary", |text| {
            Text::block(text, Group::SUMMARY_LIMIT)
                .and_then(|text| Text::block(&mask(text.as_written()), usize::MAX))
        })?,
        fix_url: change(arguments, "fix_url", str::parse)?,
        fixed_in: change(arguments, "fixed_in", str::parse)?,
        duplicate_of: change(arguments, "duplicate_of", |id| {
            id.parse().map_err(|_| "is not a group's id")
        })?,
    };
    let judged = api
        .store
        .judge(triager.group(arguments).await?.id, &verdict, api.limits.retention())
        .await?;
    let group = judged.map_err(|error| {
        CallError::invalid("duplicate_of", error, "Nothing was changed. Merge it otherwise")
    })?;
    let whole = api.store.whole(&group).await?;
    Ok(result(json!({"group": group.to_json(&whole, Tally::MOST_NAMES)}), None::<&str>))
}

fn change<T, E: Display>(
    arguments: &Arguments,
    name: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<Option<Option<T>>, CallError> {
    let Some(text) = arguments.string(name)? else { return Ok(None) };
    let value = (!text.trim().eq_ignore_ascii_case(NONE)).then(|| parse(&text)).transpose();
    value.map(Some).map_err(|error| CallError::invalid(name, error, "Nothing was changed. Mend it"))
}
