//! Handing a group to whoever will fix it.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::people::EmailAddress;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Handoff {
    pub at: Timestamp,
    pub by: EmailAddress,
    /// Where an issue was begun, if one was.
    pub repository: Option<Repository>,
}

/// On GitHub, as `owner/name`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Repository(String);

#[derive(Debug, thiserror::Error)]
#[error("is not a GitHub repository, such as owner/name")]
pub struct InvalidRepository;

impl Handoff {
    /// The latest reports that go with it.
    pub const REPORTS: usize = 5;
}

/// Takes its address too, as it is copied from a browser or from `git remote`.
impl FromStr for Repository {
    type Err = InvalidRepository;

    fn from_str(text: &str) -> Result<Self, InvalidRepository> {
        let text = text.trim();
        let path = path_at_github(text);
        let parts = Vec::from_iter(path.as_deref().unwrap_or(text).trim_matches('/').split('/'));
        let is_a_name = |name: &str, marks: &[u8]| {
            (1..=100).contains(&name.trim_matches('.').len())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || marks.contains(&byte))
        };
        match parts[..] {
            ["orgs" | "users", ..] => Err(InvalidRepository),
            [owner, name, ref more @ ..] if more.is_empty() || path.is_some() => {
                let name = name.strip_suffix(".git").unwrap_or(name);
                let is_valid = is_a_name(owner, b"_-") && is_a_name(name, b"_.-");
                is_valid.then(|| Self(format!("{owner}/{name}"))).ok_or(InvalidRepository)
            }
            _ => Err(InvalidRepository),
        }
    }
}

fn path_at_github(address: &str) -> Option<String> {
    let url = match address.contains("://") {
        true => Url::parse(address),
        // The colon is that of `git@github.com:owner/name`.
        false => Url::parse(&format!("https://{}", address.replacen(':', "/", 1))),
    };
    let is_github = |url: &Url| matches!(url.host_str(), Some("github.com" | "www.github.com"));
    url.ok().filter(is_github).map(|url| url.path().into())
}

impl fmt::Display for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repository_is_read_as_people_paste_it() {
        for typed in [
            " acme/files.js ",
            "https://github.com/acme/files.js/issues",
            "git@github.com:acme/files.js.git",
            "ssh://git@github.com:22/acme/files.js.git",
            "GitHub.com/acme/files.js?tab=readme#top",
        ] {
            assert_eq!(typed.parse::<Repository>().unwrap().to_string(), "acme/files.js");
        }
        assert!("acme/acme.github.com".parse::<Repository>().is_ok());
        for typed in [
            "",
            "acme",
            "acme/..",
            "acme/files?x=1",
            "example.com/acme/files",
            "https://example.com/a",
            "https://example.com/github.com/acme/files",
            "https://github.com/orgs/acme/projects/1",
        ] {
            assert!(typed.parse::<Repository>().is_err(), "{typed}");
        }
    }
}
