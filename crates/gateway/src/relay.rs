//! What becomes of each message, in both directions.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use askback_feedback::tool::NAME as SEND_FEEDBACK;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use crate::approvals::Approvals;
use crate::catalogue::Catalogue;
use crate::client::Line;
use crate::held::Held;
use crate::json::{Object, items};
use crate::message::{Id, Message, Unreadable};
use crate::reply::{self, Request};
use crate::rules::{Rule, Rules};
use crate::server::Event;
use crate::{Gateway, MESSAGE_BYTES, feedback};

const MOST_CANCELLED: usize = 1_000;

pub(crate) struct Relay {
    pub(crate) rules: Rules,
    pub(crate) approvals: Approvals,
    pub(crate) adds_feedback: bool,
    pub(crate) server_address: String,
    pub(crate) server_identity: String,
    /// For a server that gives no name.
    server_nickname: String,
    to_client: mpsc::Sender<Vec<u8>>,
    /// Once it is cancelled, nothing waits for a client that does not read.
    pub(crate) patience: CancellationToken,
    state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    /// Dropping it closes the server's input.
    pub(crate) to_server: Option<mpsc::Sender<String>>,
    /// The requests that the server has yet to answer, by their ids' keys.
    pub(crate) in_flight: HashMap<String, (Id, Awaited)>,
    /// The latest that were cancelled in flight, which the server may answer all the same.
    pub(crate) cancelled: VecDeque<String>,
    pub(crate) catalogue: Catalogue,
    pub(crate) held: Held,
}

/// What the gateway wants of a response.
pub(crate) enum Awaited {
    Nothing,
    Greeting,
    Tools(Request),
    /// With the call's name in [`Held`].
    ApprovedCall(String),
    /// It made the request itself. It gets the next page's cursor.
    OwnTools(oneshot::Sender<Option<Value>>),
}

impl Relay {
    pub(crate) fn new(gateway: Gateway, to_client: mpsc::Sender<Vec<u8>>) -> Self {
        Self {
            rules: gateway.rules,
            approvals: Approvals::new(gateway.askback),
            adds_feedback: gateway.adds_feedback,
            server_address: gateway.server.address(),
            server_identity: gateway.server.identity(),
            server_nickname: gateway.server.nickname(),
            to_client,
            patience: CancellationToken::new(),
            state: Mutex::default(),
        }
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn server_name(&self) -> String {
        self.state().catalogue.server.name.clone().unwrap_or_else(|| self.server_nickname.clone())
    }

    /// Until the client closes its end.
    pub(crate) async fn serve_the_client(self: &Arc<Self>, mut lines: mpsc::Receiver<Line>) {
        while let Some(line) = lines.recv().await {
            let why = match line.map(String::from_utf8) {
                Some(Ok(line)) => {
                    self.take_from_the_client(line).await;
                    continue;
                }
                Some(Err(_)) => "it is not UTF-8".into(),
                None => format!("it is over {} MiB", MESSAGE_BYTES >> 20),
            };
            self.tell(reply::refusal(None, &why)).await;
        }
    }

    /// Until the server ends, which it gives the cause of.
    pub(crate) async fn serve_the_server(
        self: &Arc<Self>,
        mut events: mpsc::Receiver<Event>,
    ) -> String {
        loop {
            match events.recv().await {
                Some(Event::Message(line)) => {
                    if let Some(line) = self.take_from_the_server(line) {
                        self.tell(line).await;
                    }
                }
                Some(Event::Unreachable(why)) => {
                    let relay = self.clone();
                    tokio::spawn(async move { relay.end_held_calls(&why).await });
                }
                Some(Event::Ended(why)) => return why,
                None => return "the server has ended".into(),
            }
        }
    }

    pub(crate) async fn fail_calls_in_flight(&self, why: &str) {
        let in_flight = std::mem::take(&mut self.state().in_flight);
        for (id, awaited) in in_flight.into_values() {
            if !matches!(awaited, Awaited::OwnTools(_)) {
                self.tell(reply::failure(&id, why)).await;
            }
        }
    }

    /// A client that has gone closes its input too, which ends the gateway.
    pub(crate) async fn tell(&self, message: impl Into<Vec<u8>>) {
        _ = self.patience.run_until_cancelled(self.to_client.send(message.into())).await;
    }

    /// Sends it if `is_still_wanted`, which runs under the same lock as the sending.
    pub(crate) async fn pass_on_if(
        &self,
        line: String,
        is_still_wanted: impl FnOnce(&mut State) -> bool,
    ) {
        let Some(to_server) = self.state().to_server.clone() else { return };
        let room = to_server.reserve().await;
        let mut state = self.state();
        if let (true, Ok(room)) = (is_still_wanted(&mut state), room) {
            room.send(line);
        }
    }

    async fn take_from_the_client(self: &Arc<Self>, line: String) {
        if line.trim().is_empty() {
            return;
        }
        let taken = match items(&line) {
            Some(batch) => self.take_batch(&line, &batch),
            None => self.take_one(&line),
        };
        match taken {
            Ok(true) => self.pass_on_if(line, |_| true).await,
            Ok(false) => {}
            Err(refusal) => self.tell(refusal).await,
        }
    }

    /// Whether it passes now. Fails with the reply to one that never will.
    fn take_one(self: &Arc<Self>, line: &str) -> Result<bool, String> {
        let message = Message::read(line).map_err(|it| reply::refusal(it.id.as_ref(), &it.why))?;
        if !self.must_hold(&message) {
            return Ok(self.note(&message));
        }
        let request = Request::of(&message).ok_or_else(|| {
            reply::refusal(None, "a call that needs approval must be a request, with an `id`")
        })?;
        self.hold(request, line.into()).map(|()| false)
    }

    /// All of it passes, or none.
    fn take_batch(&self, line: &str, batch: &[&str]) -> Result<bool, String> {
        let messages = Vec::from_iter(batch.iter().map(|json| Message::read(json)));
        let objection = messages.iter().find_map(|message| match message {
            Ok(message) if self.must_hold(message) => {
                Some("a call that needs approval must be sent alone")
            }
            Ok(_) if line.trim_end().contains('\r') => {
                Some("it has a carriage return between its values")
            }
            Ok(_) => None,
            Err(Unreadable { why, .. }) => Some(why),
        });
        let Some(why) = objection.map(|why| format!("it came in a batch, and {why}")) else {
            messages.iter().flatten().for_each(|message| _ = self.note(message));
            return Ok(true);
        };
        let ids = messages.iter().filter_map(|message| match message {
            Ok(message) => message.request_id(),
            Err(unreadable) => unreadable.id.as_ref(),
        });
        Err(match Vec::from_iter(ids.map(|id| reply::refusal(Some(id), &why))).join(",") {
            refusals if refusals.is_empty() => reply::refusal(None, &why),
            refusals => format!("[{refusals}]"),
        })
    }

    fn must_hold(&self, message: &Message<'_>) -> bool {
        message.tool.as_ref().is_some_and(|tool| {
            self.rules.about(tool) != Rule::Allow || (self.adds_feedback && tool == SEND_FEEDBACK)
        })
    }

    /// Keeps what its response will need. False for a cancellation of what the server was never sent.
    fn note(&self, message: &Message<'_>) -> bool {
        let mut state = self.state();
        let awaited = match message.method.as_deref() {
            Some("notifications/cancelled") => {
                let Some(id) = Id::of(&message.params, "requestId") else { return true };
                let was_sent = state.in_flight.remove(&id.key()).is_some();
                if was_sent {
                    state.cancelled.push_front(id.key());
                    state.cancelled.truncate(MOST_CANCELLED);
                }
                return was_sent | !state.held.cancel(&id);
            }
            Some("initialize" | "server/discover") => {
                state.catalogue.client = message.params.read("clientInfo").unwrap_or_default();
                Awaited::Greeting
            }
            Some("tools/list") => Request::of(message).map_or(Awaited::Nothing, Awaited::Tools),
            _ => Awaited::Nothing,
        };
        if let Some(id) = message.request_id() {
            state.in_flight.insert(id.key(), (id.clone(), awaited));
        }
        true
    }

    /// `None` for a response to the gateway's own request.
    fn take_from_the_server(&self, line: Vec<u8>) -> Option<Vec<u8>> {
        let json = str::from_utf8(&line).unwrap_or_default();
        let Ok(message) = Object::parse(json) else {
            let batch = items(json).unwrap_or_default().into_iter();
            batch.flat_map(Object::parse).for_each(|message| _ = self.settle(&message));
            return Some(line);
        };
        let (awaited, result) = (self.settle(&message), || message.object("result"));
        let changed = match awaited {
            Awaited::Nothing => None,
            Awaited::Greeting => {
                self.state().catalogue.note_server(&result());
                self.adds_feedback.then(|| feedback::with_the_capability(&message)).flatten()
            }
            Awaited::Tools(request) => {
                let is_the_last = self.note_tools(&message).is_none();
                (self.adds_feedback && is_the_last && !self.state().catalogue.has(SEND_FEEDBACK))
                    .then(|| feedback::with_the_tool(&message, &request, &self.server_name()))
                    .flatten()
            }
            Awaited::ApprovedCall(call) => {
                self.state().held.note_result(call, &result());
                None
            }
            Awaited::OwnTools(asker) => {
                _ = asker.send(self.note_tools(&message));
                return None;
            }
        };
        Some(changed.map_or(line, String::into_bytes))
    }

    fn settle(&self, message: &Object<'_>) -> Awaited {
        let mut state = self.state();
        let answered = match message.read::<String>("method").as_deref() {
            Some("notifications/tools/list_changed") => {
                state.catalogue.forget_tools();
                None
            }
            Some(_) => None,
            None => Id::of(message, "id").and_then(|id| state.in_flight.remove(&id.key())),
        };
        answered.map_or(Awaited::Nothing, |(_, awaited)| awaited)
    }

    /// Any other error says nothing of which tools there are.
    fn note_tools(&self, response: &Object<'_>) -> Option<Value> {
        let is_a_list = response.get("result").is_some() || feedback::lacks_the_method(response);
        is_a_list.then(|| self.state().catalogue.note_tools(&response.object("result"))).flatten()
    }
}
