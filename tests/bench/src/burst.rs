//! Reports of one problem that are all sent at once.

use std::time::Instant;

use anyhow::{Context, Result};
use askback_core::clock::Clock;
use askback_core::feedback::Project;
use futures_util::future::try_join_all;
use serde_json::json;

use crate::percentile;
use crate::product::Product;

const REPORTS: usize = 200;
const BURSTS: usize = 10;

pub(crate) async fn run() -> Result<()> {
    let report = json!({"observed_problem": "It did nothing.", "situation": "Saving a file.", "expected_solution": "An error."});
    let (mut times, mut confirmed, mut counted) = (Vec::new(), 0, 0);
    for _ in 0..BURSTS {
        // A new table each time, or the limit for a minute would refuse the second burst.
        let product = Product::start(Clock::default(), 0).await?;
        let send = |_| async {
            let start = Instant::now();
            let receipt = product.call("send_feedback", report.clone()).await?;
            anyhow::Ok((start.elapsed(), receipt["recorded"] == true))
        };
        for (time, is_confirmed) in try_join_all((0..REPORTS).map(send)).await? {
            times.push(time);
            confirmed += usize::from(is_confirmed);
        }

        product.local.pump().await?;
        let store = &product.local.data.store;
        let group = store.group_for(Project::first(product.owner.account).id, None).await?;
        counted += store.group(group).await?.context("the reports made no group")?.count;
        product.local.stop().await;
    }
    println!("| Sent | Confirmed | Counted | Median, ms | Slowest, ms |\n|---|---|---|---|---|");
    println!(
        "| {} | {confirmed} | {counted} | {:.0} | {:.0} |",
        times.len(),
        percentile(&mut times, 50),
        percentile(&mut times, 100)
    );
    Ok(())
}
