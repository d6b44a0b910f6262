//! A held call, and the question that it becomes.

use anyhow::{Result, anyhow};
use askback_core::text::Text;
use askback_gate::{ApprovalRequest, Client, MOST_BYTES, Subject, quoted, whereabouts};
use askback_views::Wording;
use serde_json::Value;

use crate::json::Object;
use crate::layout::{lay_out, lay_out_one};

/// The description is not part of what runs, so it may be cut.
const DESCRIPTION_CHARACTERS: usize = 500;
const NAME_CHARACTERS: usize = 60;
/// Enough to tell apart the servers of one person, who chose them all.
const MARK_CHARACTERS: usize = 8;

pub(crate) struct Call<'a> {
    pub(crate) tool: &'a str,
    pub(crate) params: &'a Object<'a>,
    pub(crate) description: Option<String>,
    /// What the server calls itself.
    pub(crate) server_name: String,
    /// Its command line or its URL, which it cannot choose.
    pub(crate) server_address: &'a str,
    pub(crate) server_identity: &'a str,
}

impl Call<'_> {
    /// The body of `POST /v1/questions`.
    pub(crate) fn question(&self, client: &Client, words: Wording) -> Result<Value> {
        let server = excerpt(&self.server_name, NAME_CHARACTERS).unwrap_or_else(|| "MCP".into());
        let mut facts = vec![(words.server_label(), self.server_address.into())];
        let description =
            self.description.as_ref().and_then(|it| excerpt(it, DESCRIPTION_CHARACTERS));
        facts.extend(description.map(|it| (words.the_servers_own_words(), words.quoted(it))));
        let folder = std::env::current_dir().ok().map(|folder| folder.display().to_string());
        facts.extend(whereabouts(folder, words));

        let subject = match self.exactly().len() <= MOST_BYTES {
            true => Subject::Call {
                question: words.call_this_on(
                    Subject::name_or(self.tool, words.a_tool()),
                    Subject::name_or(&server, "MCP".into()),
                ),
                details: self
                    .details(words)
                    .map_err(|why| anyhow!("{why}, so nobody was asked"))?,
            },
            false => Subject::TooLong,
        };
        let note = words.comment_goes_to(words.the_agent());
        let request = ApprovalRequest { subject, facts, agent_name: "askback wrap", note };
        let mut question = request.arguments(words)?;
        // Two servers may give one name, as a database's copy for tests and the real one do.
        let mark = client.fingerprint(self.server_identity);
        let scope = format!("{server} ({}): {}", &mark[..MARK_CHARACTERS], self.tool);
        question["scope"] = client.scope(&scope, "").into();
        Ok(question)
    }

    /// The bytes of all that is shown. A call that differs in any of them is another call.
    pub(crate) fn exactly(&self) -> String {
        self.shown().map(|(name, json)| format!("{name:?}:{json}")).collect()
    }

    /// `_meta` is the protocol's own, and differs from one repeat to the next.
    fn shown(&self) -> impl Iterator<Item = (&str, &str)> {
        let params = self.params.0.iter().map(|(name, json)| (name.as_str(), json.get()));
        params.filter(|(name, _)| *name != "_meta")
    }

    fn details(&self, words: Wording) -> Result<String, String> {
        let mut lines = words.labelled(words.tool_label(), quoted(self.tool));
        for (name, json) in self.shown() {
            lines += &match (name, Object::parse(json)) {
                ("name", _) => continue,
                ("arguments", Ok(arguments)) => lay_out(&arguments)?,
                _ => lay_out_one(name, json)?,
            };
        }
        Ok(lines)
    }
}

fn excerpt(text: &str, characters: usize) -> Option<String> {
    Some(Text::line(text, usize::MAX).ok()?.excerpt(characters).to_string())
}
