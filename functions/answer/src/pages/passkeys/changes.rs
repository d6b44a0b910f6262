//! Adding, renaming and removing passkeys, and asking for one for each decision.

use std::sync::Arc;

use askback_core::id::PasskeyId;
use askback_core::people::{Passkey, Passkeys, Person, Settings};
use askback_core::text::Text;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::{PATH, Shown, page};
use crate::Web;
use crate::http::{
    Cookie, Cookies, Fields, Id, PageError, Problem, RelyingParty, Signed, SignedIn, WithWeb,
};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    name: String,
    wanted: String,
    #[serde(flatten)]
    signed: Signed,
}

/// A signed-in person who may change their factors now.
pub(super) struct Holder {
    web: WithWeb,
    me: SignedIn,
    party: RelyingParty,
    cookies: Cookies,
    passkeys: Passkeys,
}

pub(super) async fn add(
    mut holder: Holder,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    holder.me.must_be_a_member().map_err(|_| PageError::GuestsGetMail)?;
    let (words, party) = (holder.me.words(), &holder.party);
    let typed = Some(("name".into(), form.name.clone()));
    if holder.passkeys.all.len() >= Passkeys::MOST {
        return holder.refuse(words.too_many_passkeys(Passkeys::MOST).into(), typed).await;
    }
    let Ok(name) = Text::line(&form.name, Passkey::NAME_LIMIT) else {
        return holder
            .refuse(Problem::at("name", words.bad_name(Passkey::NAME_LIMIT)), typed)
            .await;
    };
    let Some(credential) = party.created(holder.me.person(), &form.signed) else {
        return holder.refuse(form.signed.why_refused(words).into(), typed).await;
    };
    let (change, origin, added_at) =
        (words.passkey_was_added(&name), party.origin.clone(), holder.web.store.now());
    let id = PasskeyId::random();
    holder.passkeys.all.push(Passkey { id, name, origin, credential, added_at, used_at: None });
    holder.save(change).await
}

pub(super) async fn rename(
    mut holder: Holder,
    Id(id): Id<PasskeyId>,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let passkey = holder.passkeys.all.iter_mut().find(|it| it.id == id).ok_or(PageError::Gone)?;
    let Ok(name) = Text::line(&form.name, Passkey::NAME_LIMIT) else {
        let problem = Problem::at(id.to_string(), holder.me.words().bad_name(Passkey::NAME_LIMIT));
        return holder.refuse(problem, Some((id.into(), form.name))).await;
    };
    passkey.name = name;
    holder.web.store.rename_passkeys(&holder.passkeys).await?;
    Ok(saved())
}

pub(super) async fn remove(
    mut holder: Holder,
    Id(id): Id<PasskeyId>,
) -> Result<Response, PageError> {
    let Some(removed) = holder.passkeys.all.extract_if(.., |it| it.id == id).next() else {
        return Ok(saved());
    };
    let (person, words) = (holder.me.person(), holder.me.words());
    let is_the_last = holder.passkeys.all.is_empty()
        || (removed.works_at(&holder.party.origin)
            && !holder.passkeys.any_at(&holder.party.origin));
    if is_the_last && person.settings.passkey_for_decisions {
        return holder.refuse(words.passkey_holds_decisions().into(), None).await;
    }
    if is_the_last && person.is_protected() && !holder.web.reaches_a_phone(person) {
        return holder.refuse(words.passkey_holds_protection().into(), None).await;
    }
    holder.save(words.passkey_was_removed(&removed.name)).await
}

pub(super) async fn set_decisions(
    holder: Holder,
    Fields(form): Fields<Form>,
) -> Result<Response, PageError> {
    let (person, words) = (holder.me.person(), holder.me.words());
    let (is_wanted, change) = match form.wanted.as_str() {
        "on" if !holder.passkeys.any_at(&holder.party.origin) => {
            return holder.refuse(words.no_passkey_yet().into(), None).await;
        }
        "on" => (true, words.decisions_need_a_passkey()),
        "off" => (false, words.decisions_need_no_passkey()),
        _ => return Ok(Redirect::to(PATH).into_response()),
    };
    if is_wanted != person.settings.passkey_for_decisions {
        let settings = Settings { passkey_for_decisions: is_wanted, ..person.settings.clone() };
        let store = holder.web.services().announcing(person, person, change);
        store.save_settings(person.id, &settings).await?;
    }
    Ok(saved())
}

fn saved() -> Response {
    Redirect::to(&format!("{PATH}?saved=yes")).into_response()
}

impl Holder {
    async fn save(&self, change: String) -> Result<Response, PageError> {
        let person = self.me.person();
        let after = Person { has_passkey: !self.passkeys.all.is_empty(), ..person.clone() };
        let store = self.web.services().announcing(person, &after, change);
        let token = store.change_passkeys(person, &self.passkeys).await?.ok_or(PageError::Fault)?;
        Ok((self.cookies.set(Cookie::SignIn, &token), saved()).into_response())
    }

    async fn refuse(
        &self,
        problem: Problem,
        typed: Option<(String, String)>,
    ) -> Result<Response, PageError> {
        let shown = Shown { problem: Some(problem), typed, ..Shown::default() };
        page(&self.web, &self.me, &self.party, shown).await
    }
}

impl FromRequestParts<Arc<Web>> for Holder {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, Response> {
        let me = SignedIn::from_request_parts(parts, web).await?;
        let holder = async {
            let party = RelyingParty::from_request_parts(parts, web).await?;
            let Ok(web) = WithWeb::from_request_parts(parts, web).await;
            me.must_be_confirmed(&web.store).await?;
            let passkeys = web.store.passkeys(me.person()).await?;
            Ok::<_, PageError>(Self {
                web,
                me,
                party,
                cookies: Cookies::of(&parts.headers),
                passkeys,
            })
        };
        holder.await.map_err(IntoResponse::into_response)
    }
}
