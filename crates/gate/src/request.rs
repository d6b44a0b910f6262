//! A command or a tool call, as the person is shown it: whole or not at all, and without secrets.

use askback_core::text::Revealed;
use askback_feedback::{MASK, mask_command};
use askback_views::Wording;
use serde_json::{Value, json};

use crate::exit::BadUsage;

/// Leaves room for the note, and for the line that explains a mask.
pub const CONTEXT_LIMIT: usize = 9_700;
/// Short enough that no subject or SMS has to cut it.
const INLINE_LIMIT: usize = 120;
/// More than any text that fits the context, with room for what masks take out.
pub const MOST_BYTES: usize = 64 * 1024;
const DIRECTION_MARKS: [char; 3] = ['\u{61c}', '\u{200e}', '\u{200f}'];

pub struct ApprovalRequest {
    pub subject: Subject,
    /// Labels and values.
    pub facts: Vec<(String, String)>,
    pub agent_name: &'static str,
    /// What becomes of a comment.
    pub note: String,
}

pub enum Subject {
    Command(String),
    /// `details` is all that the call would do.
    Call {
        question: String,
        details: String,
    },
    /// A call that would take too much memory even to write out.
    TooLong,
}

impl ApprovalRequest {
    /// The arguments of `ask_human`. The options are left to be Yes and No.
    pub fn arguments(&self, words: Wording) -> Result<Value, BadUsage> {
        let mut has_a_mask = false;
        let mut masked = |text: &str| {
            let masked = mask_command(text);
            has_a_mask |= masked != text;
            masked
        };
        let (question, details) = match &self.subject {
            // Before masking, whose time a hook cannot afford to spend on megabytes.
            Subject::Command(command) if self.fits_with(command) => {
                let command = spelled_out(&masked(command));
                let question = match is_short(&command) {
                    true => words.run_this(&command),
                    false => words.run_a_long_command(command.chars().count()),
                };
                (question, words.labelled(words.command_label(), quoted(&command)))
            }
            Subject::Call { question, details } if self.fits_with(details) => {
                (masked(question), spelled_out(&masked(details)))
            }
            _ => return Err(too_long()),
        };
        let facts = self.facts.iter().map(|(label, value)| {
            // The caller's own words do not run, so the server may remove their colour codes.
            let is_prose = *label == words.context_label();
            let value = if is_prose { masked(value) } else { spelled_out(&masked(value)) };
            words.labelled(label, quoted(&value))
        });
        let mut context = format!("{details}\n\n{}", Vec::from_iter(facts).join("\n"));

        if context.chars().count() > CONTEXT_LIMIT {
            return Err(too_long());
        }
        if has_a_mask {
            context = with_note(&context, &words.what_a_mask_means(MASK));
        }
        Ok(
            json!({"question": question, "context": with_note(&context, &self.note), "agent_name": self.agent_name}),
        )
    }

    fn fits_with(&self, subject: &str) -> bool {
        let facts = self.facts.iter().map(|(label, value)| label.len() + value.len());
        subject.len() + facts.sum::<usize>() <= MOST_BYTES
    }
}

impl Subject {
    /// A name that is fit for the question itself. The details give it in any case.
    pub fn name_or(name: &str, otherwise: String) -> String {
        if is_short(name) { name.into() } else { otherwise }
    }
}

/// The first facts of every request.
pub fn whereabouts(folder: Option<String>, words: Wording) -> Vec<(String, String)> {
    let host = (words.host_label(), gethostname::gethostname().display().to_string());
    folder.map(|folder| (words.folder_label(), folder)).into_iter().chain([host]).collect()
}

/// The note tells the person that a comment refuses.
pub fn with_note(context: &str, note: &str) -> String {
    format!("{context}\n\n{note}")
}

fn too_long() -> BadUsage {
    BadUsage(format!(
        "this takes over {CONTEXT_LIMIT} characters to show whole, so nobody was asked; do it in smaller steps"
    ))
}

/// What the server would tidy away in prose is part of what runs: a carriage return ends no
/// command, and a colour code or a direction mark belongs to a file's name.
fn spelled_out(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match (c.is_control() && !matches!(c, '\n' | '\t')) || DIRECTION_MARKS.contains(&c) {
            true => shown += &format!("<U+{:04X}>", u32::from(c)),
            false => shown.push(c),
        }
    }
    shown
}

fn is_short(text: &str) -> bool {
    (1..=INLINE_LIMIT).contains(&text.chars().count()) && reads_the_same_anywhere(text)
}

/// One line, with nothing hidden.
pub(crate) fn reads_the_same_anywhere(text: &str) -> bool {
    !text.contains(|c: char| c.is_whitespace() && c != ' ')
        && Revealed(&spelled_out(text)).to_string() == text
}

/// Several lines get a margin, so that none can pass for a fact.
pub fn quoted(text: &str) -> String {
    if text.contains('\n') { format!("\n{text}").replace('\n', "\n| ") } else { text.into() }
}
