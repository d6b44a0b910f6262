//! `askback hook`. Each client lets a call through when its hook crashes, is late or replies in
//! another client's format. So every way out of here is a decision, or exit code 2 with a reason,
//! which they all take as a denial.

mod agent_client;
mod call;
mod filter;
mod questions;
mod shell;

use std::io::{Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use askback_core::people::Expiry;
use askback_gate::{Approval, BadUsage, Client, Collected, Exit, Verdict};
use askback_views::Wording;
use futures_util::future::OptionFuture;
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout_at};

use self::agent_client::{AgentClient, Decision, Event};
use self::call::Call;
use self::filter::Filter;
use self::questions::Questions;
use crate::environment;
use crate::last_word::explain_error;
use crate::signals::any_order_to_stop;

const INPUT_BYTES: u64 = 16 * 1024 * 1024;
/// Time to cancel the question and to deny, before the client gives up on the hook.
const MARGIN_SECONDS: u32 = 15;
const STILL_OPEN: &str = "Not approved yet: nobody answered before the timeout. The question stays \
    open, so make exactly the same call again later, and it will get the answer.";

/// Ask before an agent's tool call, as its client's hook
///
/// Only a plain approval allows the call. A refusal, any fault and the timeout deny it, with the
/// person's comment or the cause as the reason. Input that cannot be read, or that is another
/// client's, gives exit code 2. It reads ASKBACK_URL and ASKBACK_KEY.
#[derive(clap::Subcommand)]
pub(crate) enum Hook {
    /// For Claude Code's PreToolUse and PermissionRequest
    ClaudeCode {
        #[command(flatten)]
        flags: Flags,
        /// Also carry AskUserQuestion to the person; with no answer in time, the keyboard has it
        #[arg(long)]
        questions: bool,
    },
    /// For Codex's PreToolUse
    Codex(Flags),
    /// For Gemini CLI's BeforeTool
    Gemini(Flags),
}

#[derive(clap::Args)]
pub(crate) struct Flags {
    #[command(flatten)]
    filter: Filter,
    /// When to deny an unanswered call; keep it 15 s below the hook's own timeout [default: 585, or
    /// 45 for Gemini CLI]
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u32).range(1..=604_800))]
    timeout: Option<u32>,
    /// After the timeout, leave the question open this long; a late Yes then releases one identical call
    #[arg(long, value_name = "MINUTES", value_parser = clap::value_parser!(u16).range(1..=10_080))]
    keep_open: Option<u16>,
}

impl Hook {
    pub(crate) async fn run(self) -> Result<Exit> {
        let decided = match self {
            Self::ClaudeCode { flags, questions } => {
                flags.run(AgentClient::ClaudeCode, questions).await
            }
            Self::Codex(flags) => flags.run(AgentClient::Codex, false).await,
            Self::Gemini(flags) => flags.run(AgentClient::Gemini, false).await,
        };
        decided.map_err(|error| BadUsage(refusal(&error)))?;
        Ok(Exit::Success)
    }
}

impl Flags {
    async fn run(self, agent: AgentClient, carries_questions: bool) -> Result<()> {
        let seconds = self.timeout.unwrap_or(agent.patience_seconds() - MARGIN_SECONDS);
        let deadline = Instant::now() + Duration::from_secs(seconds.into());
        let mut interrupted =
            any_order_to_stop().map(Box::pin).context("it cannot listen for signals");
        let input = tokio::select! {
            input = timeout_at(deadline, read_input()) => input.context("the hook's input never ended")??,
            Some(()) = OptionFuture::from(interrupted.as_mut().ok()) => return Err(anyhow!("it was interrupted")),
        };
        let call = Call::read(&input, agent).inspect_err(|error| {
            // Claude Code ignores exit code 2 at this event.
            if Event::is_permission_request(&input) {
                _ = tell(agent, Event::PermissionRequest, Decision::Deny(refusal(error)));
            }
        })?;
        let event = call.event;

        // In a task of its own, so that even a panic denies.
        let decided = tokio::spawn(async move {
            if carries_questions && call.is_a_question() {
                let carried = async { carry(agent, &call, interrupted?, deadline).await }.await;
                // A question guards nothing, so a fault leaves it to the keyboard.
                return Ok(carried.unwrap_or_else(|error| {
                    explain_error(&error);
                    Decision::Abstain
                }));
            }
            match self.filter.picks(&call)? && !call.needs_the_keyboard() {
                true => approve(agent, &call, interrupted?, deadline, self.keep_open).await,
                false => Ok(Decision::Abstain),
            }
        });
        let decision = decided.await.map_err(Into::into).flatten();
        tell(agent, event, decision.unwrap_or_else(|error| Decision::Deny(refusal(&error))))
    }
}

async fn approve(
    agent: AgentClient,
    call: &Call,
    interrupted: impl Future<Output = ()>,
    deadline: Instant,
    keep_open: Option<u16>,
) -> Result<Decision> {
    let (client, words) = connect(deadline).await?;
    let mut arguments = call.request(agent, words).arguments(words)?;
    arguments["scope"] = call.scope(&client).into();
    let Some(minutes) = keep_open else {
        let verdict = ask(&client, words, arguments, interrupted, deadline).await?;
        return Ok(verdict.refusal().map_or(Decision::Allow, Decision::Deny));
    };

    let waiting = deadline.saturating_duration_since(Instant::now()).as_secs().div_ceil(60);
    arguments["expires_in_minutes"] =
        (waiting + u64::from(minutes)).min(Expiry::MOST_MINUTES.into()).into();
    let collected = async {
        let asking = timeout_at(deadline, client.ask_about(call.exactly(), arguments));
        client.collect(asking.await.context("the server did not answer")??, deadline).await
    };
    let collected = tokio::select! {
        biased;
        () = interrupted => bail!("the hook was interrupted. Its question stays open."),
        collected = collected => collected?,
    };
    Ok(match collected {
        Collected::Approved => Decision::Allow,
        Collected::Refused(why) => Decision::Deny(why),
        Collected::Pending => Decision::Deny(STILL_OPEN.into()),
    })
}

async fn carry(
    agent: AgentClient,
    call: &Call,
    interrupted: impl Future<Output = ()>,
    deadline: Instant,
) -> Result<Decision> {
    let questions = Questions::read(&call.tool_input)?;
    let (client, words) = connect(deadline).await?;
    let arguments = questions.arguments(agent.name(), call.cwd.clone(), words);
    let verdict = ask(&client, words, arguments, interrupted, deadline).await?;
    let Some(answers) = questions.answers(&verdict.closed).filter(|_| verdict.is_an_answer())
    else {
        return Ok(Decision::Abstain);
    };
    let mut input = Value::from(call.tool_input.clone());
    input["answers"] = answers;
    Ok(Decision::Answer(input))
}

async fn connect(deadline: Instant) -> Result<(Client, Wording)> {
    let client = environment::client()?;
    let words =
        timeout_at(deadline, client.wording()).await.context("the server did not answer")?;
    Ok((client, words))
}

async fn ask(
    client: &Client,
    words: Wording,
    mut arguments: Value,
    interrupted: impl Future<Output = ()>,
    deadline: Instant,
) -> Result<Verdict> {
    let patience = deadline.saturating_duration_since(Instant::now());
    // So that it closes by itself even if this process is killed.
    arguments["expires_in_minutes"] = (patience.as_secs() / 60 + 1).into();
    askback_gate::pass(client, words, arguments, &Approval::yes(), interrupted, Some(patience))
        .await
}

/// On a thread that nothing waits for, since a read cannot be cancelled.
async fn read_input() -> Result<Vec<u8>> {
    let (sender, read) = oneshot::channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        _ = sender
            .send(std::io::stdin().take(INPUT_BYTES + 1).read_to_end(&mut bytes).map(|_| bytes));
    });
    let bytes = read.await??;
    ensure!(
        bytes.len() as u64 <= INPUT_BYTES,
        "the hook's input is over {} MiB",
        INPUT_BYTES >> 20
    );
    Ok(bytes)
}

fn refusal(error: &anyhow::Error) -> String {
    format!("Not approved: {error:#}")
}

fn tell(agent: AgentClient, event: Event, decision: Decision) -> Result<()> {
    if let Some(reply) = agent.reply(event, decision) {
        writeln!(std::io::stdout(), "{reply}")?;
    }
    Ok(())
}
