//! Moving the ticked reports to a group of their own.

use askback_core::feedback::{Group, SplitError};
use axum::response::{IntoResponse, Redirect, Response};

use super::{Own, Shown, page};
use crate::http::{Fields, PageError, Pairs, WithWeb};

pub(in crate::pages::feedback) async fn split(
    web: WithWeb,
    own: Own,
    Fields(form): Fields<Pairs>,
) -> Result<Response, PageError> {
    let (ticked, words) = (form.parsed("report"), own.me.words());
    let problem = match web.store.split(own.group.id, &ticked, web.limits.retention()).await? {
        Ok(new) => {
            return Ok(
                Redirect::to(&format!("/feedback/groups/{}?done=split", new.id)).into_response()
            );
        }
        Err(SplitError::Count) => words.tick_some_reports(),
        Err(SplitError::NotFound) => words.reports_not_found(Group::SPLIT_AMONG),
        Err(SplitError::SeveralGroups) => words.reports_of_several_groups(),
        Err(SplitError::Everything) => words.leave_one_report(),
    };
    let after = form.parsed("after").pop();
    page(&web, &own, Shown { problem: Some(problem.into()), after, ticked, ..Shown::default() })
        .await
}
