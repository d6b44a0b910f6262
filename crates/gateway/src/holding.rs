//! A call that does not pass at once, from its arrival to its release or refusal. Each has a task of
//! its own, so other messages go on meanwhile.

use std::sync::Arc;
use std::time::Duration;

use askback_core::access::{Digest, random_text};
use askback_feedback::tool::NAME as SEND_FEEDBACK;
use askback_gate::Collected;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use crate::feedback;
use crate::message::{Id, Message};
use crate::question::Call;
use crate::relay::{Awaited, Relay};
use crate::reply::Request;
use crate::rules::Rule;

/// Clients give up on a call at 60 s.
const PATIENCE: Duration = Duration::from_secs(45);
const LISTING_PATIENCE: Duration = Duration::from_secs(3);
/// For the calls that were stopped to withdraw their questions.
const TIDYING: Duration = Duration::from_secs(10);
const MOST_CALLS: usize = 100;

const NO_WAY_ROUND: &str = "Do not reach the same end another way.";
const STILL_PENDING: &str = "Its question is still pending: the person has been asked, and has not \
    answered yet. To keep waiting, make the same call again, with the same arguments.";

enum Fate {
    Passes(Awaited),
    Answered(String),
}

impl Relay {
    /// Fails with the reply to a call that there is no room for.
    pub(crate) fn hold(self: &Arc<Self>, request: Request, line: String) -> Result<(), String> {
        let held = &mut self.state().held;
        if held.calls.len() >= MOST_CALLS {
            return Err(request.did_not_run(&format!("{MOST_CALLS} calls are waiting already.")));
        }
        held.count += 1;
        let (relay, number, stop) = (self.clone(), held.count, CancellationToken::new());
        held.calls.insert(number, (request.clone(), stop.clone()));
        while held.tasks.try_join_next().is_some() {}
        held.tasks.spawn(async move {
            let Ok(message) = Message::read(&line) else { return };
            match relay.fate(&request, &message, &stop).await {
                Fate::Passes(awaited) => relay.release(number, line, awaited).await,
                Fate::Answered(reply) => {
                    if relay.state().held.calls.remove(&number).is_some() {
                        relay.tell(reply).await;
                    }
                }
            }
        });
        Ok(())
    }

    /// Each gets an error, and every open question is withdrawn.
    pub(crate) async fn end_held_calls(&self, why: &str) {
        let (calls, tasks) = {
            let held = &mut self.state().held;
            (std::mem::take(&mut held.calls), std::mem::take(&mut held.tasks))
        };
        calls.values().for_each(|(_, stop)| stop.cancel());
        for (request, _) in calls.into_values() {
            self.tell(request.did_not_run(&format!("Its question is withdrawn, since {why}.")))
                .await;
        }
        _ = timeout(TIDYING, tasks.join_all()).await;
        self.approvals.withdraw_the_rest().await;
    }

    async fn release(&self, number: u64, line: String, awaited: Awaited) {
        self.pass_on_if(line, |state| {
            let Some((Request { id, .. }, _)) = state.held.calls.remove(&number) else {
                return false;
            };
            // Under an id that was used before, another call's response could pass for this one's.
            let is_reused =
                state.in_flight.contains_key(&id.key()) || state.cancelled.contains(&id.key());
            state
                .in_flight
                .insert(id.key(), (id, if is_reused { Awaited::Nothing } else { awaited }));
            true
        })
        .await;
    }

    async fn fate(
        &self,
        request: &Request,
        message: &Message<'_>,
        stop: &CancellationToken,
    ) -> Fate {
        let (deadline, params) = (Instant::now() + PATIENCE, &message.params);
        let tool = message.tool.as_deref().unwrap_or_default();
        let refused = |why: String| Fate::Answered(request.did_not_run(&why));
        let rule = self.rules.about(tool);
        if rule == Rule::Deny {
            return refused(format!("The gateway's settings deny this tool. {NO_WAY_ROUND}"));
        }
        let name = Digest::of(format!("{tool:?}{:?}", params.get("arguments"))).to_string();
        if self.state().held.continues(&name, params) {
            return Fate::Passes(Awaited::ApprovedCall(name));
        }

        if self.state().catalogue.description(tool).is_none() {
            stop.run_until_cancelled(timeout(LISTING_PATIENCE, self.list_tools(message))).await;
        }
        let (description, is_ours, server, client) = {
            let known = &self.state().catalogue;
            let is_ours =
                self.adds_feedback && tool == SEND_FEEDBACK && known.is_whole && !known.has(tool);
            (known.description(tool).flatten(), is_ours, known.server.clone(), known.client.clone())
        };
        if is_ours {
            let receipt = feedback::report(&self.approvals.askback, params, server, client).await;
            return Fate::Answered(request.result(receipt));
        }
        if rule == Rule::Allow {
            return Fate::Passes(Awaited::Nothing);
        }

        let (server_name, server_address) = (self.server_name(), &self.server_address);
        let server_identity = &self.server_identity;
        let call = Call { tool, params, description, server_name, server_address, server_identity };
        match self.approvals.decide(&call, deadline, stop).await {
            Ok(Collected::Approved) => Fate::Passes(Awaited::ApprovedCall(name)),
            Ok(Collected::Refused(why)) => refused(format!("{why}\n{NO_WAY_ROUND}")),
            Ok(Collected::Pending) => refused(STILL_PENDING.into()),
            Err(error) => refused(format!("Not approved: {error:#}\n{NO_WAY_ROUND}")),
        }
    }

    /// For a client that calls a tool without listing it. It speaks the revision of that `call`.
    async fn list_tools(&self, call: &Message<'_>) {
        let mut params = json!({});
        if let Some(Value::Object(mut meta)) = call.stateless_meta() {
            meta.remove("progressToken");
            params["_meta"] = meta.into();
        }
        loop {
            let (id, (asker, next)) =
                (json!(format!("askback-{}", random_text())), oneshot::channel());
            let request =
                json!({"jsonrpc": "2.0", "id": id, "method": "tools/list", "params": params});
            let id = Id(id.to_string());
            self.pass_on_if(request.to_string(), |state| {
                state.in_flight.insert(id.key(), (id, Awaited::OwnTools(asker)));
                true
            })
            .await;
            let Ok(Some(cursor)) = next.await else { return };
            params["cursor"] = cursor;
        }
    }
}
