//! All that is kept about an account, as JSON. It holds no link and no credential.

use askback_core::asking::{Audience, Question, without_nulls};
use askback_core::cursor::Cursor;
use askback_core::id::AccountId;
use askback_core::id::{ProjectId, ReportId};
use askback_core::teams::{Team, TeamChange};
use askback_core::text::Text;
use askback_store::{Listing, Store};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use futures_util::future::try_join_all;
use jiff::SignedDuration;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::http::{Fields, PageError, SignedIn, WithWeb};

/// A Lambda response holds 6 MB, after a second round of escaping. Past either bound, the file
/// names the next one.
const MOST_BYTES: usize = 2_000_000;
const MOST_TIME: SignedDuration = SignedDuration::from_secs(10);
const BATCH: usize = 50;
const MOST_REPORTS: usize = 1_000;
const MOST_CHANGES: usize = 1_000;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Part {
    after: String,
    /// With one, the file holds that project's reports.
    project: String,
    /// With one, the file holds that team's record.
    team: String,
    /// With a team's version, the file holds only the changes after it.
    changes: String,
    /// With a cursor, or `first`, the questions have all been given and the notices go on from there.
    notices: String,
}

pub(super) async fn download(
    web: WithWeb,
    me: SignedIn,
    Fields(part): Fields<Part>,
) -> Result<impl IntoResponse, PageError> {
    let store = &web.store.leaving_nothing_out();
    let file = match (part.project.parse(), part.team.parse()) {
        (Ok(project), _) => reports(store, &me, project, part.after.parse().ok()).await?,
        (_, Ok(id)) => team(store, &me.team(store, id).await?, &part).await?,
        _ => account(store, &me, &part).await?,
    };
    let file = without_nulls(file);
    let name =
        if file["continued_at"].is_null() { "askback.json" } else { "askback-more-follows.json" };
    let disposition = format!("attachment; filename=\"{name}\"");
    Ok((
        [(CONTENT_TYPE, "application/json".into()), (CONTENT_DISPOSITION, disposition)],
        format!("{file:#}\n"),
    ))
}

async fn account(store: &Store, me: &SignedIn, part: &Part) -> Result<Value, PageError> {
    let person = me.person();
    let connections = store.connections(person.account).await?.into_iter().map(|(it, last_used_at)| {
        let kind = if it.key.is_some() { "key" } else { "oauth" };
        json!({"id": it.id, "name": it.name, "kind": kind, "created_at": it.created_at, "last_used_at": last_used_at})
    });
    let (projects, webhooks, passkeys) = tokio::try_join!(
        store.projects(person.account),
        store.webhooks(person.account),
        store.passkeys(person)
    )?;
    let projects = projects.iter().map(|it| json!({"id": it.id, "name": it.name, "reports_at": format!("/settings/export?project={}", it.id)}));
    let webhooks = webhooks
        .iter()
        .map(|it| json!({"id": it.id, "project": it.project, "url": it.url.to_string()}));
    let file = json!({
        "continued_at": null,
        "email": person.email,
        "created_at": person.created_at,
        "settings": person.settings,
        "phone": person.phone,
        "telegram": person.telegram,
        "passkeys": person.has_passkey.then(|| passkeys.to_json()),
        "mailbox_protection": person.is_protected(),
        "connections": Value::from_iter(connections),
        "projects": Value::from_iter(projects),
        "webhooks": Value::from_iter(webhooks),
    });
    with_history(file, store, person.account, part, "/settings/export?").await
}

/// The changes come first, and then the questions and notices.
async fn team(store: &Store, team: &Team, part: &Part) -> Result<Value, PageError> {
    let here = format!("/settings/export?team={}", team.id);
    let mut file = json!({"continued_at": null, "team": team.name, "settings": team.settings});
    if part.after.is_empty() && part.notices.is_empty() {
        let changes =
            store.team_changes(team.id, MOST_CHANGES, part.changes.parse().unwrap_or(0)).await?;
        file["changes"] = changes.items.iter().map(TeamChange::to_json).collect();
        if let Some(version) = changes.next {
            file["continued_at"] = format!("{here}&changes={version}").into();
            return Ok(file);
        }
    }
    with_history(file, store, team.id, part, &format!("{here}&")).await
}

async fn reports(
    store: &Store,
    me: &SignedIn,
    project: ProjectId,
    after: Option<Cursor<ReportId>>,
) -> Result<Value, PageError> {
    me.project(store, project).await?;
    let start = Cursor { order: 0, id: ReportId::from_bytes([0; 16]) };
    let page = store.reports_after(project, MOST_REPORTS, after.unwrap_or(start)).await?;
    let (mut reports, mut bytes, mut next) = (Vec::new(), 0, page.next);
    for report in &page.items {
        let entry = report.to_json();
        bytes += entry.to_string().len();
        reports.push(entry);
        if bytes > MOST_BYTES {
            next = Some(report.place());
            break;
        }
    }
    Ok(json!({
        "continued_at": next.map(|cursor| format!("/settings/export?project={project}&after={cursor}")),
        "reports": reports,
    }))
}

/// Adds the questions and then the notices. `here` is the address of a next file, less its cursor.
async fn with_history(
    mut file: Value,
    store: &Store,
    account: AccountId,
    part: &Part,
    here: &str,
) -> Result<Value, PageError> {
    let mut are_notices = !part.notices.is_empty();
    let mut after = if are_notices { &part.notices } else { &part.after }.parse().ok();
    let (mut questions, mut notices) = (Vec::new(), Vec::new());
    let (mut bytes, stop) = (0, store.now() + MOST_TIME);
    let is_whole = 'pages: loop {
        let listing =
            Listing { account, connection: None, statuses: Vec::new(), limit: BATCH, after };
        let (page, entries) = match are_notices {
            true => (store.notices(&[account], BATCH, after).await?, &mut notices),
            false => (store.questions(&listing).await?, &mut questions),
        };
        let contexts = try_join_all(page.items.iter().map(|it| store.context(it))).await?;
        for (question, context) in page.items.iter().zip(contexts) {
            if bytes > MOST_BYTES {
                break 'pages false;
            }
            let entry = entry(question, context, store.now());
            bytes += format!("{entry:#}").len();
            entries.push(entry);
            after = Some(Cursor::of(question));
        }
        after = page.next;
        match after {
            None if are_notices => break true,
            None => are_notices = true,
            Some(_) if store.now() >= stop => break false,
            Some(_) => {}
        }
    };
    if !is_whole {
        let name = if are_notices { "notices" } else { "after" };
        let cursor = after.map_or("first".into(), |cursor| cursor.to_string());
        file["continued_at"] = format!("{here}{name}={cursor}").into();
    }
    file["questions"] = questions.into();
    file["notices"] = (!notices.is_empty()).then_some(notices).into();
    Ok(file)
}

fn entry(question: &Question, context: Option<Text>, now: Timestamp) -> Value {
    if question.is_notice {
        return question.notice_json(context.as_ref());
    }
    let deliveries =
        question.deliveries.iter().map(|it| json!({"channel": it.to.channel, "end": it.end, "reminder": it.is_reminder.then_some(true)}));
    let mut entry = question.to_json(Audience::Owner { context: context.as_ref() });
    match question.quorum {
        Some(_) => question.add_audit_to(&mut entry, now),
        None => entry["deliveries"] = Value::from_iter(deliveries),
    }
    entry
}
