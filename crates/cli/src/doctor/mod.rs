//! `askback doctor`

mod aws;
mod domain;
mod mail;
mod refusal;
mod server;
mod slack;

use crate::environment;
use anyhow::Result;
use askback_channels::slack::SlackApp;
use askback_core::text::Revealed;
use askback_gate::BadUsage;
use askback_gate::Exit;

/// Check a deployment from outside, and say how to mend what fails
///
/// It reads ASKBACK_URL and ASKBACK_KEY, sends a test question, and cancels it once it has gone out.
#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 nothing failed (there may be warnings), 2 bad usage, 5 a check failed."
)]
pub(crate) struct Doctor {
    /// Also check the sender, DMARC, the SES and SMS sandboxes, the concurrency quota, the domain and Slack of this stack,
    /// with your AWS credentials and region
    #[arg(long, value_name = "NAME")]
    stack: Option<String>,
}

enum Finding {
    Fine(String),
    /// It works, within a limit that the operator should know of.
    Warning {
        fact: String,
        mend: String,
    },
    Failure {
        cause: String,
        mend: String,
    },
}

impl Finding {
    fn warning(fact: impl Into<String>, mend: impl Into<String>) -> Self {
        Self::Warning { fact: fact.into(), mend: mend.into() }
    }

    fn failure(cause: impl Into<String>, mend: impl Into<String>) -> Self {
        Self::Failure { cause: cause.into(), mend: mend.into() }
    }
}

/// Prints each finding as it comes, since the test question takes a while.
#[derive(Default)]
struct Findings {
    has_failure: bool,
}

impl Findings {
    /// False for a failure.
    fn add(&mut self, check: &str, finding: Finding) -> bool {
        let (mark, text, mend) = match &finding {
            Finding::Fine(fact) => ("ok", fact, None),
            Finding::Warning { fact, mend } => ("warn", fact, Some(mend)),
            Finding::Failure { cause, mend } => ("FAIL", cause, Some(mend)),
        };
        println!("{mark:<5} {check:<12} {}", Revealed(text));
        mend.inspect(|mend| println!("{:<18} Mend: {}", "", Revealed(mend)));
        let failed = matches!(finding, Finding::Failure { .. });
        self.has_failure |= failed;
        !failed
    }
}

impl Doctor {
    pub(crate) async fn run(self) -> Result<Exit> {
        let (client, findings) = (environment::client()?, &mut Findings::default());
        let is_on_aws = self.stack.is_some() || !client.api.is_loopback();
        server::check(&client, is_on_aws, findings).await;
        let mut slack = SlackApp::from_settings().map_err(|error| BadUsage(error.to_string()))?;
        match &self.stack {
            Some(stack) => slack = aws::check(stack.trim(), findings).await?.or(slack),
            None if is_on_aws => {
                println!("Add --stack NAME to check the sender, DMARC and the AWS account too.")
            }
            None => {}
        }
        if let Some(app) = &slack {
            slack::check(app, &client, findings).await;
        }
        Ok(if findings.has_failure { Exit::Fault } else { Exit::Success })
    }
}
