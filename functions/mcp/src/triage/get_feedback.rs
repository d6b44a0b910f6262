use askback_core::feedback::{Report, Tally};
use askback_core::text::Text;
use serde_json::{Map, Value, json};

use super::Triager;
use super::result::{group_schema, report_schema, result, result_schema, strings};
use crate::arguments::{Argument, Arguments};
use crate::definition::{CURSOR, Definition, PageSize, read_only};
use crate::error::CallError;

pub(super) const NAME: &str = "get_feedback";
const DESCRIPTION: &str = "\
Get one group of feedback with its reports, newest first. Each report says what an agent saw, what \
it was doing and what it expected. Read several before you conclude: a group should be one \
problem, and may need splitting.

Merged groups are read as one, by the id of any of them. `similar_groups` are the other groups of this tool, \
under any spelling: merge those that have the same cause. Old reports are deleted, so there may be fewer than `count`.";
const PAGE: PageSize = PageSize { usual: 5, most: 20 };

const ARGUMENTS: &[Argument] = &[GROUP, ("limit", || PAGE.schema()), CURSOR];

pub(super) fn definition() -> Definition {
    Definition {
        name: NAME,
        title: "Read a group of feedback",
        description: DESCRIPTION,
        annotations: read_only(),
        arguments: ARGUMENTS.into(),
        required: &["group"],
        result: result_schema(json!({
            "group": group_schema(),
            "similar_groups": {"type": "array", "items": strings(&["id", "related_action"])},
            "reports": {"type": "array", "items": report_schema()},
        })),
    }
}

pub(super) const GROUP: Argument =
    ("group", || json!({"type": "string", "description": "A group's `id`, from `list_feedback`."}));

pub(super) async fn call(triager: &Triager, given: Map<String, Value>) -> Result<Value, CallError> {
    let arguments = &Arguments::new(given, ARGUMENTS)?;
    let (store, group) = (&triager.caller.api.store, triager.group(arguments).await?);
    let (limit, cursor) = (PAGE.read(arguments)?, arguments.cursor()?);
    let whole = store.whole(&group).await?;
    let (page, neighbours) =
        tokio::try_join!(store.all_reports(&whole, limit, cursor), store.neighbours(&whole))?;
    let similar =
        neighbours.iter().filter(|other| other.resembles(&whole) || other.is_a_sibling_of(&whole));
    let fields = json!({
        "group": group.to_json(&whole, Tally::MOST_NAMES),
        "similar_groups": Value::from_iter(similar.map(|it| json!({"id": it.id, "related_action": it.action.as_ref().map_or("", Text::as_written)}))),
        "reports": Value::from_iter(page.items.iter().map(Report::to_json)),
    });
    Ok(result(fields, page.next))
}
