//! The `askback` command.

mod admin;
mod ask;
mod context_flags;
mod doctor;
mod environment;
mod feedback;
mod hook;
mod last_word;
mod notify;
mod run;
mod serve;
mod signals;
mod wait;
mod wrap;

use std::io::Write;
use std::process::ExitCode;

use askback_gate::Exit;
use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use crate::last_word::explain_error;

/// A line from AI agents to a person.
#[derive(Parser)]
#[command(name = "askback", version)]
enum Command {
    Serve(serve::Serve),
    Ask(ask::Ask),
    Wait(wait::Wait),
    Notify(notify::Notify),
    Run(run::Run),
    #[command(subcommand)]
    Hook(hook::Hook),
    Wrap(wrap::Wrap),
    #[command(subcommand)]
    Feedback(feedback::Feedback),
    Doctor(doctor::Doctor),
    #[command(subcommand)]
    Admin(admin::Admin),
    /// Print the completion script for a shell
    Completions {
        shell: Shell,
    },
}

#[tokio::main]
async fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Serve(serve) => serve.run().await,
        Command::Ask(ask) => ask.run().await,
        Command::Wait(wait) => wait.run().await,
        Command::Notify(notify) => notify.run().await,
        Command::Feedback(feedback) => feedback.run().await,
        Command::Run(run) => run.run().await,
        Command::Hook(hook) => hook.run().await,
        Command::Wrap(wrap) => wrap.run().await,
        Command::Doctor(doctor) => doctor.run().await,
        Command::Completions { shell } => completions(shell),
        Command::Admin(admin) => admin.run().await,
    };
    let exit = result.unwrap_or_else(|error| {
        explain_error(&error);
        Exit::of(&error)
    });
    ExitCode::from(exit as u8)
}

fn completions(shell: Shell) -> anyhow::Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Command::command(), "askback", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Exit::Success)
}
