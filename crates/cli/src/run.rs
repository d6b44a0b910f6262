//! `askback run`

use std::env;
use std::ffi::OsString;
use std::process::Command;

use anyhow::{Context, Result};
use askback_gate::{Approval, ApprovalRequest, Exit, Subject, command_line, whereabouts};

use crate::context_flags::QuestionFlags;
use crate::environment;
use crate::last_word::explain;
use crate::signals::interruption;

/// Of GitLab, CircleCI, Buildkite and Jenkins.
const JOB_URLS: [&str; 4] = ["CI_JOB_URL", "CIRCLE_BUILD_URL", "BUILDKITE_BUILD_URL", "BUILD_URL"];

/// Run a command only once the person has approved it
///
/// They are shown the command with its secrets masked, the folder, the host and the CI job. It runs
/// with no shell, and keeps its arguments, standard streams and signals. Approval covers the
/// command line, not the files that it reads.
///
/// It reads ASKBACK_URL and ASKBACK_KEY. Interrupting it cancels the question.
#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: the command's own once it runs. Before that, 1 refused (an approval with a \
    comment too), 2 bad usage, 3 expired, 4 cancelled, 5 fault."
)]
pub(crate) struct Run {
    #[command(flatten)]
    flags: QuestionFlags,
    /// The program and its arguments
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<OsString>,
}

impl Run {
    pub(crate) async fn run(self) -> Result<Exit> {
        let (client, context) = (environment::client()?, self.flags.context.read()?);
        let interrupted = interruption()?;
        let words = client.wording().await;
        let folder = env::current_dir().context("cannot tell the current folder")?;
        let (folder, command) = (folder.display().to_string(), command_line(&self.command));
        let mut facts = whereabouts(Some(folder.clone()), words);
        facts.extend(ci_job().map(|url| (words.job_label(), url)));
        facts.extend(context.map(|context| (words.context_label(), context.as_written().into())));

        let request = ApprovalRequest {
            subject: Subject::Command(command.clone()),
            facts,
            agent_name: "askback run",
            note: words.comment_refuses(),
        };
        let mut arguments = request.arguments(words)?;
        arguments["scope"] = client.scope_of_a_command(&command, &folder, "").into();
        arguments["expires_in_minutes"] = self.flags.expires_in_minutes.into();
        let verdict =
            askback_gate::pass(&client, words, arguments, &Approval::yes(), interrupted, None)
                .await?;
        if let Some(refusal) = verdict.refusal() {
            explain(&refusal);
            return Ok(verdict.exit);
        }
        let program = &self.command[0];
        Err(hand_over(Command::new(program).args(&self.command[1..])))
            .with_context(|| format!("approved, but {} could not be started", program.display()))
    }
}

fn ci_job() -> Option<String> {
    let var = |name| env::var(name).ok().filter(|value| !value.is_empty());
    let on_github = || {
        Some(format!(
            "{}/{}/actions/runs/{}",
            var("GITHUB_SERVER_URL")?,
            var("GITHUB_REPOSITORY")?,
            var("GITHUB_RUN_ID")?
        ))
    };
    on_github().or_else(|| JOB_URLS.into_iter().find_map(var))
}

/// Returns only if the program cannot be started. Becoming it leaves nothing to forward.
#[cfg(unix)]
fn hand_over(command: &mut Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(command)
}

#[cfg(windows)]
fn hand_over(command: &mut Command) -> std::io::Error {
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(Exit::Fault as i32)),
        Err(error) => error,
    }
}
