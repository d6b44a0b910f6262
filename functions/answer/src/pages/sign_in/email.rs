//! The first step: an address, and a code sent to it.

use std::time::Duration;

use askama::Template;
use askback_channels::email::code_mail;
use askback_core::access::sign_in::{Challenge, Claim, Code};
use askback_core::access::{Purpose, Token};
use askback_core::delivery::SendError;
use askback_core::people::{EmailAddress, Person, Standing};
use askback_store::Allowance;
use askback_views::{Page, Wording, browser_language};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;

use crate::Web;
use crate::http::{Cookie, Cookies, Fields, Next, PageError, Problem, WithWeb};

/// About as long as sending takes, so that speed does not tell who is a member.
const SHORTEST_REPLY: Duration = Duration::from_millis(500);

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    pub(super) email: String,
    pub(super) next: Next,
}

#[derive(Template)]
#[template(path = "sign_in/email.html")]
struct EmailPage<'a> {
    words: Wording,
    form: &'a Form,
    problem: Option<Problem>,
    offers_passkeys: bool,
}

enum NotSent {
    TooManyFromHere,
    TooManyToday,
    Refused(SendError),
    /// Protection sends the code to a phone, and waiting will not help.
    PhoneRefused(SendError),
    OptedOut,
    OnlyAPasskey,
}

pub(super) async fn show(web: WithWeb, headers: HeaderMap, Fields(form): Fields<Form>) -> Response {
    page(&web, Wording(browser_language(&headers)), &form, StatusCode::OK, None).await
}

pub(super) async fn submit(
    web: WithWeb,
    headers: HeaderMap,
    cookies: Cookies,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let words = Wording(browser_language(&headers));
    let Ok(email) = form.email.parse() else {
        return Ok(page(
            &web,
            words,
            &form,
            StatusCode::UNPROCESSABLE_ENTITY,
            Some(Problem::at("email", words.not_an_address())),
        )
        .await);
    };
    let source = askback_lambda::source(&headers);
    let (sent, ()) =
        tokio::join!(send_code(&web, &source, email, words), tokio::time::sleep(SHORTEST_REPLY));
    let (status, problem) = match sent? {
        Ok(browser) => {
            let cookie = cookies.set(Cookie::Challenge, &browser);
            return Ok((cookie, form.next.by_way_of("/sign-in/code")).into_response());
        }
        Err(NotSent::TooManyFromHere) => {
            (StatusCode::TOO_MANY_REQUESTS, words.too_many_codes_from_here())
        }
        Err(NotSent::TooManyToday) => (StatusCode::TOO_MANY_REQUESTS, words.too_many_codes_today()),
        Err(NotSent::OptedOut) => (StatusCode::SERVICE_UNAVAILABLE, words.code_needs_sms()),
        Err(NotSent::OnlyAPasskey) => (StatusCode::FORBIDDEN, words.code_needs_a_passkey()),
        Err(NotSent::PhoneRefused(error)) => {
            (StatusCode::SERVICE_UNAVAILABLE, words.code_refused(words.reason(&error.to_string())))
        }
        Err(NotSent::Refused(error)) => {
            tracing::error!(event = "code_not_sent", %error);
            let is_unverified = error.to_string().contains("not verified");
            let problem =
                if is_unverified { words.sender_not_verified() } else { words.code_not_sent() };
            (StatusCode::SERVICE_UNAVAILABLE, problem)
        }
    };
    Ok(page(&web, words, &form, status, Some(problem.into())).await)
}

/// An address that is not allowed takes every step but the mail, and so looks like any other.
async fn send_code(
    web: &Web,
    source: &str,
    email: EmailAddress,
    browser_words: Wording,
) -> askback_store::Result<Result<Token, NotSent>> {
    let (store, now) = (&web.store, web.store.now());
    if !store.spend(&Allowance::codes_from(source, now)).await? {
        return Ok(Err(NotSent::TooManyFromHere));
    }
    let (standing, person) = (web.members.standing(&email), store.person_by_email(&email).await?);
    let is_newcomer = person.is_none() && matches!(standing, Some(Standing::Guest { .. }));
    let daily = Allowance::codes_to(&email, now);
    if !store.spend(&daily).await?
        || (is_newcomer && !store.spend(&Allowance::codes_to_newcomers(now)).await?)
    {
        return Ok(Err(NotSent::TooManyToday));
    }

    let (browser, code) = (Token::generate(Purpose::Challenge), Code::generate());
    let protected = person.as_ref().filter(|person| person.is_protected());
    let claim = Claim::SignIn { email: email.clone(), by_mail: protected.is_none() };
    let challenge = Challenge::new(&web.secret, &browser, claim, &code);
    store.add_challenge(&challenge.sent_to_the_phone_of(protected)).await?;
    let words = person.as_ref().map_or(browser_words, |person| Wording(person.settings.language));
    let sent = match protected {
        _ if standing.is_none() => Ok(()),
        Some(person) => send_to_phone(web, person, words.phone_sign_in_code(code.expose())).await,
        None => web.channels.mailer.send(&email, code_mail(words, &code)).await,
    };
    if let Err(error) = sent {
        // An owner who is still setting up SES must not use up the day's codes.
        store.refund(&daily).await;
        return Ok(Err(match protected {
            Some(person) if person.has_opted_out() => NotSent::OptedOut,
            Some(person) if person.has_passkey && !web.reaches_a_phone(person) => {
                NotSent::OnlyAPasskey
            }
            Some(_) if !error.may_pass() => NotSent::PhoneRefused(error),
            _ => NotSent::Refused(error),
        }));
    }
    Ok(Ok(browser))
}

/// Never by mail, whatever fails. An agent can use up `DailySms`, so it does not count here.
async fn send_to_phone(web: &Web, person: &Person, text: String) -> Result<(), SendError> {
    let mut result = Err(SendError::Lasting("no phone can be reached".into()));
    if let Some((bot, telegram)) = web.channels.bot.as_ref().zip(person.telegram.as_ref()) {
        result = bot.say(telegram.user, text.clone()).await.map_err(SendError::from);
    }
    match web.channels.texter.as_ref().zip(person.number()) {
        Some((texter, number)) if result.is_err() => texter.send(number, &text).await,
        _ => result,
    }
}

pub(super) async fn page(
    web: &Web,
    words: Wording,
    form: &Form,
    status: StatusCode,
    problem: Option<Problem>,
) -> Response {
    // Only once someone has one, and a fault here must not keep the page from anyone.
    let origins = web.store.passkey_origins().await;
    let offers_passkeys = origins
        .inspect_err(|error| tracing::warn!(event = "passkeys_not_offered", %error))
        .is_ok_and(|it| !it.is_empty());
    Page::new(words, words.sign_in(), EmailPage { words, form, problem, offers_passkeys })
        .with_status(status)
        .into_response()
}
