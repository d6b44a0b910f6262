//! `askback ask`

use std::io::Write;

use anyhow::Result;
use askback_core::text::Text;
use askback_gate::{Approval, Exit, with_note};
use clap::ArgGroup;
use serde_json::json;

use crate::context_flags::QuestionFlags;
use crate::environment;
use crate::last_word::report;
use crate::signals::interruption;

/// Ask a question, wait for the outcome, and print the choice
///
/// It reads ASKBACK_URL (the server's origin or its MCP URL) and ASKBACK_KEY. Interrupting it
/// cancels the question.
#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 approved, 1 any other answer (an approval with a comment too), \
    2 bad usage, 3 expired, 4 cancelled, 5 fault, 6 still pending (with --no-wait).",
    group = ArgGroup::new("judging").args(["approving", "no_wait"])
)]
pub(crate) struct Ask {
    /// The decision, in up to 300 characters
    question: String,
    /// An option; give 2 to 6 [default: Yes and No]
    #[arg(long = "option", value_name = "LABEL", requires = "judging")]
    options: Vec<String>,
    /// An option that counts as approval; may be repeated
    #[arg(long = "approve", value_name = "LABEL", requires = "options")]
    approving: Vec<String>,
    #[command(flatten)]
    flags: QuestionFlags,
    /// Who is asking
    #[arg(long, value_name = "NAME")]
    agent_name: Option<String>,
    /// Print the question's id for `askback wait`, which then takes --approve, and exit with code 6
    #[arg(long)]
    no_wait: bool,
    /// Print the whole result as JSON
    #[arg(long)]
    json: bool,
}

impl Ask {
    pub(crate) async fn run(self) -> Result<Exit> {
        let (approval, context) =
            (Approval::new(&self.options, &self.approving)?, self.flags.context.read()?);
        let (client, interrupted) = (environment::client()?, interruption()?);
        let words = client.wording().await;
        let context =
            with_note(context.as_ref().map_or("", Text::as_written), &words.comment_refuses());
        let arguments = json!({
            "question": self.question,
            "options": self.options,
            "context": context,
            "agent_name": self.agent_name,
            "expires_in_minutes": self.flags.expires_in_minutes,
        });
        if self.no_wait {
            let asked = askback_gate::leave_open(&client, words, arguments, interrupted).await?;
            let printed = if self.json { asked.json.to_string() } else { asked.id.to_string() };
            writeln!(std::io::stdout(), "{printed}")?;
            return Ok(Exit::Pending);
        }
        let verdict =
            askback_gate::pass(&client, words, arguments, &approval, interrupted, None).await?;
        report(&verdict, self.json)?;
        Ok(verdict.exit)
    }
}
