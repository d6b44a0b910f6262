//! Long waits, in which a program looks for the outcome less and less often.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use askback_core::asking::pause_between_looks;
use askback_core::clock::ManualClock;
use futures_util::future::try_join_all;
use jiff::Timestamp;
use serde_json::Value;
use tokio::time::sleep;

use crate::meter::Usage;
use crate::percentile;
use crate::product::Product;

const WAITING: usize = 500;
const HOLD: Duration = Duration::from_secs(45);
/// The pauses are at their longest by then.
const LATE: Duration = Duration::from_mins(50);

#[derive(Clone, Copy)]
pub(crate) enum Looker {
    Tasks,
    /// Its requests and its pauses, without its process.
    Command,
}

impl Looker {
    pub(crate) const ALL: [Self; 2] = [Self::Tasks, Self::Command];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Tasks => "Tasks",
            Self::Command => "The command",
        }
    }

    /// The pause before the next look, or `None` once the question is answered.
    async fn look(self, product: &Product, question: &Value) -> Result<Option<Duration>> {
        let id = question["id"].as_str().context("it has no id")?;
        let reply = match self {
            Self::Tasks => product.task(id).await?,
            Self::Command => product.question(id).await?,
        };
        match reply["status"].as_str() {
            Some("completed" | "answered") => Ok(None),
            Some("working") => {
                let pause = reply["pollIntervalMs"].as_u64().context("it has no interval")?;
                Ok(Some(Duration::from_millis(pause)))
            }
            Some("pending") => {
                let asked = reply["created_at"].as_str().context("it has no time")?.parse()?;
                let waited = product.local.data.store.now().duration_since(asked);
                Ok(Some(pause_between_looks(waited.unsigned_abs())))
            }
            _ => bail!("a look failed: {reply}"),
        }
    }

    /// The looks from the end of the hold until `answered`, and what they ask of the table.
    pub(crate) async fn usage(self, answered: Duration) -> Result<(u32, Usage)> {
        let clock = ManualClock::at(Timestamp::now());
        let product = Product::start(clock.clock(), 0).await?;
        let question = product.ask("Pay?").await?;
        product.local.pump().await?;
        product.meter.ask_for_units();
        product.meter.take();

        let (mut looks, mut waited, mut pause) = (0, HOLD, HOLD);
        while waited < answered {
            clock.advance(pause.try_into()?);
            pause = self.look(&product, &question).await?.context("nobody answered it")?;
            (looks, waited) = (looks + 1, waited + pause);
        }
        Ok((looks, product.meter.take()))
    }
}

/// From the press to the result, late in the wait.
pub(crate) async fn run() -> Result<()> {
    println!("| Waits by | Median, s | p95, s | Slowest, s |\n|---|---|---|---|");
    for looker in Looker::ALL {
        let mut times = round(looker).await?;
        let [median, p95, slowest] = [50, 95, 100].map(|it| percentile(&mut times, it) / 1e3);
        println!("| {} | {median:.1} | {p95:.1} | {slowest:.1} |", looker.name());
    }
    Ok(())
}

async fn round(looker: Looker) -> Result<Vec<Duration>> {
    let clock = ManualClock::at(Timestamp::now());
    let product = &Product::start(clock.clock(), 0).await?;
    let questions = product.ask_many(WAITING).await?;
    clock.advance(LATE.try_into()?);

    let within_a_pause = || pause_between_looks(LATE).mul_f64(fastrand::f64());
    let told = async |question: &Value| {
        sleep(within_a_pause()).await;
        while let Some(pause) = looker.look(product, question).await? {
            sleep(pause).await;
        }
        anyhow::Ok(Instant::now())
    };
    let pressed = async |link: &str| {
        // By then every agent has begun to look.
        sleep(pause_between_looks(LATE) + within_a_pause()).await;
        let start = Instant::now();
        product.press(link).await.map(|()| start)
    };
    try_join_all(questions.iter().map(async |(question, link)| {
        tokio::try_join!(pressed(link), told(question)).map(|(pressed, told)| told - pressed)
    }))
    .await
}
