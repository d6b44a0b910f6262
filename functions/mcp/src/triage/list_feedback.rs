use askback_core::feedback::{Filter, GroupStatus, Project, WhyEmpty};
use askback_core::text::Text;
use askback_store::Ranking;
use serde_json::{Map, Value, json};

use super::Triager;
use super::result::{group_schema, result, result_schema, strings};
use crate::arguments::{Argument, Arguments};
use crate::definition::{CURSOR, Definition, PageSize, read_only, text_argument};
use crate::error::CallError;

pub(super) const NAME: &str = "list_feedback";
const DESCRIPTION: &str = "\
List groups of feedback, with the most reports and the most recent first. A group is one project's \
reports about one problem of one action, with its three commonest models, harnesses and versions. Start here, with `status: \
\"open\"`, then read a group with `get_feedback`.

A group that was merged into another is listed only when no `status` is given. While there is a \
`next_cursor` there may be more, even after a short or empty page.";
const PAGE: PageSize = PageSize { usual: 20, most: 50 };

const ARGUMENTS: &[Argument] = &[
    ("project", || {
        text_argument(
            Project::NAME_LIMIT,
            "Its id or its name. Default: all that this connection was granted.",
        )
    }),
    ("status", || {
        json!({
            "type": "string", "enum": GroupStatus::NAMED.map(|(name, _)| name),
            "description": "Default: any.",
        })
    }),
    ("ai_model", || {
        text_argument(
            Filter::LIMIT,
            "Only groups with a report from this model. Part of its name will do.",
        )
    }),
    ("agent_harness", || {
        text_argument(
            Filter::LIMIT,
            "Only groups with a report from this harness. Part of its name will do. With \
            `ai_model`, one report must have both.",
        )
    }),
    ("limit", || PAGE.schema()),
    CURSOR,
];

pub(super) fn definition() -> Definition {
    Definition {
        name: NAME,
        title: "List feedback",
        description: DESCRIPTION,
        annotations: read_only(),
        arguments: ARGUMENTS.into(),
        required: &[],
        result: result_schema(json!({
            "projects": {"type": "array", "items": strings(&["id", "name"])},
            "groups": {"type": "array", "items": group_schema()},
            "why_empty": {"type": "string"},
        })),
    }
}

pub(super) async fn call(
    Triager { caller, grant }: &Triager,
    given: Map<String, Value>,
) -> Result<Value, CallError> {
    let (store, arguments) = (&caller.api.store, &Arguments::new(given, ARGUMENTS)?);
    let mut projects = store.projects(grant.account).await?;
    projects.retain(|project| grant.projects.contains(&project.id));
    if let Some(wanted) = arguments.line("project", Project::NAME_LIMIT)? {
        let is_named = |project: &Project| {
            project.name.as_ref().map(Text::likeness) == Some(wanted.likeness())
        };
        projects.retain(|project| {
            wanted.as_written().parse().is_ok_and(|id| project.id == id) || is_named(project)
        });
        if projects.is_empty() {
            return Err(CallError::invalid(
                "project",
                "is not one that this connection was granted",
                "Leave it out to see those that are",
            ));
        }
    }
    let ranking = Ranking {
        projects: projects.iter().map(|project| project.id).collect(),
        status: arguments.word("status", &GroupStatus::NAMED)?,
        facets: Filter {
            action: None,
            model: arguments.line("ai_model", Filter::LIMIT)?,
            harness: arguments.line("agent_harness", Filter::LIMIT)?,
        },
        limit: PAGE.read(arguments)?,
        after: arguments.cursor()?,
    };
    let page = store.ranked(&ranking).await?;
    let named = |project: &Project| json!({"id": project.id, "name": project.name.as_ref().map_or("My agents", Text::as_written)});
    let mut fields = json!({"projects": Value::from_iter(projects.iter().map(named)), "groups": Value::from_iter(page.items.iter().map(|it| it.to_json(it, 3)))});
    if let Some(why) = store.why_empty(&ranking, &page).await? {
        fields["why_empty"] = explain(why).into();
    }
    Ok(result(fields, page.next))
}

fn explain(why: WhyEmpty) -> &'static str {
    match why {
        WhyEmpty::NoReports => "There are no reports.",
        WhyEmpty::NoMatch => {
            "No report matches the filters. Try a shorter part of a name, or fewer filters."
        }
        WhyEmpty::OtherStatus => "There are only groups with another `status`.",
        WhyEmpty::NoneSoFar => "None of the groups so far matches. Follow `next_cursor`.",
        WhyEmpty::NoMore => "There are no more groups.",
    }
}
