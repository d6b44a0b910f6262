//! Counts what the SDK sends to the table.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use askback_local::Intercept;
use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, SharedHttpConnector,
};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use serde_json::Value;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Usage {
    pub(crate) requests: usize,
    /// Of the bodies, both ways.
    pub(crate) bytes: usize,
    pub(crate) read_units: f64,
    pub(crate) write_units: f64,
    pub(crate) slowest_read: Duration,
    pub(crate) slowest_write: Duration,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Meter(Arc<State>);

#[derive(Debug, Default)]
struct State {
    table: OnceLock<SharedHttpConnector>,
    usage: Mutex<Usage>,
    asks_for_units: AtomicBool,
}

impl Meter {
    pub(crate) fn intercept(&self) -> Intercept {
        let meter = self.clone();
        Box::new(|table| {
            meter.0.table.get_or_init(|| table);
            SharedHttpConnector::new(meter)
        })
    }

    /// It slows each request, so only a count should ask for it.
    pub(crate) fn ask_for_units(&self) {
        self.0.asks_for_units.store(true, Ordering::Relaxed);
    }

    /// The usage since the last time that this was called.
    pub(crate) fn take(&self) -> Usage {
        std::mem::take(&mut self.0.usage.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl HttpConnector for Meter {
    fn call(&self, mut request: HttpRequest) -> HttpConnectorFuture {
        let (state, table) =
            (self.0.clone(), self.0.table.get().expect("it is set before any request"));
        let Some(target) = request.headers().get("x-amz-target") else {
            return table.call(request);
        };
        let is_a_read = target.ends_with(".GetItem") || target.ends_with(".Query");
        let (body, with_units) = (
            request.body().bytes().unwrap_or_default(),
            state.asks_for_units.load(Ordering::Relaxed),
        );
        let sent = body.len();
        if with_units {
            *request.body_mut() =
                [br#"{"ReturnConsumedCapacity":"TOTAL","#, &body[1..]].concat().into();
        }

        let (start, response) = (Instant::now(), table.call(request));
        HttpConnectorFuture::new(async move {
            let response = response.await?;
            let body = response.body().bytes().unwrap_or_default();
            let units = if with_units { units(body) } else { 0.0 };
            let mut usage = state.usage.lock().unwrap_or_else(PoisonError::into_inner);
            usage.requests += 1;
            usage.bytes += sent + body.len();
            if is_a_read {
                usage.read_units += units;
                usage.slowest_read = usage.slowest_read.max(start.elapsed());
            } else {
                usage.write_units += units;
                usage.slowest_write = usage.slowest_write.max(start.elapsed());
            }
            Ok(response)
        })
    }
}

/// A write that fails its condition reports none, and is billed one.
fn units(response: &[u8]) -> f64 {
    let consumed =
        &serde_json::from_slice::<Value>(response).unwrap_or_default()["ConsumedCapacity"];
    consumed.get(0).unwrap_or(consumed)["CapacityUnits"].as_f64().unwrap_or(1.0)
}
