//! Making a key, and revoking a connection of either kind.

use crate::pages::new_key::NewKey;
use askback_core::access::Connection;
use askback_core::asking::COMMENT_LIMIT;
use askback_core::asking::{Button, Comment, Said};
use askback_core::id::ConnectionId;
use askback_core::text::Text;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{Forms, page};
use crate::http::{Fields, Id, PageError, Problem, SignedIn, WithWeb};
use crate::pages::triage_boxes::TriageBoxes;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    name: String,
    #[serde(flatten)]
    triage: TriageBoxes,
}

pub(super) async fn create_key(
    web: WithWeb,
    me: SignedIn,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let (store, words) = (&web.store, me.words());
    let account = me.person().account;
    let (has_room, stack, projects) = tokio::try_join!(
        store.has_room_for_a_connection(account),
        store.stack(),
        store.projects(account)
    )?;
    let problem = match Text::line(&form.name, Connection::NAME_LIMIT) {
        Ok(name) if has_room => {
            let key = store
                .add_triage_key(me.person(), name.clone(), form.triage.among(&projects))
                .await?;
            let granted = projects.iter().filter(|project| form.triage.has(project));
            let projects = granted.map(|project| me.reader.project(project)).collect();
            return Ok(me
                .page(words.new_key(), NewKey { words, name, key, projects, stack, team: None })
                .into_response());
        }
        Ok(_) => words.too_many_connections(Connection::MOST).into(),
        Err(_) => Problem::at("name", words.bad_name(Connection::NAME_LIMIT)),
    };
    page(
        &web,
        &me,
        Forms {
            key_name: form.name,
            triage: form.triage,
            problem: Some(problem),
            ..Forms::default()
        },
    )
    .await
}

pub(super) async fn revoke(
    web: WithWeb,
    me: SignedIn,
    Id(id): Id<ConnectionId>,
) -> Result<Redirect, PageError> {
    // A second press finds it gone, which is what was wanted.
    if let Some(connection) = web.store.connection(me.person().account, id).await? {
        web.store.revoke(&connection).await?;
    }
    // Its agent can no longer read an answer, so nobody should be asked for one.
    let reason = Text::line(&me.words().key_was_revoked(), COMMENT_LIMIT).ok();
    let dismissal = Said::new(Button::Dismiss, Comment::Typed(reason));
    for question in web.store.waiting(me.person().account).await? {
        if question.connection == id
            && let Some(mut answering) = web.services().open(question, &me).await?
        {
            answering.answer(dismissal.clone()).await?;
        }
    }
    Ok(Redirect::to("/settings?done=revoked"))
}
