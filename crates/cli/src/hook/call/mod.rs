//! An agent's tool call, and how it reads on a phone.

mod details;
mod size;

use anyhow::{Context, Result, bail};
use askback_gate::{ApprovalRequest, Client, Subject, label, whereabouts};
use askback_views::Wording;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use self::details::{details, text_of};
use super::agent_client::{AgentClient, Event};

const ASKS_THE_USER: &str = "AskUserQuestion";
// Each has the tools of Claude Code and Codex, then those of Gemini CLI.
const SHELLS: [&str; 3] = ["Bash", "PowerShell", "run_shell_command"];
const EDITORS: [&str; 3] = ["Edit", "MultiEdit", "replace"];
const WRITERS: [&str; 2] = ["Write", "write_file"];
const AT_THE_KEYBOARD: [&str; 5] =
    [ASKS_THE_USER, "ExitPlanMode", "request_user_input", "ask_user", "exit_plan_mode"];
/// The inputs of a shell tool that do not bear on what its command can do.
const INCIDENTAL: [&str; 3] = ["command", "description", "timeout"];

#[derive(Deserialize)]
pub(super) struct Call {
    #[serde(rename = "hook_event_name")]
    pub(super) event: Event,
    pub(super) tool_name: String,
    pub(super) tool_input: Map<String, Value>,
    pub(super) cwd: Option<String>,
    /// Only Codex sends it.
    turn_id: Option<IgnoredAny>,
    /// Only Claude Code sends it.
    prompt_id: Option<IgnoredAny>,
    /// `tool_input` as it was written, since parsing rounds long numbers.
    #[serde(skip)]
    written_input: String,
}

#[derive(Deserialize)]
struct Written<'a> {
    #[serde(borrow)]
    tool_input: &'a RawValue,
}

impl Call {
    pub(super) fn read(input: &[u8], expected: AgentClient) -> Result<Self> {
        let json = input.strip_prefix("\u{feff}".as_bytes()).unwrap_or(input);
        size::check_before_parsing(json)?;
        let call: Self = serde_json::from_slice(json)
            .context("the hook's input is not the JSON of a tool call")?;
        let sender = call.sender(expected);
        if sender != expected {
            bail!(
                "this hook is for {}, and its input comes from {}; run `askback hook {}` instead",
                expected.name(),
                sender.name(),
                sender.subcommand()
            );
        }
        Ok(Self {
            written_input: serde_json::from_slice::<Written>(json)?.tool_input.get().into(),
            ..call
        })
    }

    /// Codex sends Claude Code's format, so a call that bears neither's mark may be from either.
    fn sender(&self, expected: AgentClient) -> AgentClient {
        match self.event {
            Event::BeforeTool => AgentClient::Gemini,
            _ if self.turn_id.is_some() => AgentClient::Codex,
            Event::PreToolUse if self.prompt_id.is_none() && expected == AgentClient::Codex => {
                expected
            }
            _ => AgentClient::ClaudeCode,
        }
    }

    /// Allowing one of these would submit a blank answer in the user's place.
    pub(super) fn needs_the_keyboard(&self) -> bool {
        self.is_one_of(&AT_THE_KEYBOARD)
    }

    pub(super) fn is_a_question(&self) -> bool {
        self.tool_name == ASKS_THE_USER
    }

    /// Every field of the input is shown, known or not.
    pub(super) fn request(&self, agent: AgentClient, words: Wording) -> ApprovalRequest {
        let mut facts = whereabouts(self.cwd.clone(), words);

        let subject = match self.command() {
            _ if !size::can_be_written_out(&self.tool_input) => Subject::TooLong,
            Some(command) => {
                let others = self.tool_input.iter().filter(|(name, _)| *name != "command");
                facts.extend(others.map(|(name, value)| (label(name), text_of(value))));
                Subject::Command(command.into())
            }
            None => Subject::Call {
                question: self.question(words),
                details: details(&self.tool_name, &self.tool_input, self.file().is_some(), words),
            },
        };
        ApprovalRequest {
            subject,
            facts,
            agent_name: agent.name(),
            note: words.comment_goes_to(agent.name()),
        }
    }

    /// Two calls with the same are the same call.
    pub(super) fn exactly(&self) -> String {
        format!("{:?} {:?} {}", self.tool_name, self.cwd, self.written_input)
    }

    /// The exact command and its folder, or any other tool's name.
    pub(super) fn scope(&self, client: &Client) -> String {
        let Some(command) = self.command() else { return client.scope(&self.tool_name, "") };
        let others =
            self.tool_input.iter().filter(|(name, _)| !INCIDENTAL.contains(&name.as_str()));
        let also = String::from_iter(others.map(|(name, value)| format!("{name:?}:{value}")));
        client.scope_of_a_command(command, self.cwd.as_deref().unwrap_or_default(), &also)
    }

    pub(super) fn command(&self) -> Option<&str> {
        self.tool_input.get("command")?.as_str().filter(|_| self.is_one_of(&SHELLS))
    }

    pub(super) fn file(&self) -> Option<&str> {
        let changes_it = self.is_one_of(&EDITORS) || self.is_one_of(&WRITERS);
        self.tool_input.get("file_path")?.as_str().filter(|_| changes_it)
    }

    fn is_one_of(&self, tools: &[&str]) -> bool {
        tools.contains(&self.tool_name.as_str())
    }

    fn question(&self, words: Wording) -> String {
        let tool = |name| Subject::name_or(name, words.a_tool());
        let on_a_server =
            self.tool_name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__"));
        match (self.file().map(|path| Subject::name_or(path, words.a_file())), on_a_server) {
            (Some(file), _) if self.is_one_of(&WRITERS) => words.write_this(file),
            (Some(file), _) => words.edit_this(file),
            (None, Some((server, name))) => {
                words.call_this_on(tool(name), Subject::name_or(server, "MCP".into()))
            }
            (None, None) => words.call_this(tool(&self.tool_name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use askback_core::asking::Draft;
    use askback_core::people::Language;
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn arguments(tool: &str, input: Value) -> Option<Value> {
        let input =
            json!({"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input});
        let call = Call::read(input.to_string().as_bytes(), AgentClient::ClaudeCode).ok()?;
        let words = Wording(Language::French);
        call.request(AgentClient::ClaudeCode, words).arguments(words).ok()
    }

    fn any_json() -> impl Strategy<Value = Value> {
        let name =
            prop_oneof!["command|file_path|old_string|new_string|content|edits", ".{0,8}"].boxed();
        let leaf = prop_oneof![
            any::<i64>().prop_map(Value::from),
            "(?s).{0,400}|[a-z ]{100,400}".prop_map(Value::from),
            Just(Value::Null)
        ];
        leaf.prop_recursive(3, 24, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((name.clone(), inner), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    fn context(tool: &str, input: Value) -> String {
        arguments(tool, input).unwrap()["context"].as_str().unwrap().into()
    }

    #[test]
    fn line_ends_are_noted_once_and_spelled_out_only_where_they_are_mixed() {
        for (old, new, shown) in [
            ("a\r\nb", "c\r\nd", "- a\n- b\n+ c\n+ d\nFins de ligne\u{a0}: CRLF\n\n"),
            (
                "a",
                "c\r\nd",
                "- a\n+ c\n+ d\nFins de ligne\u{a0}: CRLF dans les lignes ajoutées\n\n",
            ),
            ("a\r\nb", "a\nb", "+ a\n+ b\nFins de ligne\u{a0}: CRLF dans les lignes retirées\n\n"),
            ("a", "c\r\nd\ne", "+ c<U+000D>\n+ d\n+ e\n\n"),
            ("a", "c\rd\r\r\ne", "+ c<U+000D>d<U+000D>\n+ e\nFins de ligne"),
        ] {
            let edit = json!({"file_path": "a", "old_string": old, "new_string": new});
            let context = context("Edit", edit);
            assert!(context.contains(shown), "{context:?}");
        }
        let context = context("mcp__files__put", json!({"text": "a\r\nb"}));
        assert!(context.contains("text (CRLF): \n| a\n| b\n"), "{context:?}");
    }

    #[test]
    fn the_longest_context_has_room_for_both_notes() {
        let command = |filler| json!({"command": format!("TOKEN=abc {}", "x".repeat(filler))});
        let fillers = Vec::from_iter(9_000..9_700);
        let too_long = fillers.partition_point(|&it| arguments("Bash", command(it)).is_some());
        let context = context("Bash", command(fillers[too_long - 1]));
        assert!(context.contains("[masked] remplace"));
        assert!((9_900..=Draft::CONTEXT_LIMIT).contains(&context.chars().count()));
    }

    proptest! {
        #[test]
        fn any_call_is_refused_or_fits_a_question(tool in "Bash|Edit|MultiEdit|Write|mcp__.{0,150}__.{0,150}|.{0,400}|[a-z]{280,320}", input in any_json()) {
            if let Some(arguments) = arguments(&tool, input) {
                let length = |field: &str| arguments[field].as_str().unwrap().chars().count();
                prop_assert!(length("question") <= Draft::QUESTION_LIMIT && length("context") <= Draft::CONTEXT_LIMIT);
            }
        }

        #[test]
        fn a_commands_end_is_shown_wherever_its_start_is(middle in "(?s).{0,300}") {
            let arguments = arguments("Bash", json!({"command": format!("HEAD {middle}; TAIL")})).unwrap();
            let shows = |field: &str, word| arguments[field].as_str().unwrap().contains(word);
            prop_assert!(shows("context", "HEAD") && shows("context", "TAIL"));
            prop_assert_eq!(shows("question", "HEAD"), shows("question", "TAIL"));
        }
    }
}
