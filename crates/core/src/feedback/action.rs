//! The ways that clients and models spell one tool's name.

use crate::access::fingerprint;
use crate::id::{GroupId, ProjectId};
use crate::text::Text;

/// What clients put between a server's name and its tool's.
const SEPARATORS: [&str; 4] = ["::", ":", ".", "/"];

impl GroupId {
    /// The same whatever the case, the spacing, or what a client put around the name. Stored groups
    /// have these ids, so any further rule belongs in [`Spelling`].
    pub fn of(project: ProjectId, action: Option<&Text>) -> Self {
        let likeness = action.map(Text::likeness).unwrap_or_default();
        Self::from_bytes(fingerprint(format!("{project} {}", unwrapped(&likeness))))
    }
}

/// The names under which an action may have a group.
#[derive(Clone, Debug)]
pub struct Spelling {
    /// `functions.db:export_rows(limit=5)`
    given: Text,
    /// `db:export_rows(limit=5)`
    pub(super) written: Text,
    /// `db.export_rows`
    pub(super) full: Text,
    /// `export_rows`. A single word, as in `users.list`, says too little to stand without its prefix.
    pub(super) short: Text,
    /// What `short` leaves out, as a likeness.
    pub(super) server: Option<String>,
}

impl Spelling {
    pub fn of(action: &Text) -> Self {
        let text = |name: &str| Text::line(name, usize::MAX).unwrap_or_else(|_| action.clone());
        let written = unwrapped(action.as_written());
        let name = without_arguments(written);
        let parts = SEPARATORS
            .iter()
            .filter_map(|separator| name.split_once(separator))
            .find(|(server, tool)| is_identifier(server) && is_identifier(tool));
        let full = text(&parts.map_or(name.into(), |(server, tool)| format!("{server}.{tool}")));
        let parts = parts.filter(|(_, tool)| tool.trim_matches('_').contains('_'));
        Self {
            given: action.clone(),
            written: text(written),
            short: parts.map_or_else(|| full.clone(), |(_, tool)| text(tool)),
            server: parts.map(|(server, _)| text(server).likeness()),
            full,
        }
    }

    /// From the narrowest to the widest, each once.
    pub fn group_ids(&self, project: ProjectId) -> Vec<GroupId> {
        let names = [&self.given, &self.full, &self.short];
        let mut ids = Vec::from(names.map(|name| GroupId::of(project, Some(name))));
        ids.dedup();
        ids
    }

    /// The name that gave a group its id.
    pub(super) fn name_of(&self, project: ProjectId, group: GroupId) -> &Text {
        let is_it = |name: &&Text| GroupId::of(project, Some(name)) == group;
        [&self.written, &self.full, &self.short, &self.given]
            .into_iter()
            .find(is_it)
            .unwrap_or(&self.written)
    }

    /// Two servers can each have a tool of one name.
    pub(super) fn may_be_of(&self, server: Option<&str>) -> bool {
        self.server.as_deref().zip(server).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// Whether the two could be one tool, which only a person or their agent can tell: nothing in
    /// `mcp_db_export_rows` marks where the server's name ends.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        let ends_with = |long: &Self, short: &Self| {
            let (name, ending) = (long.full.as_written(), words(short.full.as_written()));
            let (all, has_prefix) = (words(name), name.contains('.') || name.contains("__"));
            let is_telling =
                ending.len() > 1 || has_prefix || all.first().is_some_and(|it| it == "mcp");
            !ending.is_empty() && (all == ending || (is_telling && all.ends_with(&ending)))
        };
        ends_with(self, other) || ends_with(other, self)
    }
}

/// Without what a client or a model put around it.
pub(super) fn unwrapped(action: &str) -> &str {
    let strip = |text: &'_ str, prefix: &str| {
        text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let mut name = action.trim_matches('`').trim_end_matches("()");
    for wrapper in ["functions.", "default_api.", "default_api:"] {
        if strip(name, wrapper) {
            name = &name[wrapper.len()..];
        }
    }
    if strip(name, "mcp__")
        && let Some((_, tool)) = name["mcp__".len()..].split_once("__")
    {
        name = tool;
    }
    if name.trim().is_empty() { action } else { name }
}

/// A long call was cut on arrival, and has lost its closing bracket.
fn without_arguments(call: &str) -> &str {
    let is_name = |name: &&str| !name.is_empty() && !name.contains(char::is_whitespace);
    let is_call = call.ends_with(')') || call.ends_with("[cut]");
    call.split_once('(')
        .map(|(name, _)| name)
        .filter(|name| is_call && is_name(name))
        .unwrap_or(call)
}

fn is_identifier(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

/// In lower case, from `snake_case`, `kebab-case`, `camelCase` or prose.
pub(super) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(c);
    }
    let words = spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelling(action: &str) -> Spelling {
        Spelling::of(&Text::line(action, 200).unwrap())
    }

    #[test]
    fn one_action_has_one_group_however_it_is_written() {
        let project = ProjectId::random();
        let group = |action| GroupId::of(project, Some(&Text::line(action, 200).unwrap()));
        for same in [
            "Read_File",
            " read _file ",
            "mcp__my_files__read_file",
            "`read_file()`",
            "functions.MCP__x__read_file",
        ] {
            assert_eq!(group(same), group("read_file"), "{same}");
        }
        for other in ["read_files", "users__read_file", "mcp__read_file", "GET /read_file"] {
            assert_ne!(group(other), group("read_file"), "{other}");
        }
        assert_ne!(group("mcp__x__"), GroupId::of(project, None));
    }

    #[test]
    fn a_server_and_arguments_are_dropped_only_from_what_is_plainly_a_tool() {
        for (action, short) in [
            ("db::export_rows", "export_rows"),
            ("`my-db/export_rows(path=\"a/b.csv\", f(x))`", "export_rows"),
            ("functions.db.export_rows()", "export_rows"),
            ("mcp__db__export_rows(query=select [cut]", "export_rows"),
            ("users/list(page=2)", "users.list"),
            ("GET /users/by_name", "GET /users/by_name"),
            ("/users/by_name", "/users/by_name"),
            ("src/read_me.md", "src/read_me.md"),
            ("npm run test:end_to_end", "npm run test:end_to_end"),
            ("save a file (draft)", "save a file (draft)"),
            ("(none)", "(none)"),
        ] {
            assert_eq!(spelling(action).short.as_written(), short, "{action}");
        }
    }

    #[test]
    fn names_resemble_each_other_if_only_a_prefix_or_punctuation_differs() {
        for (one, other, expected) in [
            ("mcp_db_export_rows", "export_rows", true),
            ("mcp_db_export_rows", "db:export_rows", true),
            ("db__export_rows", "exportRows", true),
            ("export-rows", "export_rows(limit=5)", true),
            ("mcp_db_query", "query", true),
            ("db/query", "query", true),
            ("users.list", "orders.list", false),
            ("export_rows", "import_rows", false),
            ("export_rows", "rows", false),
            ("db.query", "???", false),
        ] {
            assert_eq!(spelling(one).resembles(&spelling(other)), expected, "{one} {other}");
            assert_eq!(spelling(other).resembles(&spelling(one)), expected, "{other} {one}");
        }
    }
}
