//! Verifying a phone, by a code that is texted to it.

use askback_channels::sms::parse_number;
use askback_core::access::sign_in::{Challenge, Claim, Code};
use askback_core::people::{InvalidNumber, Person, Phone};
use askback_store::Allowance;
use axum::response::{IntoResponse, Redirect, Response};
use futures_util::future::join_all;
use serde::Deserialize;

use super::{Forms, Member, PATH, page, refuse, saved};
use crate::http::{Fields, PageError, Problem, WithWeb};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    phone: String,
    code: String,
}

pub(super) async fn send_code(
    web: WithWeb,
    Member(me): Member,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let (store, words, now) = (&web.store, me.words(), web.store.now());
    let again = |problem| {
        page(
            &web,
            &me,
            Forms {
                number: form.phone.clone(),
                problem: Some(Problem::at("phone", problem)),
                ..Forms::default()
            },
        )
    };
    let Some(texter) = &web.channels.texter else {
        return refuse(&web, &me, words.not_on_this_server()).await;
    };
    let number = match parse_number(&form.phone) {
        Ok(number) => number,
        Err(InvalidNumber::NoCountry) => return again(words.needs_country()).await,
        Err(InvalidNumber::NotANumber) => return again(words.not_a_number()).await,
    };
    me.must_be_confirmed(store).await?;
    let allowances = [
        Allowance::phone_checks(me.person(), now),
        Allowance::daily_sms(me.person(), web.limits, now),
    ];
    for allowance in &allowances {
        if !store.spend(allowance).await? {
            return again(words.too_many_texts()).await;
        }
    }
    // Written first, so that a browser that has been signed out gets no text sent.
    let code = Code::generate();
    let claim = Claim::Phone { number: number.clone() };
    let challenge = Challenge::new(&web.secret, &me.token, claim, &code);
    if let Err(error) = store.add_challenge(&challenge).await {
        join_all(allowances.iter().map(|allowance| store.refund(allowance))).await;
        return Err(error.into());
    }
    if let Err(error) = texter.send(&number, &words.sms_check(code.expose())).await {
        store.drop_challenge(&challenge).await?;
        return again(words.channel_fault(words.reason(&error.to_string()))).await;
    }
    Ok(Redirect::to(PATH).into_response())
}

pub(super) async fn verify(
    web: WithWeb,
    Member(me): Member,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let (store, words) = (&web.store, me.words());
    let at_the_code = |text| refuse(&web, &me, Problem::at("code", text));
    let Ok(code) = form.code.parse() else { return at_the_code(words.not_a_code()).await };
    let Some(ref challenge @ Challenge { claim: Claim::Phone { ref number }, .. }) =
        store.try_challenge(&me.token).await?
    else {
        return refuse(&web, &me, words.code_is_dead()).await;
    };
    if !challenge.is_met_by(&web.secret, &code) {
        return at_the_code(words.wrong_code(challenge.tries_left())).await;
    }
    let (person, change) = (me.person(), words.phone_was_added(number));
    let phone = Some(Phone::verified(number.clone(), person.phone.as_ref(), store.now()));
    let after = Person { phone, ..person.clone() };
    let announcing = web.services().announcing(person, &after, change);
    let is_free = announcing.set_phone(person, after.phone.clone()).await?;
    if is_free {
        web.services().tell_the_removed(person, &after).await;
    }
    store.drop_challenge(challenge).await?;
    if is_free { Ok(saved()) } else { refuse(&web, &me, words.phone_taken()).await }
}

pub(super) async fn remove(web: WithWeb, Member(me): Member) -> Result<Response, PageError> {
    let (person, after) = (me.person(), Person { phone: None, ..me.person().clone() });
    me.must_be_confirmed(&web.store).await?;
    if person.is_protected() && !web.finds_a_factor(&me, &after).await? {
        return refuse(&web, &me, me.words().protection_holds_phone()).await;
    }
    if person.phone.is_some() {
        let store = web.services().announcing(person, &after, me.words().phone_was_removed());
        store.set_phone(person, None).await?;
        web.services().tell_the_removed(person, &after).await;
    }
    Ok(saved())
}
