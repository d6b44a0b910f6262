//! Changing the status of the ticked groups at once.

use askback_core::feedback::{GroupStatus, Verdict};
use askback_core::id::GroupId;
use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::response::Redirect;

use super::Maker;
use super::view::{PAGE_SIZE, View};
use crate::http::{Fields, PageError, Pairs, WithWeb};

/// The view comes in the query, so that the list is shown again as it was.
pub(super) async fn change(
    web: WithWeb,
    Maker { project, .. }: Maker,
    view: Result<Query<View>, QueryRejection>,
    Fields(form): Fields<Pairs>,
) -> Result<Redirect, PageError> {
    let wanted = form.parsed::<String>("to").pop();
    let status = GroupStatus::NAMED.into_iter().find(|(name, _)| Some(*name) == wanted.as_deref());
    let verdict = Verdict { status: status.map(|(_, status)| status), ..Verdict::default() };
    let ticked = form.parsed::<GroupId>("group");
    let is_clear = status.is_some() && (1..=PAGE_SIZE).contains(&ticked.len());
    for id in ticked.into_iter().filter(|_| is_clear) {
        if web.store.group(id).await?.is_some_and(|group| group.project == project.id) {
            // Only a merge can be refused.
            _ = web.store.judge(id, &verdict, web.limits.retention()).await?;
        }
    }
    let (view, done) = (
        view.map(|query| query.0).unwrap_or_default(),
        if is_clear { "saved" } else { "none-ticked" },
    );
    Ok(Redirect::to(&format!(
        "/feedback/projects/{}?{}&done={done}",
        project.id,
        view.query(view.status_name())
    )))
}
