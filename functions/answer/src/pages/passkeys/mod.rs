//! The page of a person's passkeys.

mod changes;
mod moving;

use askama::Template;
use askback_core::origin::Origin;
use askback_core::people::{Passkey, Passkeys};
use askback_views::script_may_run;
use axum::Router;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use serde::Deserialize;

use crate::http::{Fields, PageError, Problem, Prompt, RelyingParty, SignedIn, WithWeb};
use crate::{Routes, Web};

const PATH: &str = "/settings/passkeys";

pub(crate) fn router() -> Routes {
    Router::new()
        .route(PATH, get(show).post(changes::add))
        .route("/settings/passkeys/decisions", post(changes::set_decisions))
        .route("/settings/passkeys/move", post(moving::offer_a_link))
        .route("/settings/passkeys/{id}", post(changes::rename))
        .route("/settings/passkeys/{id}/remove", post(changes::remove))
}

#[derive(Default)]
struct Shown {
    problem: Option<Problem>,
    notice: Option<String>,
    /// A name that was not saved, after its field's id.
    typed: Option<(String, String)>,
    /// It signs them in at the stack's new address.
    link: Option<String>,
}

#[derive(Template)]
#[template(path = "passkeys/page.html")]
struct PasskeysPage<'a> {
    me: &'a SignedIn,
    party: &'a RelyingParty,
    passkeys: Passkeys,
    may_change: bool,
    prompt: Option<Prompt>,
    moved_to: Option<Origin>,
    shown: Shown,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arrival {
    saved: String,
}

async fn show(
    web: WithWeb,
    me: SignedIn,
    party: RelyingParty,
    Fields(arrival): Fields<Arrival>,
) -> Result<Response, PageError> {
    let notice = (!arrival.saved.is_empty()).then(|| me.words().saved());
    page(&web, &me, &party, Shown { notice, ..Shown::default() }).await
}

async fn page(
    web: &Web,
    me: &SignedIn,
    party: &RelyingParty,
    mut shown: Shown,
) -> Result<Response, PageError> {
    let passkeys = web.store.passkeys(me.person()).await?;
    let may_change = me.may_change_factors(&web.store).await?;
    let has_room = passkeys.all.len() < Passkeys::MOST;
    let may_add = may_change && has_room && me.must_be_a_member().is_ok();
    let prompt = party.ask_to_create(me.person(), &passkeys).filter(|_| may_add);
    if let Some(problem) = shown.problem.as_mut().filter(|it| it.is_at("name") && prompt.is_none())
    {
        problem.field = None;
    }
    let moved_to = moving::new_address(web, party).await?.filter(|it| !passkeys.any_at(it));
    let (policy, has_problem) =
        (prompt.as_ref().map(|_| script_may_run()), shown.problem.is_some());
    let main = PasskeysPage { me, party, passkeys, may_change, prompt, moved_to, shown };
    Ok((policy, me.page(me.words().passkeys(), main).refusing(has_problem)).into_response())
}

impl PasskeysPage<'_> {
    fn name_in<'a>(&'a self, field: &str, stored: &'a str) -> &'a str {
        self.shown.typed.as_ref().filter(|(own, _)| own == field).map_or(stored, |(_, typed)| typed)
    }
}
