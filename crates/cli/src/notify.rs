//! `askback notify`

use std::io::Write;

use anyhow::Result;
use askback_core::text::Revealed;
use askback_gate::Exit;
use serde_json::json;

use crate::context_flags::ContextFlag;
use crate::environment;

/// Tell the person something that needs no answer
///
/// It reads ASKBACK_URL and ASKBACK_KEY, and returns as soon as the server has the notice.
#[derive(clap::Args)]
#[command(after_help = "Exit codes: 0 accepted, 2 bad usage, 5 fault.")]
pub(crate) struct Notify {
    /// The news, in up to 300 characters
    message: String,
    #[command(flatten)]
    context: ContextFlag,
    /// Who is telling
    #[arg(long, value_name = "NAME")]
    agent_name: Option<String>,
    /// Print the whole result as JSON, and not only the notice's id
    #[arg(long)]
    json: bool,
}

impl Notify {
    pub(crate) async fn run(self) -> Result<Exit> {
        let arguments = json!({
            "message": self.message,
            "context": self.context.read()?,
            "agent_name": self.agent_name,
        });
        let receipt = environment::client()?.notify(arguments).await?;
        let printed = match receipt["id"].as_str() {
            Some(id) if !self.json => Revealed(id).to_string(),
            _ => receipt.to_string(),
        };
        writeln!(std::io::stdout(), "{printed}")?;
        Ok(Exit::Success)
    }
}
