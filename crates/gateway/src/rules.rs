//! Which tools are asked about. Nothing that a server says of a tool has a part in it.

use askback_gate::BadUsage;
use globset::{GlobBuilder, GlobSet};

pub struct Rules {
    allowed: GlobSet,
    denied: GlobSet,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rule {
    Allow,
    Ask,
    Deny,
}

impl Rules {
    /// A denial ignores case, since a server may.
    pub fn new(allow: &[String], deny: &[String]) -> Result<Self, BadUsage> {
        Ok(Self { allowed: globs("--allow", allow, false)?, denied: globs("--deny", deny, true)? })
    }

    pub(crate) fn about(&self, tool: &str) -> Rule {
        match (self.denied.is_match(tool), self.allowed.is_match(tool)) {
            (true, _) => Rule::Deny,
            (false, true) => Rule::Allow,
            (false, false) => Rule::Ask,
        }
    }
}

fn globs(flag: &str, patterns: &[String], ignores_case: bool) -> Result<GlobSet, BadUsage> {
    let mut set = GlobSet::builder();
    for pattern in patterns.iter().map(|pattern| pattern.trim()) {
        // It would match no tool, and so deny nothing.
        if pattern.is_empty() || (pattern.contains([',', ' ', '|']) && !pattern.contains('{')) {
            return Err(BadUsage(format!(
                "{flag} \"{pattern}\" is not one glob; repeat the flag for each"
            )));
        }
        let glob = GlobBuilder::new(pattern).case_insensitive(ignores_case).build();
        set.add(glob.map_err(|error| BadUsage(format!("{flag}: {error}")))?);
    }
    set.build().map_err(|error| BadUsage(format!("{flag}: {error}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_denial_wins_then_an_allowance_and_the_rest_is_asked_about() {
        let allow = ["read_*", " {list,stat}_?"].map(String::from);
        let rules = Rules::new(&allow, &["*secret*".into()]).unwrap();
        for (tool, rule) in [
            ("read_file", Rule::Allow),
            ("read_a/b", Rule::Allow),
            ("stat_1", Rule::Allow),
            ("read_Secrets", Rule::Deny),
            ("Read_file", Rule::Ask),
            ("unread_file", Rule::Ask),
            ("x/read_file", Rule::Ask),
        ] {
            assert_eq!(rules.about(tool), rule, "{tool}");
        }
    }

    #[test]
    fn a_glob_that_could_deny_nothing_is_refused() {
        for glob in ["", "a,b", "a b", "a|b", "[a"] {
            assert!(Rules::new(&[], &[glob.into()]).is_err(), "{glob}");
        }
    }
}
