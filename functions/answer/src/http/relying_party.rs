//! Asking a browser for a passkey, and checking its response.
//!
//! A ceremony's challenge travels in its page, so looking at one writes nothing. The stack signs the
//! challenge together with its purpose, so a response serves that purpose alone.

use std::sync::Arc;

use askback_core::access::sign_in::CEREMONY_LIFETIME;
use askback_core::access::{Digest, StackSecret};
use askback_core::id::PersonId;
use askback_core::origin::Origin;
use askback_core::people::{Passkey, Passkeys, Person};
use askback_views::Wording;
use axum::extract::FromRequestParts;
use axum::http::header::CONTENT_TYPE;
use axum::http::request::Parts;
use axum::response::IntoResponse;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use webauthn_rs::prelude::{
    DiscoverableKey, Passkey as Credential, PublicKeyCredential, Uuid, Webauthn, WebauthnBuilder,
};

use super::error::PageError;
use crate::Web;

/// This server, under the host name that a request came to.
pub(crate) struct RelyingParty {
    pub(crate) origin: Origin,
    function_origin: Option<Origin>,
    secret: StackSecret,
    now: Timestamp,
}

/// What a page needs for its button.
pub(crate) struct Prompt {
    /// For the browser's API.
    pub(crate) options: Value,
    pub(crate) ceremony: String,
}

/// What its form sends back.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Signed {
    pub(crate) ceremony: String,
    /// Blank from a browser that ran no script.
    pub(crate) credential: String,
}

#[derive(Serialize, Deserialize)]
struct Ceremony {
    state: String,
    until: Timestamp,
    seal: Digest,
}

pub(crate) async fn passkey_script() -> impl IntoResponse {
    ([(CONTENT_TYPE, "text/javascript; charset=utf-8")], include_str!("passkey.js"))
}

impl RelyingParty {
    pub(crate) fn has_a_name(&self) -> bool {
        self.origin.host_name().is_some()
    }

    /// Any other may have been given up, and be a stranger's by now.
    pub(crate) fn is_surely_ours(&self, origin: &Origin) -> bool {
        origin.is_loopback() || self.function_origin.as_ref() == Some(origin)
    }

    /// `None` at an IP address.
    pub(crate) fn ask_to_create(&self, person: &Person, known: &Passkeys) -> Option<Prompt> {
        let (user, name) = (Uuid::from_bytes(*person.id.as_bytes()), person.email.to_string());
        let ids = self.credentials(known).map(|it| it.cred_id().clone()).collect();
        let (asked, state) =
            self.webauthn()?.start_passkey_registration(user, &name, &name, Some(ids)).ok()?;
        let mut options = json!(asked.public_key);
        // Or it could not sign in before an address has been typed.
        options["authenticatorSelection"]["residentKey"] = "required".into();
        options["authenticatorSelection"]["requireResidentKey"] = true.into();
        Some(self.prompt(options, &state, &enrolling(person)))
    }

    /// The new credential, as it is stored.
    pub(crate) fn created(&self, person: &Person, signed: &Signed) -> Option<String> {
        let (state, _) = self.open(signed, &enrolling(person))?;
        let response = serde_json::from_str(&signed.credential).ok()?;
        Some(
            json!(self.webauthn()?.finish_passkey_registration(&response, &state).ok()?)
                .to_string(),
        )
    }

    /// Without `theirs`, the browser offers any passkey that it has for this host.
    pub(crate) fn ask_to_sign(&self, purpose: &str, theirs: Option<&Passkeys>) -> Option<Prompt> {
        let (asked, state) = self.webauthn()?.start_discoverable_authentication().ok()?;
        let mut options = json!(asked.public_key);
        if let Some(passkeys) = theirs {
            let named = |it: Credential| json!({"type": "public-key", "id": BASE64_URL_SAFE_NO_PAD.encode(it.cred_id())});
            options["allowCredentials"] = self.credentials(passkeys).map(named).collect();
        }
        Some(self.prompt(options, &state, purpose))
    }

    /// Notes the use on the passkey that signed, and names the ceremony, which must then be spent.
    pub(crate) fn verify(
        &self,
        purpose: &str,
        signed: &Signed,
        passkeys: &mut Passkeys,
    ) -> Option<Digest> {
        let (state, ceremony) = self.open(signed, purpose)?;
        let response = signed.assertion()?;
        let (passkey, mut credential) = passkeys.all.iter_mut().find_map(|passkey| {
            let credential = self.credential(passkey)?;
            (*credential.cred_id() == response.raw_id).then_some((passkey, credential))
        })?;
        let key = DiscoverableKey::from(&credential);
        let used = self.webauthn()?.finish_discoverable_authentication_v2(&response, state, &key);
        credential.update_credential(&used.ok()?);
        (passkey.credential, passkey.used_at) = (json!(credential).to_string(), Some(self.now));
        Some(ceremony)
    }

    fn webauthn(&self) -> Option<Webauthn> {
        let (id, origin) = (self.origin.host_name()?, self.origin.to_string().parse().ok()?);
        WebauthnBuilder::new(&id, &origin).ok()?.rp_name("askback").build().ok()
    }

    fn credential(&self, passkey: &Passkey) -> Option<Credential> {
        serde_json::from_str(&passkey.credential).ok().filter(|_| passkey.works_at(&self.origin))
    }

    fn credentials(&self, passkeys: &Passkeys) -> impl Iterator<Item = Credential> {
        passkeys.all.iter().filter_map(|passkey| self.credential(passkey))
    }

    fn prompt(&self, options: Value, state: &impl Serialize, purpose: &str) -> Prompt {
        let (state, until) = (json!(state).to_string(), self.now + CEREMONY_LIFETIME);
        let ceremony = Ceremony { seal: self.seal(&state, until, purpose), state, until };
        Prompt { options, ceremony: json!(ceremony).to_string() }
    }

    fn open<State: DeserializeOwned>(
        &self,
        signed: &Signed,
        purpose: &str,
    ) -> Option<(State, Digest)> {
        let Ceremony { state, until, seal } = serde_json::from_str(&signed.ceremony).ok()?;
        // Compared as digests, so that the time taken says nothing about the seal.
        let name = Digest::of(self.seal(&state, until, purpose).to_string());
        (self.now < until && Digest::of(seal.to_string()) == name).then_some(())?;
        Some((serde_json::from_str(&state).ok()?, name))
    }

    fn seal(&self, state: &str, until: Timestamp, purpose: &str) -> Digest {
        self.secret.seal(&format!("ceremony {}", json!([self.origin, purpose, until, state])))
    }
}

/// Adding one counts as a change, so no response can be used twice.
fn enrolling(person: &Person) -> String {
    format!("enrol {} {}", person.id, person.contact_changes)
}

impl Signed {
    /// Whose passkey it says it is. Nothing has been verified yet.
    pub(crate) fn claimant(&self) -> Option<PersonId> {
        Some(PersonId::from_bytes(self.assertion()?.response.user_handle?.try_into().ok()?))
    }

    pub(crate) fn why_refused(&self, words: Wording) -> String {
        if self.credential.is_empty() {
            words.passkey_unsupported()
        } else {
            words.passkey_refused()
        }
    }

    fn assertion(&self) -> Option<PublicKeyCredential> {
        serde_json::from_str(&self.credential).ok()
    }
}

impl FromRequestParts<Arc<Web>> for RelyingParty {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, web: &Arc<Web>) -> Result<Self, PageError> {
        let origin = askback_lambda::own_origin(&parts.headers).ok_or(PageError::BadLink)?;
        let function_origin = askback_lambda::function_origin(&parts.headers);
        Ok(Self { origin, function_origin, secret: web.secret.clone(), now: web.store.now() })
    }
}
