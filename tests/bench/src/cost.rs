//! What one question, one wait and one report ask of the table, and the bill that makes.

use std::time::Duration;

use anyhow::{Context, Result};
use askback_core::clock::Clock;
use askback_core::limits::Limits;
use serde_json::json;

use crate::looks::Looker;
use crate::meter::Usage;
use crate::product::Product;

/// Dollars, in us-east-1, with no free tier.
const READ_UNIT: f64 = 0.125e-6;
const WRITE_UNIT: f64 = 0.625e-6;
const INVOCATION: f64 = 0.20e-6;
/// Of an x86_64 function with 256 MB.
const SECOND: f64 = 0.000_016_7 / 4.0;
const MAIL: f64 = 0.16e-3;
/// The secret and the seven alarms.
const FIXED_A_MONTH: f64 = 0.40 + 7.0 * 0.10;
/// Assumed, for an invocation that does not wait.
const BRIEF_SECONDS: f64 = 0.1;
const SWEEPS_A_MONTH: f64 = 30.0 * 24.0 * 60.0;

pub(crate) async fn run() -> Result<()> {
    let product = &Product::start(Clock::default(), Limits::default().max_holds).await?;
    let (local, meter) = (&product.local, &product.meter);
    let report = json!({"observed_problem": "It did nothing. ".repeat(20), "situation": "Saving a file. ".repeat(10), "expected_solution": "An error.", "related_action": "save"});
    let waiting = product.ask("Wait?").await?;
    for _ in 0..10 {
        product.call("send_feedback", report.clone()).await?;
    }
    local.pump().await?;
    meter.ask_for_units();
    meter.take();

    let asked = product.ask("Pay?").await?;
    let links = product.links().await?;
    let link = links.get("Pay?").context("it was not mailed")?;
    product.open(link, "").await?;
    product.press(link).await?;
    product.open(link, "").await?;
    product.call("wait_for_answer", json!({"id": asked["id"]})).await?;
    local.pump().await?;
    let question = meter.take();

    product.call("wait_for_answer", json!({"id": waiting["id"]})).await?;
    let wait = meter.take();

    product.call("send_feedback", report).await?;
    local.pump().await?;
    let report = meter.take();

    local.sweep().await;
    let sweep = meter.take();

    println!(
        "| | Requests | kB | Read units | Write units | $ a thousand |\n|---|---|---|---|---|---|"
    );
    // A question is two calls, three requests for its page and two batches of the stream.
    let question = row("A question, mailed and answered", question, 7.0, MAIL);
    let wait = row("A 45 s wait", wait, 1.0, 45.0 * SECOND);
    row("A report, counted in its group", report, 2.0, 0.0);
    let sweeps = row("An idle sweep", sweep, 1.0, 0.0) * SWEEPS_A_MONTH;

    // The cost of waiting for five minutes, and for an hour.
    let mut ways = vec![("`wait_for_answer`", [7.0 * wait, 80.0 * wait])];
    for looker in Looker::ALL {
        let mut costs = [wait; 2];
        for (cost, minutes) in costs.iter_mut().zip([5, 60]) {
            let (looks, usage) = looker.usage(Duration::from_mins(minutes)).await?;
            let name = format!("{}: {looks} looks in {minutes} minutes", looker.name());
            *cost += row(&name, usage, looks.into(), 0.0);
        }
        ways.push((looker.name(), costs));
    }

    println!(
        "\n| Questions a month | Waits by | Within 45 s, $ | In five minutes, $ | In an hour, $ |\n|---|---|---|---|---|"
    );
    for count in [100.0, 100_000.0] {
        for &(name, [minutes, hour]) in &ways {
            let [brief, minutes, hour] = [wait, minutes, hour]
                .map(|waiting| FIXED_A_MONTH + sweeps + count * (question + waiting));
            println!("| {count} | {name} | {brief:.2} | {minutes:.2} | {hour:.2} |");
        }
    }
    println!();
    for (name, [_, hour]) in &ways[1..] {
        let times = (question + 80.0 * wait) / (question + hour);
        println!("{name}: a question answered after an hour costs {times:.1} times less.");
    }
    Ok(())
}

/// Prints the row, and gives the cost of one.
fn row(
    name: &str,
    Usage { requests, bytes, read_units, write_units, .. }: Usage,
    invocations: f64,
    other: f64,
) -> f64 {
    let cost = read_units * READ_UNIT
        + write_units * WRITE_UNIT
        + invocations * (INVOCATION + BRIEF_SECONDS * SECOND)
        + other;
    println!(
        "| {name} | {requests} | {:.1} | {read_units} | {write_units} | {:.4} |",
        bytes as f64 / 1e3,
        cost * 1e3
    );
    cost
}
