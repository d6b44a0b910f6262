//! Signing in with a passkey, and confirming a sign-in, which is to sign in again with a factor.

use askama::Template;
use askback_core::access::{Proof, Token};
use askback_core::origin::Origin;
use askback_core::people::EmailAddress;
use askback_views::{Page, Wording, browser_language, script_may_run};
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::enter;
use crate::Web;
use crate::http::{
    Cookies, Fields, Next, PageError, Prompt, RelyingParty, Signed, SignedIn, WithWeb,
};

const PURPOSE: &str = "sign in";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    next: Next,
    #[serde(flatten)]
    signed: Signed,
}

#[derive(Template)]
#[template(path = "sign_in/passkey.html")]
struct PasskeyPage<'a> {
    party: &'a RelyingParty,
    words: Wording,
    next: Next,
    is_confirming: bool,
    prompt: Option<Prompt>,
    /// Whose phone a code can go to.
    with_a_phone: Option<EmailAddress>,
    elsewhere: Vec<Origin>,
    problem: Option<String>,
}

pub(super) async fn show(
    web: WithWeb,
    party: RelyingParty,
    headers: HeaderMap,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    for_anyone(&web, &party, Wording(browser_language(&headers)), form.next, None).await
}

pub(super) async fn show_confirmation(
    web: WithWeb,
    me: SignedIn,
    party: RelyingParty,
    Fields(Form { next, .. }): Fields<Form>,
) -> Result<Response, PageError> {
    let (person, words) = (me.person(), me.words());
    let passkeys = web.store.passkeys(person).await?;
    let is_here = passkeys.any_at(&party.origin);
    let elsewhere = passkeys.origins_besides(&party.origin).into_iter().filter(|_| !is_here);
    Ok(respond(PasskeyPage {
        party: &party,
        words,
        next,
        is_confirming: true,
        prompt: party.ask_to_sign(PURPOSE, Some(&passkeys)).filter(|_| is_here),
        with_a_phone: (person.is_protected() && web.reaches_a_phone(person))
            .then(|| person.email.clone()),
        elsewhere: elsewhere.cloned().collect(),
        problem: None,
    }))
}

pub(super) async fn submit(
    web: WithWeb,
    party: RelyingParty,
    headers: HeaderMap,
    cookies: Cookies,
    Fields(Form { next, signed }): Fields<Form>,
) -> Result<Response, PageError> {
    let words = Wording(browser_language(&headers));
    match sign_in(&web, &party, &signed).await? {
        Some(token) => Ok(enter(&cookies, &token, &next)),
        None => for_anyone(&web, &party, words, next, Some(signed.why_refused(words))).await,
    }
}

async fn sign_in(
    web: &Web,
    party: &RelyingParty,
    signed: &Signed,
) -> askback_store::Result<Option<Token>> {
    let Some(claimant) = signed.claimant() else { return Ok(None) };
    let Some(person) = web.store.person(claimant).await? else { return Ok(None) };
    let mut passkeys = web.store.passkeys(&person).await?;
    let Some(ceremony) = party.verify(PURPOSE, signed, &mut passkeys) else { return Ok(None) };
    let Some(who) = web.members.trust(person, Proof::SignIn) else { return Ok(None) };
    web.store.trusting(&who).sign_in_with_passkey(who.person(), &passkeys, ceremony).await
}

async fn for_anyone(
    web: &Web,
    party: &RelyingParty,
    words: Wording,
    next: Next,
    problem: Option<String>,
) -> Result<Response, PageError> {
    let mut elsewhere = web.store.passkey_origins().await?;
    elsewhere.retain(|origin| {
        origin.host_name() != party.origin.host_name() && party.is_surely_ours(origin)
    });
    let prompt = party.ask_to_sign(PURPOSE, None);
    Ok(respond(PasskeyPage {
        party,
        words,
        next,
        is_confirming: false,
        prompt,
        with_a_phone: None,
        elsewhere,
        problem,
    }))
}

fn respond(main: PasskeyPage<'_>) -> Response {
    let (policy, has_problem) =
        (main.prompt.as_ref().map(|_| script_may_run()), main.problem.is_some());
    (policy, Page::new(main.words, main.heading(), main).refusing(has_problem)).into_response()
}

impl PasskeyPage<'_> {
    fn heading(&self) -> String {
        match self.is_confirming {
            true => self.words.confirm_it_is_you(),
            false => self.words.sign_in_with_a_passkey(),
        }
    }
}
