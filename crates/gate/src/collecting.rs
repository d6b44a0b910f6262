//! A question that outlasts one wait. The same call finds it again by its key, and the server gives
//! its answer to one call alone.

use anyhow::Result;
use askback_core::asking::Status;
use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use crate::approval::Approval;
use crate::asked::Asked;
use crate::client::Client;
use crate::verdict::Verdict;
use crate::waiting::outcome;

const TAKEN: &str = "Not approved: an identical call has used the approval, which covers one call.";

pub enum Collected {
    /// For this call, and for no other.
    Approved,
    /// With what to tell the agent.
    Refused(String),
    /// The question stays open.
    Pending,
}

impl Client {
    /// Asks, unless the question of the same `call` is open or its answer is still to be collected.
    /// `call` is all that would run, with its secrets. It is not sent.
    pub async fn ask_about(&self, call: String, mut arguments: Value) -> Result<Asked> {
        arguments["call_key"] = self.fingerprint(&call).into();
        self.ask(arguments).await
    }

    /// Waits for the outcome, and spends it.
    pub async fn collect(&self, asked: Asked, deadline: Instant) -> Result<Collected> {
        let Ok(closed) = timeout_at(deadline, outcome(self, asked, "")).await else {
            return Ok(Collected::Pending);
        };
        let verdict = Verdict::on(closed?, &Approval::yes());
        let (id, has_expired) = (verdict.closed.id, verdict.closed.status == Status::Expired);
        let Some(refusal) = verdict.refusal() else {
            let is_ours = self.spend(id).await?;
            return Ok(if is_ours {
                Collected::Approved
            } else {
                Collected::Refused(TAKEN.into())
            });
        };
        // So that the next such call is asked about anew. If this is lost, it is refused once more.
        if !has_expired {
            _ = self.spend(id).await;
        }
        Ok(Collected::Refused(refusal))
    }
}
