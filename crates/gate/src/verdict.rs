//! One question, from asking it to the verdict.

use std::future::pending;
use std::pin::{Pin, pin};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use askback_core::asking::{Party, Status};
use askback_core::id::QuestionId;
use askback_core::people::Language;
use askback_core::text::Text;
use askback_views::Wording;
use futures_util::FutureExt;
use serde_json::Value;
use tokio::time::{sleep, timeout};

use crate::approval::Approval;
use crate::asked::Asked;
use crate::client::Client;
use crate::exit::{Abandoned, Exit};
use crate::waiting::outcome;

/// With the time to cancel, it is within a hook's margin of 15 s.
const LAST_CHANCE: Duration = Duration::from_secs(8);

pub struct Verdict {
    pub closed: Asked,
    /// Only a plain approval is `Success`.
    pub exit: Exit,
    stopped: Option<Stop>,
}

/// Why the command gave up before the outcome.
#[derive(Clone, Copy)]
enum Stop {
    Interrupted,
    TimedOut,
}

impl Stop {
    /// For the script or the agent.
    fn reason(self) -> String {
        self.told_in(Wording(Language::English))
    }

    fn told_in(self, words: Wording) -> String {
        match self {
            Self::Interrupted => words.command_interrupted(),
            Self::TimedOut => words.command_timed_out(),
        }
    }
}

/// Asks, and waits for the outcome. Giving up, on an interruption, a lasting fault or once `patience`
/// has run out, cancels the question.
pub async fn pass(
    client: &Client,
    words: Wording,
    arguments: Value,
    approval: &Approval,
    interrupted: impl Future<Output = ()>,
    patience: Option<Duration>,
) -> Result<Verdict> {
    let timed_out = patience.map(sleep);
    let mut stopped = pin!(async {
        tokio::select! {
            () = interrupted => Stop::Interrupted,
            () = async { if let Some(time) = timed_out { time.await } else { pending().await } } => Stop::TimedOut,
        }
    });
    let (id, stop) = match open(client, arguments, stopped.as_mut()).await? {
        (asked, Some(stop)) => (asked.id, stop),
        (asked, None) => {
            let id = asked.id;
            tokio::select! {
                // An answer may have come too, but whoever interrupted no longer wants to go on.
                biased;
                stop = stopped => (id, stop),
                closed = outcome(client, asked, "Ctrl-C cancels.") => {
                    if closed.is_err() {
                        _ = client.cancel(id, &words.command_lost_touch()).await;
                    }
                    return Ok(Verdict::on(closed?, approval));
                }
            }
        }
    };
    let closed = give_up(client, words, id, stop).await?;
    Ok(match stop {
        // The answer came in time, since the last look.
        Stop::TimedOut if closed.status == Status::Answered => Verdict::on(closed, approval),
        _ => Verdict { closed, exit: Exit::Cancelled, stopped: Some(stop) },
    })
}

/// Asks, and leaves the question for [`resume`]. An interruption before that cancels it.
pub async fn leave_open(
    client: &Client,
    words: Wording,
    arguments: Value,
    interrupted: impl Future<Output = ()>,
) -> Result<Asked> {
    let stopped = pin!(interrupted.map(|()| Stop::Interrupted));
    let (asked, stop) = open(client, arguments, stopped).await?;
    let Some(stop) = stop else { return Ok(asked) };
    give_up(client, words, asked.id, stop).await?;
    bail!(Abandoned(format!("{} Its question was cancelled.", stop.reason())))
}

/// Waits for a question that was asked elsewhere. Neither a fault nor dropping this cancels it.
pub async fn resume(client: &Client, asked: Asked, approval: &Approval) -> Result<Verdict> {
    let closed = outcome(client, asked, "Ctrl-C leaves the question open.").await?;
    Ok(Verdict::on(closed, approval))
}

/// Gives the new question, and the stop if one came meanwhile.
async fn open(
    client: &Client,
    arguments: Value,
    mut stopped: Pin<&mut impl Future<Output = Stop>>,
) -> Result<(Asked, Option<Stop>)> {
    if let Some(stop) = stopped.as_mut().now_or_never() {
        bail!(Abandoned(format!("{} Nobody was asked.", stop.reason())));
    }
    let mut asking = pin!(client.ask(arguments));
    let stop = tokio::select! {
        asked = &mut asking => return Ok((asked?, None)),
        stop = stopped => stop,
    };
    // The request may be on its way, and only its reply names the question.
    match timeout(LAST_CHANCE, asking).await {
        Ok(Ok(asked)) => Ok((asked, Some(stop))),
        _ => bail!(Abandoned(format!(
            "{} The server had not confirmed the question, which may be open.",
            stop.reason()
        ))),
    }
}

async fn give_up(client: &Client, words: Wording, id: QuestionId, stop: Stop) -> Result<Asked> {
    let closed = client.cancel(id, &stop.told_in(words)).await;
    closed.with_context(|| format!("{} Its question could not be cancelled", stop.reason()))
}

impl Verdict {
    pub(crate) fn on(closed: Asked, approval: &Approval) -> Self {
        Self { exit: approval.judge(&closed), closed, stopped: None }
    }

    /// Whether the person answered, and the command was still waiting for that.
    pub fn is_an_answer(&self) -> bool {
        matches!(self.exit, Exit::Success | Exit::Refused)
    }

    /// `None` for an approval.
    pub fn refusal(&self) -> Option<String> {
        let Asked { status, choice, comment, edited, cancelled_by, reason, .. } = &self.closed;
        let reason = reason.as_ref().map(|reason| format!(" {reason}")).unwrap_or_default();
        let edits = match Vec::from_iter(edited.iter().map(Text::to_string)).join(", ") {
            names if names.is_empty() => names,
            names => format!(", after changes to {names}"),
        };
        let why = match (self.stopped, status, choice, comment) {
            _ if self.exit == Exit::Success => return None,
            (Some(stop), ..) => format!("the question was cancelled. {}", stop.reason()),
            (_, Status::Answered, Some(choice), Some(comment)) => {
                format!("the answer was \"{choice}\"{edits}, with a comment: {comment}")
            }
            (_, Status::Answered, Some(choice), None) => {
                format!("the answer was \"{choice}\"{edits}.")
            }
            (_, Status::Answered, None, Some(comment)) => {
                format!("the answer was a comment: {comment}")
            }
            (_, Status::Expired, ..) => "nobody answered in time.".into(),
            _ if *cancelled_by == Some(Party::Person) && self.closed.json.get("team").is_some() => {
                reason.trim().into()
            }
            _ if *cancelled_by == Some(Party::Person) => {
                format!("the question was dismissed.{reason}")
            }
            _ => format!("the question was cancelled.{reason}"),
        };
        Some(format!("Not approved: {why}"))
    }
}
