//! The second step: the code, in the browser that asked for it.

use askama::Template;
use askback_core::access::Proof;
use askback_core::access::sign_in::{Challenge, Claim, Code};
use askback_core::people::{EmailAddress, Settings};
use askback_views::{Page, Wording, browser_language};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use super::{email, enter};
use crate::Web;
use crate::http::{Cookie, Cookies, Fields, Next, PageError, Problem, WithWeb};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    code: String,
    next: Next,
}

#[derive(Template)]
#[template(path = "sign_in/code.html")]
struct CodePage {
    words: Wording,
    email: EmailAddress,
    next: Next,
    problem: Option<Problem>,
}

pub(super) async fn show(
    web: WithWeb,
    headers: HeaderMap,
    cookies: Cookies,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let challenge = match cookies.get(Cookie::Challenge) {
        Some(browser) => web.store.challenge(&browser).await?,
        None => None,
    };
    Ok(page(&web, Wording(browser_language(&headers)), challenge, form.next, None).await)
}

pub(super) async fn submit(
    web: WithWeb,
    headers: HeaderMap,
    cookies: Cookies,
    Fields(Form { code, next }): Fields<Form>,
) -> Result<Response, PageError> {
    let (store, words) = (&web.store, Wording(browser_language(&headers)));
    let Some(browser) = cookies.get(Cookie::Challenge) else {
        return Ok(page(&web, words, None, next, None).await);
    };
    // A slip of the finger costs no try.
    let Ok(code) = code.parse::<Code>() else {
        return Ok(page(
            &web,
            words,
            store.challenge(&browser).await?,
            next,
            Some(Problem::at("code", words.not_a_code())),
        )
        .await);
    };
    let Some(challenge) = store.try_challenge(&browser).await? else {
        return Ok(page(&web, words, None, next, None).await);
    };
    let Claim::SignIn { email, by_mail } = &challenge.claim else {
        return Ok(page(&web, words, None, next, None).await);
    };
    if !challenge.is_met_by(&web.secret, &code) || !web.members.admit(email) {
        let problem = Problem::at("code", words.wrong_code(challenge.tries_left()));
        return Ok(page(&web, words, Some(challenge), next, Some(problem)).await);
    }
    let person = store.enrol(email, Settings { language: words.0, ..Settings::default() }).await?;
    let is_stale = (*by_mail && person.is_protected()) || !challenge.still_stands_for(&person);
    let Some(who) = web.members.trust(person, Proof::SignIn).filter(|_| !is_stale) else {
        return Ok(page(&web, words, None, next, None).await);
    };
    Ok(match store.trusting(&who).pass_challenge(&challenge, who.person()).await? {
        Some(token) => enter(&cookies, &token, &next),
        None => page(&web, words, None, next, None).await,
    })
}

/// With no challenge left to meet, it is the first step again.
async fn page(
    web: &Web,
    words: Wording,
    challenge: Option<Challenge>,
    next: Next,
    problem: Option<Problem>,
) -> Response {
    let start_again = async |email, next| {
        let problem = Some(words.code_is_dead().into());
        let form = email::Form { email, next };
        email::page(web, words, &form, StatusCode::UNPROCESSABLE_ENTITY, problem).await
    };
    let email = match challenge.map(|challenge| (challenge.tries_left(), challenge.claim)) {
        Some((1.., Claim::SignIn { email, .. })) => email,
        Some((0, Claim::SignIn { email, .. })) => {
            return start_again(email.to_string(), next).await;
        }
        _ => return start_again(String::new(), next).await,
    };
    let has_problem = problem.is_some();
    let main = CodePage { words, email, next, problem };
    Page::new(words, words.enter_the_code(), main).refusing(has_problem).into_response()
}
