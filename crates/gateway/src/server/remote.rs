//! A server at a URL, over Streamable HTTP. A message is posted once, and never again.

use std::collections::HashMap;
use std::pin::pin;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use futures_util::{StreamExt, stream};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap};
use reqwest::{Client, Method, RequestBuilder, Response, StatusCode, redirect};
use serde_json::Value;
use sse_stream::SseStream;
use tokio::sync::mpsc;
use tokio::task::{AbortHandle, JoinHandle, JoinSet};
use tokio::time::{sleep, timeout};
use url::Url;

use super::headers::{Headers, SESSION};
use super::{Ends, Event};
use crate::json::{Object, items};
use crate::message::{Id, Message};
use crate::{MESSAGE_BYTES, reply};

const EVENT_STREAM: &str = "text/event-stream";
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// For a message that later ones must not overtake.
const ORDER_PATIENCE: Duration = Duration::from_secs(30);
const FAREWELL_PATIENCE: Duration = Duration::from_secs(1);
/// Before a stream is opened again, unless the server names another pause.
const PAUSE: Duration = Duration::from_secs(1);
const MOST_REDIRECTS: usize = 5;

struct Remote {
    http: Client,
    url: Url,
    headers: Mutex<Headers>,
    events: mpsc::Sender<Event>,
}

/// One stream of events, over as many connections as it takes.
struct Reading {
    /// The request that it ends by answering, with its method.
    request: Option<(Id, String)>,
    last_event: Option<String>,
    pause: Duration,
}

pub(super) fn start(url: &Url, headers: &HeaderMap, ends: Ends) -> Result<JoinHandle<()>> {
    // Any other redirect would lose the body, or give the headers away.
    let origin = url.origin();
    let redirects = redirect::Policy::custom(move |next| {
        let is_safe = matches!(next.status().as_u16(), 307 | 308) && next.url().origin() == origin;
        if is_safe && next.previous().len() <= MOST_REDIRECTS { next.follow() } else { next.stop() }
    });
    let http = Client::builder()
        .user_agent(concat!("askback/", env!("CARGO_PKG_VERSION")))
        .default_headers(headers.clone())
        .redirect(redirects)
        .connect_timeout(CONNECT_TIMEOUT);
    let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
    let http = if is_local { http.no_proxy() } else { http }.build()?;

    let Ends { input, events, stopped } = ends;
    let remote = Arc::new(Remote { http, url: url.clone(), headers: Mutex::default(), events });
    Ok(tokio::spawn(async move {
        tokio::select! {
            () = remote.post_each(input) => {}
            _ = stopped => {}
        }
        if remote.headers().session.is_some() {
            _ = remote.request(Method::DELETE, None).timeout(FAREWELL_PATIENCE).send().await;
        }
    }))
}

impl Remote {
    /// Requests go side by side. Anything else is done before the next message goes.
    async fn post_each(self: &Arc<Self>, mut input: mpsc::Receiver<String>) {
        let (mut requests, mut listening) = (JoinSet::new(), JoinSet::new());
        // Each with whether it is stateless.
        let mut open = HashMap::<String, (AbortHandle, bool)>::new();
        while let Some(line) = input.recv().await {
            while requests.try_join_next().is_some() {}
            open.retain(|_, (request, _)| !request.is_finished());
            let message = Message::read(&line).ok();
            let (post, method) =
                (self.clone().post(line.clone()), message.as_ref().map(|it| it.method.as_deref()));
            match (method, message.as_ref().and_then(Message::request_id)) {
                (Some(Some("notifications/cancelled")), _)
                    if let Some(id) =
                        message.as_ref().and_then(|it| Id::of(&it.params, "requestId"))
                        && let Some((request, is_stateless)) = open.remove(&id.key()) =>
                {
                    // With no session, closing a request's connection is what cancels it.
                    if !is_stateless {
                        _ = timeout(ORDER_PATIENCE, post).await;
                    }
                    request.abort()
                }
                (Some(Some("initialize")), _) => post.await,
                (Some(_), None) => _ = timeout(ORDER_PATIENCE, post).await,
                (_, id) => {
                    let is_stateless =
                        message.as_ref().is_some_and(|it| it.stateless_meta().is_some());
                    let request = requests.spawn(post);
                    open.extend(id.map(|id| (id.key(), (request, is_stateless))));
                }
            }
            if method == Some(Some("notifications/initialized")) && listening.is_empty() {
                listening.spawn(self.clone().listen());
            }
        }
        requests.join_all().await;
    }

    async fn post(self: Arc<Self>, line: String) {
        let message = Message::read(&line).ok();
        let request = message.as_ref().and_then(|it| it.id.clone().zip(it.method.clone()));
        let batch = items(&line).unwrap_or_default().into_iter().flat_map(Message::read);
        let in_a_batch = Vec::from_iter(batch.filter_map(|it| it.request_id().cloned()));
        let post = self.request(Method::POST, message.as_ref());
        let post = post.header(CONTENT_TYPE, "application/json").body(line);
        let mut reading = Reading { request, last_event: None, pause: PAUSE };
        let Err(error) = self.exchange(post, &mut reading).await else { return };
        for id in reading.request.map(|(id, _)| id).into_iter().chain(in_a_batch) {
            self.emit(Event::Message(reply::failure(&id, &format!("{error:#}")).into())).await;
        }
    }

    async fn exchange(&self, post: RequestBuilder, reading: &mut Reading) -> Result<()> {
        let mut response = self.send(post).await?;
        if !is_a_stream(&response) {
            return self.read_whole(response, reading).await;
        }
        // A server may end the connection and keep the stream, for as long as each brings news.
        loop {
            let before = reading.last_event.clone();
            let read = self.read_events(response, reading).await;
            if reading.request.is_none() {
                return Ok(());
            }
            if reading.last_event == before {
                return read.and(Err(anyhow!("the server ended its stream with no response")));
            }
            sleep(reading.pause).await;
            response = self.send(self.reopen(reading)).await?;
        }
    }

    /// For what the server says unasked. One that has nothing to say refuses the stream.
    async fn listen(self: Arc<Self>) {
        let mut reading = Reading { request: None, last_event: None, pause: PAUSE };
        loop {
            match self.reopen(&reading).send().await {
                Ok(response) if is_a_stream(&response) => {
                    _ = self.read_events(response, &mut reading).await
                }
                Ok(response) if !response.status().is_server_error() => return,
                Ok(_) => {}
                Err(error) => _ = self.unreachable(error).await,
            }
            sleep(reading.pause).await;
        }
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let had_a_session = self.headers().session.is_some();
        let response = match request.send().await {
            Ok(response) => response,
            Err(error) => return Err(self.unreachable(error).await),
        };
        if let Some(session) = response.headers().get(SESSION) {
            self.headers().session = Some(session.clone());
        }
        if response.status() == StatusCode::NOT_FOUND && had_a_session {
            self.emit(Event::Ended("the server has ended its session".into())).await;
        }
        Ok(response)
    }

    async fn unreachable(&self, error: reqwest::Error) -> anyhow::Error {
        let is_down = error.is_connect();
        let error = anyhow!(error.without_url()).context("the server cannot be reached");
        if is_down {
            self.emit(Event::Unreachable(format!("{error:#}"))).await;
        }
        error
    }

    async fn read_whole(&self, mut response: Response, reading: &mut Reading) -> Result<()> {
        let (status, mut body) = (response.status(), Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
            body.extend(chunk);
            ensure!(body.len() <= MESSAGE_BYTES, too_long());
        }
        let body = String::from_utf8(body).unwrap_or_default();
        let (message, is_for_one) =
            (Object::parse(&body).unwrap_or_default(), reading.request.is_some());
        if status.is_success() && body.trim_start().starts_with(['{', '[']) {
            self.deliver(&body, reading).await;
        } else if let Some(((id, _), error)) =
            reading.request.as_ref().zip(message.read::<Value>("error"))
            && error["code"].is_i64()
        {
            // An error of the transport may name no request, and the client must hear it.
            self.deliver(&reply::response(Some(id), "error", &error), reading).await;
        }
        match status.as_u16() {
            _ if reading.request.is_none() && (is_for_one || status.is_success()) => Ok(()),
            401 | 403 => bail!("the server answered {status}; give it a credential with --header"),
            _ => bail!("the server answered {status}, with no response"),
        }
    }

    async fn read_events(&self, response: Response, reading: &mut Reading) -> Result<()> {
        let since_an_event = AtomicUsize::new(0);
        let chunks = stream::try_unfold(response, async |mut response| {
            let chunk =
                response.chunk().await.map_err(|it| std::io::Error::other(it.without_url()))?;
            let bytes = chunk.as_ref().map_or(0, |chunk| chunk.len());
            match since_an_event.fetch_add(bytes, Relaxed) <= MESSAGE_BYTES {
                true => Ok(chunk.map(|chunk| (chunk, response))),
                false => Err(std::io::Error::other(too_long())),
            }
        });
        let (mut events, is_for_a_request) =
            (pin!(SseStream::from_bytes_stream(chunks)), reading.request.is_some());
        while let Some(event) = events.next().await {
            let event = event.context("the server's stream broke")?;
            since_an_event.store(0, Relaxed);
            reading.last_event = event.id.or(reading.last_event.take());
            reading.pause = event.retry.map_or(reading.pause, Duration::from_millis);
            let is_a_message = event.event.is_none_or(|kind| kind == "message");
            if let Some(data) = event.data.filter(|data| is_a_message && !data.trim().is_empty()) {
                self.deliver(&data, reading).await;
            }
            if is_for_a_request && reading.request.is_none() {
                break;
            }
        }
        Ok(())
    }

    async fn deliver(&self, json: &str, reading: &mut Reading) {
        if let Ok(message) = Object::parse(json)
            && message.get("method").is_none()
            && let Some((_, method)) = reading.request.take()
        {
            self.headers().note(&method, &message);
        }
        // In JSON, a line end can only be space between values.
        self.emit(Event::Message(json.trim().replace(['\r', '\n'], " ").into())).await;
    }

    fn reopen(&self, reading: &Reading) -> RequestBuilder {
        let get = self.request(Method::GET, None);
        reading.last_event.iter().fold(get, |get, id| get.header("last-event-id", id))
    }

    fn request(&self, method: Method, message: Option<&Message<'_>>) -> RequestBuilder {
        let request = self.http.request(method, self.url.clone());
        self.headers()
            .add_to(request.header(ACCEPT, format!("application/json, {EVENT_STREAM}")), message)
    }

    async fn emit(&self, event: Event) {
        _ = self.events.send(event).await;
    }

    fn headers(&self) -> MutexGuard<'_, Headers> {
        self.headers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn is_a_stream(response: &Response) -> bool {
    let kind = response.headers().get(CONTENT_TYPE);
    response.status().is_success()
        && kind.is_some_and(|it| it.as_bytes().starts_with(EVENT_STREAM.as_bytes()))
}

fn too_long() -> String {
    format!("the server sent a message of over {} MiB", MESSAGE_BYTES >> 20)
}
