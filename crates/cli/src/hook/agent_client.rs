//! The clients whose hooks askback speaks, and how each is told a decision.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum AgentClient {
    ClaudeCode,
    Codex,
    Gemini,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
pub(super) enum Event {
    PreToolUse,
    PermissionRequest,
    BeforeTool,
}

pub(super) enum Decision {
    Allow,
    /// Allows the client's own question, whose input now holds the person's answers.
    Answer(Value),
    Deny(String),
    /// The client carries on as if there were no hook.
    Abstain,
}

impl AgentClient {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
        }
    }

    pub(super) fn subcommand(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::Gemini => "gemini",
        }
    }

    /// How long it waits for a hook whose settings name no timeout.
    pub(super) fn patience_seconds(self) -> u32 {
        match self {
            Self::ClaudeCode | Self::Codex => 600,
            Self::Gemini => 60,
        }
    }

    /// `None` where saying nothing is the reply.
    pub(super) fn reply(self, event: Event, decision: Decision) -> Option<Value> {
        let mut answered = None;
        let (verdict, reason) = match decision {
            Decision::Abstain => return None,
            // Codex logs an "allow" there as a failure of the hook.
            Decision::Allow if (self, event) == (Self::Codex, Event::PreToolUse) => return None,
            Decision::Allow => ("allow", "The person approved this call.".to_owned()),
            Decision::Answer(input) => {
                answered = Some(input);
                ("allow", "The person answered through askback.".to_owned())
            }
            Decision::Deny(why) => {
                ("deny", format!("{why}\nDo not reach the same end another way."))
            }
        };
        let mut output = match (event, verdict) {
            (Event::BeforeTool, "allow") => return Some(json!({"decision": verdict})),
            (Event::BeforeTool, _) => return Some(json!({"decision": verdict, "reason": reason})),
            (Event::PreToolUse, _) => {
                json!({"permissionDecision": verdict, "permissionDecisionReason": reason})
            }
            (Event::PermissionRequest, "allow") => json!({"decision": {"behavior": verdict}}),
            (Event::PermissionRequest, _) => {
                json!({"decision": {"behavior": verdict, "message": reason}})
            }
        };
        match (event, answered) {
            (Event::PermissionRequest, Some(input)) => output["decision"]["updatedInput"] = input,
            (_, Some(input)) => output["updatedInput"] = input,
            (_, None) => {}
        }
        output["hookEventName"] = json!(event);
        Some(json!({"hookSpecificOutput": output}))
    }
}

impl Event {
    /// For input that cannot be parsed.
    pub(super) fn is_permission_request(input: &[u8]) -> bool {
        regex::bytes::Regex::new(r#""hook_event_name"\s*:\s*"PermissionRequest""#)
            .expect("it is valid")
            .is_match(input)
    }
}
