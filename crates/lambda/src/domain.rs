//! The stack's own domain. CloudFront stands before the Function URL, which anyone can still call, so
//! what it forwards is believed only beside the secret that it adds.

use askback_core::access::Digest;
use axum::http::header::HOST;
use axum::http::{HeaderMap, HeaderValue};

use crate::request::SOURCE;
use crate::settings;

const SECRET: &str = "x-askback-origin-secret";
/// An address and a port. IPv6 comes with no brackets.
const VIEWER: &str = "cloudfront-viewer-address";

pub(crate) struct Domain {
    host: HeaderValue,
    secret: Digest,
}

impl Domain {
    pub(crate) fn from_settings() -> anyhow::Result<Option<Self>> {
        let Some(host) = settings::optional("DOMAIN")? else { return Ok(None) };
        Ok(Some(Self { host, secret: Digest::of(settings::required::<String>("ORIGIN_SECRET")?) }))
    }

    /// For a request that came through it: its host, and the visitor's own address.
    pub(crate) fn restore(&self, headers: &mut HeaderMap) {
        // Compared as digests, so that the time taken says nothing about the secret.
        if headers.remove(SECRET).is_none_or(|presented| Digest::of(presented) != self.secret) {
            return;
        }
        headers.insert(HOST, self.host.clone());
        let viewer = headers.get(VIEWER).and_then(|it| it.to_str().ok()?.rsplit_once(':'));
        if let Some(Ok(address)) =
            viewer.map(|(address, _)| address.trim_matches(['[', ']']).parse())
        {
            headers.insert(SOURCE, address);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::{own_origin, source};

    fn seen(secret: &str, viewer: &str) -> [String; 2] {
        let sent = [
            ("host", "a.on.aws"),
            ("x-forwarded-host", "forged.example"),
            (SOURCE, "192.0.2.1"),
            (SECRET, secret),
            (VIEWER, viewer),
        ];
        let mut headers = HeaderMap::from_iter(
            sent.map(|(name, it)| (name.parse().unwrap(), it.parse().unwrap())),
        );
        let domain =
            Domain { host: "ask.example.com".parse().unwrap(), secret: Digest::of("right") };
        domain.restore(&mut headers);
        [own_origin(&headers).unwrap().to_string(), source(&headers)]
    }

    #[test]
    fn the_visitor_and_the_domain_are_believed_only_beside_the_secret() {
        assert_eq!(seen("right", "198.51.100.7:4711"), ["https://ask.example.com", "198.51.100.7"]);
        assert_eq!(seen("right", "2001:db8:0:1::c4a:4283")[1], "2001:db8:0:1::");
        assert_eq!(seen("right", "")[1], "192.0.2.1");
        for wrong in ["", "Right"] {
            assert_eq!(seen(wrong, "198.51.100.7:4711"), ["https://a.on.aws", "192.0.2.1"]);
        }
    }
}
