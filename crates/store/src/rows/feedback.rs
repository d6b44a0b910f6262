//! Projects, reports and groups.

use askback_core::access::Digest;
use askback_core::cursor::Cursor;
use askback_core::feedback::{
    Days, Duplicate, FixUrl, FixedIn, Follower, Group, GroupStatus, Handoff, IssuedKey, Note,
    Pairs, Priority, Problem, Project, Report, Repository, Surface, Tally, Terms, Triage,
};
use askback_core::id::{AccountId, ConnectionId, GroupId, PersonId, ProjectId, ReportId, Revision};
use askback_core::text::Text;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::table::{Key, record};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Project")]
struct ProjectRow {
    id: ProjectId,
    account: AccountId,
    name: Option<Text>,
    repository: Option<Repository>,
}

record!(Project as ProjectRow, "project", format = 1, |it| Key::project(it.account, Some(it.id)));

#[derive(Serialize, Deserialize)]
#[serde(remote = "IssuedKey")]
pub(crate) struct IssuedKeyRow {
    digest: Digest,
    account: AccountId,
    person: PersonId,
    project: ProjectId,
    ending: String,
    created_at: Timestamp,
}

record!(IssuedKey as IssuedKeyRow, "feedback_key", format = 1, |it| Key::agent_key(&it.digest));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Note")]
struct NoteRow {
    account: AccountId,
    group: GroupId,
    text: Text,
    #[serde(default)]
    is_for_one_problem: bool,
}

record!(Note as NoteRow, "note", format = 1, |it| Key::note(it.account, it.group));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Triage")]
struct TriageRow {
    account: AccountId,
    connection: ConnectionId,
    projects: Vec<ProjectId>,
}

record!(Triage as TriageRow, "triage", format = 1, |it| Key::triage(
    it.account,
    Some(it.connection)
));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Report")]
struct ReportRow {
    id: ReportId,
    account: AccountId,
    person: PersonId,
    project: ProjectId,
    group: GroupId,
    created_at: Timestamp,
    observed_problem: Text,
    situation: Text,
    expected_solution: Text,
    related_action: Option<Text>,
    ai_model: Option<Text>,
    agent_harness: Option<Text>,
    surface: Surface,
    client: Option<Text>,
    workspace: Option<Text>,
    server_version: Option<Text>,
}

record!(Report as ReportRow, "report", format = 1, |it| Key::report(it.group, it.place()));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Group")]
struct GroupRow {
    id: GroupId,
    account: AccountId,
    project: ProjectId,
    action: Option<Text>,
    server: Option<String>,
    count: u64,
    first_at: Timestamp,
    last_at: Timestamp,
    excerpt: Text,
    heat: f64,
    days: Days,
    models: Tally,
    harnesses: Tally,
    versions: Tally,
    #[serde(default)]
    pairs: Pairs,
    latest: Vec<Cursor<ReportId>>,
    status: GroupStatus,
    fixed_at: Option<Timestamp>,
    fixed_in: Option<FixedIn>,
    regressed_in: Option<Text>,
    handoff: Option<Handoff>,
    priority: Option<Priority>,
    summary: Option<Text>,
    fix_url: Option<FixUrl>,
    duplicate_of: Option<GroupId>,
    duplicates: Vec<Duplicate>,
    counted: u64,
    #[serde(default)]
    followers: Vec<Follower>,
    changed_at: Timestamp,
    revision: Revision,
}

record!(Group as GroupRow, "group", format = 1, |it| Key::group(it.id));

#[derive(Serialize, Deserialize)]
#[serde(remote = "Problem")]
struct ProblemRow {
    group: GroupId,
    tool: GroupId,
    family: GroupId,
    examples: Vec<Terms>,
    revision: Revision,
}

record!(Problem as ProblemRow, "problem", format = 1, |it| Key::problem(it.family, Some(it.group)));
