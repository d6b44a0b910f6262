//! `askback wait`

use anyhow::{Result, bail};
use askback_core::id::QuestionId;
use askback_gate::{Abandoned, Approval, Exit};

use crate::environment;
use crate::last_word::report;
use crate::signals::interruption;

/// Wait for a question that was asked earlier, and print the choice
///
/// It reads ASKBACK_URL and ASKBACK_KEY, which may be any key of the same account. Interrupting it
/// leaves the question open.
#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 approved, 1 any other answer (an approval with a comment or an edited \
    field too), 2 bad usage, 3 expired, 4 cancelled or interrupted, 5 fault."
)]
pub(crate) struct Wait {
    /// The question's id, as `askback ask --no-wait` prints it
    id: QuestionId,
    /// An option that counts as approval; may be repeated [default: Yes, of Yes and No]
    #[arg(long = "approve", value_name = "LABEL")]
    approving: Vec<String>,
    /// Print the whole result as JSON
    #[arg(long)]
    json: bool,
}

impl Wait {
    pub(crate) async fn run(self) -> Result<Exit> {
        let (client, interrupted) = (environment::client()?, interruption()?);
        let waiting = async {
            let asked = client.find(self.id).await?;
            let approval = Approval::of(&asked, &self.approving)?;
            askback_gate::resume(&client, asked, &approval).await
        };
        let verdict = tokio::select! {
            biased;
            () = interrupted => bail!(Abandoned("The wait was interrupted. The question stays open.".into())),
            verdict = waiting => verdict?,
        };
        report(&verdict, self.json)?;
        Ok(verdict.exit)
    }
}
