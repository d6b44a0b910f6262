//! Handing a group off: to the project's webhooks, or as an issue on GitHub.

use askback_core::feedback::{Handoff, Project, Repository};
use askback_core::webhook::{Subject, Webhook, WebhookPost};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{Own, Shown, page};
use crate::Web;
use crate::http::{Fields, PageError, Problem, WithWeb};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::pages::feedback) struct Form {
    repository: String,
}

/// Those whose filters the group passes. "Alerts only" is about reports, and so does not count.
pub(super) async fn webhooks(web: &Web, own: &Own) -> Result<Vec<Webhook>, PageError> {
    let mut webhooks = web.store.webhooks(own.project.account).await?;
    let person = own.account.owner.person();
    webhooks.extend(person.and_then(|it| Webhook::of_the_stack(&own.settings, &web.members, it)));
    webhooks.retain(|it| it.project == Some(own.project.id) && own.whole.passes(&it.filter));
    Ok(webhooks)
}

pub(in crate::pages::feedback) async fn to_webhooks(
    web: WithWeb,
    own: Own,
) -> Result<Response, PageError> {
    own.me.must_be_a_member()?;
    let (subject, now) = (Subject::Handoff { group: own.whole.id }, web.store.now());
    let webhooks = webhooks(&web, &own).await?;
    let posts = Vec::from_iter(
        webhooks.iter().map(|it| WebhookPost::new(it.id, own.account.owner.id(), subject, now)),
    );
    if posts.is_empty() {
        let problem = Some(own.me.words().nowhere_to_hand_off().into());
        return page(&web, &own, Shown { problem, ..Shown::default() }).await;
    }
    record(&web, &own, None, &posts).await?;
    Ok(own.back_with("handed-off"))
}

/// It leads to GitHub's own form, so askback needs no credential there.
pub(in crate::pages::feedback) async fn to_github(
    web: WithWeb,
    own: Own,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let Ok(repository) = form.repository.parse::<Repository>() else {
        let problem = Some(Problem::at("repository", own.me.words().bad_repository()));
        return page(
            &web,
            &own,
            Shown { problem, repository: Some(form.repository), ..Shown::default() },
        )
        .await;
    };
    if own.account.may_manage && own.project.repository.as_ref() != Some(&repository) {
        web.store
            .save_project(&Project { repository: Some(repository.clone()), ..own.project.clone() })
            .await?;
    }
    let reports = web.store.all_reports(&own.whole, Handoff::REPORTS, None).await?.items;
    let page = format!("{}/feedback/groups/{}", own.origin, own.whole.id);
    let form = repository.new_issue(&own.whole, &reports, &page);
    record(&web, &own, Some(repository), &[]).await?;
    Ok(Redirect::to(form.as_str()).into_response())
}

async fn record(
    web: &Web,
    own: &Own,
    repository: Option<Repository>,
    posts: &[WebhookPost],
) -> Result<(), PageError> {
    let handoff = Handoff { at: web.store.now(), by: own.me.person().email.clone(), repository };
    Ok(web.store.hand_off(own.whole.id, &handoff, posts, web.limits.retention()).await?)
}
