//! Where a request arrived, and where it came from. On Lambda, the headers read here are
//! overwritten from the event, so a caller cannot forge them.

use std::net::{IpAddr, Ipv6Addr};

use askback_core::origin::Origin;
use axum::http::HeaderMap;
use axum::http::header::HOST;

pub(crate) const SOURCE: &str = "x-forwarded-for";
pub(crate) const FUNCTION_HOST: &str = "x-askback-function-host";

/// A function cannot have its own URL in its settings. Only local mode is served over plain http.
pub fn own_origin(headers: &HeaderMap) -> Option<Origin> {
    let host = headers.get(HOST)?.to_str().ok()?;
    let local = format!("http://{host}").parse().ok().filter(Origin::is_loopback);
    local.or_else(|| format!("https://{host}").parse().ok())
}

/// The Function URL's, also for a request that came through a domain. It outlasts any domain.
pub fn function_origin(headers: &HeaderMap) -> Option<Origin> {
    own_origin(headers).filter(|own| !own.is_loopback())?;
    let host = headers.get(FUNCTION_HOST).or(headers.get(HOST))?;
    format!("https://{}", host.to_str().ok()?).parse().ok()
}

/// The caller's network, for rate limits. One IPv6 subscriber has a whole /64.
pub fn source(headers: &HeaderMap) -> String {
    match headers.get(SOURCE).and_then(|value| value.to_str().ok()?.parse().ok()) {
        Some(IpAddr::V4(address)) => address.to_string(),
        Some(IpAddr::V6(address)) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).to_string(),
        None => "local".into(),
    }
}
