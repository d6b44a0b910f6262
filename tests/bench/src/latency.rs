//! From the person's press to the agent's result, with 500 agents waiting.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use askback_core::clock::Clock;
use futures_util::future::try_join_all;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::percentile;
use crate::product::Product;

const WAITING: usize = 500;
/// In each round. These come on top, so that 500 are still waiting at the last press.
const PRESSED: usize = 100;
const ROUNDS: usize = 3;
const BASELINE_POLL: Duration = Duration::from_secs(2);
/// 1.25 of the intervals at which a waiting call reads.
const TARGET_MS: f64 = 250.0;
const TARGET_TIMES_SOONER: f64 = 8.0;

#[derive(Default)]
struct Run {
    times: Vec<Duration>,
    /// Of the table. They show whether a slow run was the disk's doing, or the processor's.
    slowest_read: Duration,
    slowest_write: Duration,
}

pub(crate) async fn run() -> Result<()> {
    let runs = std::env::var("ASKBACK_RUNS").map_or(Ok(1), |runs| runs.trim().parse::<u32>());
    let runs = runs.context("ASKBACK_RUNS is not a whole number")?;
    println!(
        "| Agent | Median, ms | p95, ms | Slowest read, ms | Slowest write, ms |\n|---|---|---|---|---|"
    );
    let polled = row("Polls every 2 s", false).await?;
    let target = TARGET_MS.min(polled / TARGET_TIMES_SOONER);
    let mut met = 0;
    for _ in 0..runs {
        met += u32::from(row("Waits in `wait_for_answer`", true).await? <= target);
    }
    println!("\nThe p95 is within its target of {target:.0} ms in {met} of {runs} runs.");
    Ok(())
}

/// Prints one run, and gives its p95.
async fn row(name: &str, holds: bool) -> Result<f64> {
    let mut run = Run::default();
    for _ in 0..ROUNDS {
        round(holds, &mut run).await?;
    }
    let [median, p95] = [50, 95].map(|percent| percentile(&mut run.times, percent));
    let [read, write] = [run.slowest_read, run.slowest_write].map(|it| it.as_millis());
    println!("| {name} | {median:.0} | {p95:.0} | {read} | {write} |");
    Ok(p95)
}

async fn round(holds: bool, run: &mut Run) -> Result<()> {
    let product = &Product::start(Clock::default(), 0).await?;
    let questions = product.ask_many(WAITING + PRESSED).await?;
    product.meter.take();

    let told = async |question: &Value| {
        sleep(BASELINE_POLL.mul_f64(fastrand::f64())).await;
        let arguments = json!({"id": question["id"], "wait_seconds": if holds { 45 } else { 0 }});
        while product.call("wait_for_answer", arguments.clone()).await?["status"] == "pending" {
            sleep(if holds { Duration::ZERO } else { BASELINE_POLL }).await;
        }
        anyhow::Ok(Instant::now())
    };
    let pressed = async |link: &str| {
        sleep(Duration::from_secs(3) + Duration::from_secs(6).mul_f64(fastrand::f64())).await;
        let start = Instant::now();
        product.press(link).await.map(|()| start)
    };
    let (measured, others) = questions.split_at(PRESSED);
    let times = try_join_all(measured.iter().map(async |(question, link)| {
        tokio::try_join!(pressed(link), told(question)).map(|(pressed, told)| told - pressed)
    }));
    let times = tokio::select! {
        times = times => times,
        ended = try_join_all(others.iter().map(|(question, _)| told(question))) => ended.and(Err(anyhow::anyhow!("unanswered questions closed"))),
    };
    let usage = product.meter.take();
    run.times.extend(times?);
    run.slowest_read = run.slowest_read.max(usage.slowest_read);
    run.slowest_write = run.slowest_write.max(usage.slowest_write);
    // Or their calls would poll on, into the next round.
    for (question, _) in others {
        product.call("cancel_question", json!({"id": question["id"]})).await?;
    }
    Ok(())
}
