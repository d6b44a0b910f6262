//! Where one side of the product is served.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::{Host, Url};

use crate::urls::web_url;

/// The scheme, host and port of an http(s) URL, with no slash at the end.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Origin(String);

#[derive(Debug, thiserror::Error)]
#[error("expected a URL that starts with https:// or http://")]
pub struct InvalidOrigin;

impl Origin {
    pub fn port(&self) -> u16 {
        Url::parse(&self.0).ok().and_then(|url| url.port_or_known_default()).unwrap_or_default()
    }

    /// `None` for an IP address.
    pub fn host_name(&self) -> Option<String> {
        Url::parse(&self.0).ok()?.domain().map(String::from)
    }

    pub fn is_loopback(&self) -> bool {
        Url::parse(&self.0).is_ok_and(|url| is_loopback(&url))
    }
}

/// Whether the URL names this machine by a name that no DNS server can change.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

impl FromStr for Origin {
    type Err = InvalidOrigin;

    fn from_str(text: &str) -> Result<Self, InvalidOrigin> {
        web_url(text, usize::MAX)
            .map(|url| Self(url.origin().ascii_serialization()))
            .ok_or(InvalidOrigin)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_origin_is_kept() {
        let origin: Origin = " HTTPS://Example.com:443/mcp/ ".parse().unwrap();
        assert_eq!(origin.to_string(), "https://example.com");
    }

    #[test]
    fn a_name_that_only_looks_local_is_not_loopback() {
        let is_loopback = |text: &str| text.parse::<Origin>().unwrap().is_loopback();
        assert!(
            ["http://localhost:1", "http://127.0.0.1", "http://[::1]"].into_iter().all(is_loopback)
        );
        assert!(!is_loopback("http://localhost.example.com"));
        assert!(!is_loopback("http://127.0.0.1@example.com"));
    }
}
