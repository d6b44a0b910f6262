//! One passkey, and what a browser's script does with it. Like a synced one, it counts no uses.

use aws_lc_rs::digest::{SHA256, digest};
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::signature::{ECDSA_P256_SHA256_ASN1_SIGNING, EcdsaKeyPair, KeyPair};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::{App, Browser, Page};

const PRESENT: u8 = 0x01;
const VERIFIED: u8 = 0x04;
const WITH_A_KEY: u8 = 0x40;

pub(crate) struct Authenticator {
    id: [u8; 16],
    key: EcdsaKeyPair,
    pub(crate) user: Value,
    pub(crate) verifies_its_user: bool,
}

fn encode(bytes: impl AsRef<[u8]>) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

fn options(page: &Page) -> Value {
    let options = page.attributes("[data-options]", "data-options").pop();
    serde_json::from_str(&options.unwrap_or_else(|| panic!("no prompt in {}", page.text())))
        .unwrap()
}

fn client_data(page: &Page, kind: &str) -> String {
    let origin = page.url.origin().ascii_serialization();
    json!({"type": kind, "challenge": options(page)["challenge"], "origin": origin}).to_string()
}

impl Authenticator {
    /// For the person whose page of passkeys this is.
    pub(crate) fn new(page: &Page) -> Self {
        Self {
            id: fastrand::u128(..).to_be_bytes(),
            key: EcdsaKeyPair::generate(&ECDSA_P256_SHA256_ASN1_SIGNING).unwrap(),
            user: options(page)["user"]["id"].take(),
            verifies_its_user: true,
        }
    }

    pub(crate) fn registration(&self, page: &Page) -> String {
        let (x, y) = self.key.public_key().as_ref()[1..].split_at(32);
        // In CBOR: a key on P-256, and then an attestation of the format "none".
        let key = [b"\xa5\x01\x02\x03\x26\x20\x01\x21\x58\x20", x, b"\x22\x58\x20", y].concat();
        let data = [&self.data(page, WITH_A_KEY)[..], &[0; 16], &[0, 16], &self.id, &key].concat();
        let head = b"\xa3\x63fmt\x64none\x67attStmt\xa0\x68authData\x58";
        self.credential(json!({
            "attestationObject": encode([head, &[data.len() as u8][..], &data].concat()),
            "clientDataJSON": encode(client_data(page, "webauthn.create")),
        }))
    }

    pub(crate) fn assertion(&self, page: &Page) -> String {
        let (data, client) = (self.data(page, 0), client_data(page, "webauthn.get"));
        let signed = [&data, digest(&SHA256, client.as_bytes()).as_ref()].concat();
        self.credential(json!({
            "authenticatorData": encode(data),
            "clientDataJSON": encode(client),
            "signature": encode(self.key.sign(&SystemRandom::new(), &signed).unwrap()),
            "userHandle": self.user,
        }))
    }

    pub(crate) async fn sign(&self, page: &Page) -> Page {
        page.submit("Use my passkey", &[("credential", &self.assertion(page))]).await
    }

    fn data(&self, page: &Page, more_flags: u8) -> Vec<u8> {
        let flags = PRESENT | more_flags | if self.verifies_its_user { VERIFIED } else { 0 };
        [digest(&SHA256, page.url.host_str().unwrap().as_bytes()).as_ref(), &[flags], &[0; 4]]
            .concat()
    }

    fn credential(&self, response: Value) -> String {
        let id = encode(self.id);
        json!({"id": id, "rawId": id, "type": "public-key", "response": response}).to_string()
    }
}

impl App {
    /// Its pages are at `localhost`, and it lets in every address at example.com.
    pub(crate) async fn for_passkeys() -> Self {
        Self::for_teams(|options| options.names_localhost = true).await
    }

    pub(crate) async fn passkeys_page(&self, browser: &Browser) -> Page {
        browser.open(&self.web("/settings/passkeys")).await
    }

    pub(crate) async fn add_passkey(&self, browser: &Browser, name: &str) -> Authenticator {
        let page = self.passkeys_page(browser).await;
        let new = Authenticator::new(&page);
        let fields = [("name", name), ("credential", &new.registration(&page))];
        let added = page.submit("Add a passkey", &fields).await;
        assert_eq!(added.status, 200, "{}", added.alert());
        new
    }

    pub(crate) async fn sign_in_page(&self) -> Page {
        Browser::new().open(&self.web("/sign-in")).await.follow("Sign in with a passkey").await
    }
}
