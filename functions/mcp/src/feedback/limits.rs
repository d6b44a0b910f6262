//! A project's limits on reports. In a burst every report would queue to write the same two counters,
//! so while there is room to spare they are only read, and written once the agent has its receipt.

use std::sync::Arc;

use askback_feedback::Receipt;
use askback_lambda::outlasting_the_response;
use askback_store::{Allowance, Store};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::fault;

/// For the reports that other instances have taken and not yet counted.
const SPARE: u32 = 50;
const MOST_UNCOUNTED: u32 = 250;
const BURST: u32 = 25;

/// A permit for each report that this process has yet to count.
#[derive(Clone)]
pub(crate) struct Uncounted(Arc<Semaphore>);

/// Each with its period, in words.
pub(super) type Limits = [(Allowance, &'static str); 2];

#[must_use]
pub(super) struct Admitted(Option<(Limits, OwnedSemaphorePermit)>);

impl Default for Uncounted {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MOST_UNCOUNTED as usize)))
    }
}

impl Uncounted {
    /// Only in local mode: a Lambda instance takes one report at a time.
    pub(super) fn is_a_burst(&self) -> bool {
        self.count() > BURST
    }

    pub(super) async fn admit(&self, store: &Store, limits: Limits) -> Result<Admitted, Receipt> {
        if let Ok(permit) = self.0.clone().try_acquire_owned() {
            let needed = self.count() + SPARE;
            let [(first, _), (second, _)] = &limits;
            if store.left(first).await.map_err(fault)? >= needed
                && store.left(second).await.map_err(fault)? >= needed
            {
                return Ok(Admitted(Some((limits, permit))));
            }
        }
        // Near a limit the count must be exact, so those that are ahead are counted first.
        drop(self.0.acquire_many(MOST_UNCOUNTED).await);
        for (allowance, period) in limits {
            if !store.spend(&allowance).await.map_err(fault)? {
                let limit = allowance.limit();
                return Err(Receipt::not_recorded(format_args!(
                    "the limit of {limit} reports {period} is reached"
                )));
            }
        }
        Ok(Admitted(None))
    }

    fn count(&self) -> u32 {
        MOST_UNCOUNTED - self.0.available_permits() as u32
    }
}

impl Admitted {
    pub(super) async fn count(self, store: Store) {
        let Some((limits, permit)) = self.0 else { return };
        outlasting_the_response(async move {
            for (allowance, _) in limits {
                if let Err(error) = store.spend(&allowance).await {
                    tracing::warn!(event = "report_not_counted", %error);
                }
            }
            drop(permit);
        })
        .await;
    }
}
