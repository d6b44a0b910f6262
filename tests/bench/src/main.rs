//! The benchmarks. `docs/performance.md` has their method and their figures.

mod burst;
mod cost;
mod gateway;
mod latency;
mod looks;
mod meter;
mod product;
mod scale;
mod start;
mod team;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};

const ALL: [&str; 8] = ["start", "latency", "looks", "scale", "team", "burst", "cost", "gateway"];

#[tokio::main]
async fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let work = PathBuf::from(arguments.next().context("start this with tests/bench/run")?);
    let mut names = Vec::from_iter(arguments);
    if names.is_empty() {
        names = ALL.map(String::from).into();
    }
    for name in names {
        println!("\n## {name}\n");
        match name.as_str() {
            "start" => start::run(&work).await?,
            "latency" => latency::run().await?,
            "looks" => looks::run().await?,
            "scale" => scale::run().await?,
            "team" => team::run().await?,
            "burst" => burst::run().await?,
            "cost" => cost::run().await?,
            "gateway" => gateway::run(&work)?,
            _ => bail!("there is no benchmark {name}, only {}", ALL.join(", ")),
        }
    }
    Ok(())
}

/// In milliseconds.
fn percentile(times: &mut [Duration], percent: usize) -> f64 {
    times.sort();
    times[(times.len() * percent).div_ceil(100) - 1].as_secs_f64() * 1e3
}
