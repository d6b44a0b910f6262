//! What a standing approval would cover. Two scopes read the same only if they cover the same.

use askback_core::access::Digest;
use askback_core::asking::StandingApproval;
use askback_core::text::Text;
use askback_feedback::mask_command;

use crate::client::Client;
use crate::request::reads_the_same_anywhere;

/// Begins the fingerprint of a scope that cannot be written out.
const MARK: &str = " #";
/// 132 bits, since an agent chooses both of the commands that it would have collide.
const FINGERPRINT_CHARACTERS: usize = 22;

impl Client {
    /// Under the key, so that the server cannot try guesses at a secret in the text.
    pub fn fingerprint(&self, text: &str) -> String {
        Digest::of(format!("{} {text}", self.key)).to_string()[..FINGERPRINT_CHARACTERS].into()
    }

    /// `also` is whatever else bears on what the command does.
    pub fn scope_of_a_command(&self, command: &str, folder: &str, also: &str) -> String {
        self.scope(&format!("{folder:?} $ {command}"), also)
    }

    /// `what` itself where that says it all. Otherwise its start, and a fingerprint of the whole.
    pub fn scope(&self, what: &str, also: &str) -> String {
        let (masked, limit) = (mask_command(what), StandingApproval::SCOPE_LIMIT);
        let is_whole = also.is_empty() && masked == what && what.chars().count() <= limit;
        if is_whole && reads_the_same_anywhere(what) && what.trim() == what && !what.contains(MARK)
        {
            return what.into();
        }
        let room = limit - MARK.len() - FINGERPRINT_CHARACTERS - 1;
        let start =
            Text::line(&masked, usize::MAX).map(|it| it.excerpt(room).as_written().to_owned());
        format!(
            "{}{MARK}{}",
            start.unwrap_or_default(),
            self.fingerprint(&format!("{what:?} {also}"))
        )
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn commands_that_differ_at_all_have_scopes_that_differ() {
        let client = Client::new("http://127.0.0.1:1".parse().unwrap(), "key".into()).unwrap();
        let scope = |command: &str| client.scope_of_a_command(command, "/app", "");
        assert_eq!(scope("git push"), r#""/app" $ git push"#);

        let long = "x".repeat(300);
        let lookalike = scope("a\nb").replace(r#""/app" $ "#, "");
        let commands = [
            "a b",
            "a\nb",
            "a b ",
            &lookalike,
            "TOKEN=one a",
            "TOKEN=two a",
            &long,
            &format!("{long}y"),
        ];
        let mut scopes = Vec::from(commands.map(scope));
        scopes.push(client.scope_of_a_command("a b", "/other", ""));
        scopes.push(client.scope_of_a_command("a b", "/app", "no sandbox"));
        assert_eq!(HashSet::<&String>::from_iter(&scopes).len(), scopes.len(), "{scopes:#?}");
        for scope in scopes {
            assert_eq!(
                Text::line(&scope, StandingApproval::SCOPE_LIMIT).unwrap().as_written(),
                scope
            );
            assert!(!scope.contains("=one"), "{scope}");
        }
    }
}
