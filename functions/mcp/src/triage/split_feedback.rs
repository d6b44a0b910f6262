use askback_core::feedback::{Group, SplitError, Tally};
use rmcp::model::ToolAnnotations;
use serde_json::{Map, Value, json};

use super::Triager;
use super::get_feedback::GROUP;
use super::result::{group_schema, result, result_schema};
use crate::arguments::{Argument, Arguments};
use crate::definition::Definition;
use crate::error::CallError;

pub(super) const NAME: &str = "split_feedback";
const DESCRIPTION: &str = "\
Move reports that tell of another problem out of their group, into a new one, which is returned. \
Later reports that read like them go there too. Name all that share that one problem, and make one \
call for each problem. To move reports to a group that exists, split them off and then merge.";

const ARGUMENTS: &[Argument] = &[
    GROUP,
    ("reports", || {
        json!({
            "type": "array", "items": {"type": "string"}, "minItems": 1, "maxItems": Group::MOST_SPLIT,
            "description": "Each report's `id`, from `get_feedback`.",
        })
    }),
];

pub(super) fn definition() -> Definition {
    Definition {
        name: NAME,
        title: "Split a group of feedback",
        description: DESCRIPTION,
        annotations: ToolAnnotations::new()
            .read_only(false)
            .destructive(false)
            .idempotent(false)
            .open_world(false),
        arguments: ARGUMENTS.into(),
        required: &["group", "reports"],
        result: result_schema(json!({"group": group_schema()})),
    }
}

pub(super) async fn call(triager: &Triager, given: Map<String, Value>) -> Result<Value, CallError> {
    let (api, arguments) = (&triager.caller.api, &Arguments::new(given, ARGUMENTS)?);
    let refuse = |error: SplitError| {
        CallError::invalid("reports", error, "Nothing was changed. Name others")
    };
    let reports = arguments.strings("reports").ok_or_else(|| refuse(SplitError::Count))?;
    let reports = reports.iter().map(|id| id.parse()).collect::<Result<Vec<_>, _>>();
    let (group, reports) =
        (triager.group(arguments).await?, reports.map_err(|_| refuse(SplitError::NotFound))?);
    let new = api.store.split(group.id, &reports, api.limits.retention()).await?.map_err(refuse)?;
    Ok(result(json!({"group": new.to_json(&new, Tally::MOST_NAMES)}), None::<&str>))
}
