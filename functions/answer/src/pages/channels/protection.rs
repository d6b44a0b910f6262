//! Turning mailbox protection on and off.

use askback_core::people::{Channel, Person, Protection, Standing};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{PATH, refuse, saved};
use crate::Web;
use crate::http::{Cookie, Cookies, Fields, PageError, SignedIn, WithWeb};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    protection: String,
    /// The count of changes to the phones that the page showed.
    seen: u32,
}

pub(super) async fn set(
    web: WithWeb,
    me: SignedIn,
    cookies: Cookies,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let (person, words) = (me.person(), me.words());
    match form.protection.as_str() {
        // A member who has become a guest may need this to get mail with links again.
        "off" if me.standing() != Standing::Member => {
            turn_off(&web, &me).await?;
            Ok(Redirect::to("/settings?done=saved").into_response())
        }
        _ if me.standing() != Standing::Member => Err(PageError::GuestsGetMail),
        "on" if !web.finds_a_factor(&me, person).await? => {
            refuse(&web, &me, words.protection_needs_phone()).await
        }
        "on" => {
            me.must_be_confirmed(&web.store).await?;
            let after =
                Person { protection: Protection::On, ..person.clone() }.with_apps(&person.apps);
            let store = web.services().announcing(person, &after, words.protection_was_turned_on());
            match store.protect(person, form.seen).await? {
                Some(token) => Ok((cookies.set(Cookie::SignIn, &token), saved()).into_response()),
                None => refuse(&web, &me, words.phones_changed()).await,
            }
        }
        "off" => {
            turn_off(&web, &me).await?;
            Ok(saved())
        }
        // From the offer in the inbox, which may be stale, and must not undo a later yes.
        "declined" if !person.is_protected() => {
            web.store.leave_unprotected(person).await?;
            Ok(Redirect::to("/inbox").into_response())
        }
        _ => Ok(Redirect::to(PATH).into_response()),
    }
}

async fn turn_off(web: &Web, me: &SignedIn) -> Result<(), PageError> {
    let (person, mut store) = (me.person(), web.store.clone());
    if person.is_protected() {
        me.must_be_confirmed(&store).await?;
        store = web.services().announcing(person, person, me.words().protection_was_turned_off());
    }
    Ok(store.leave_unprotected(person).await?)
}

impl Web {
    /// From the first sign-in until the person decides, wherever it could be turned on.
    pub(crate) fn offers_protection(&self, me: &SignedIn) -> bool {
        let has_a_phone_channel = self.offers(&Channel::Telegram) || self.offers(&Channel::Sms);
        has_a_phone_channel
            && me.standing() == Standing::Member
            && me.person().protection == Protection::Undecided
    }
}
