//! The headers that keep a page, and the secret in its address, to itself.

use std::sync::LazyLock;

use axum::http::HeaderValue;
use axum::response::Response;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

use crate::page::STYLES;

/// No script runs, nothing loads, and the only style is the frame's own.
static BASE_POLICY: LazyLock<String> = LazyLock::new(|| {
    let styles = BASE64_STANDARD.encode(Sha256::digest(STYLES));
    format!(
        "default-src 'none'; style-src 'sha256-{styles}'; img-src data:; base-uri 'none'; frame-ancestors 'none'"
    )
});
static POLICY: LazyLock<String> = LazyLock::new(|| format!("{}; form-action 'self'", *BASE_POLICY));

static SCRIPT_POLICY: LazyLock<String> =
    LazyLock::new(|| format!("{}; script-src 'self'", *POLICY));

/// For a page that asks for a passkey, whose script is the only one that is served.
pub fn script_may_run() -> [(&'static str, &'static str); 1] {
    [("content-security-policy", &SCRIPT_POLICY)]
}

/// For the consent page. Browsers apply `form-action` to the redirects that follow a form, and
/// a client's callback may redirect anywhere.
pub fn forms_may_leave() -> [(&'static str, &'static str); 1] {
    [("content-security-policy", &BASE_POLICY)]
}

/// For `axum::middleware::map_response`. A header that the response already has is left alone.
pub async fn secure_headers(mut response: Response) -> Response {
    for (name, value) in [
        ("content-security-policy", POLICY.as_str()),
        ("cache-control", "no-store"),
        ("referrer-policy", "no-referrer"),
        ("strict-transport-security", "max-age=31536000"),
        ("x-content-type-options", "nosniff"),
        ("x-frame-options", "DENY"),
        ("x-robots-tag", "noindex, nofollow"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
