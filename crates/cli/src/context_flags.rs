//! The flags that `ask`, `run` and `notify` share.

use std::io::Read;

use anyhow::{Result, ensure};
use askback_core::limits::BODY_BYTES;
use askback_core::text::{self, Text};
use askback_gate::{BadUsage, CONTEXT_LIMIT};

#[derive(clap::Args)]
pub(crate) struct QuestionFlags {
    #[command(flatten)]
    pub(crate) context: ContextFlag,
    /// How long the person has, up to seven days [default: 60, or their own setting]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=10_080))]
    pub(crate) expires_in_minutes: Option<u16>,
}

#[derive(clap::Args)]
pub(crate) struct ContextFlag {
    /// What the person needs to know; - reads standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Option<String>,
}

impl ContextFlag {
    pub(crate) fn read(&self) -> Result<Option<Text>> {
        let mut written = self.context.clone().unwrap_or_default();
        if written == "-" {
            let mut bytes = Vec::new();
            std::io::stdin().take(BODY_BYTES as u64 + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() <= BODY_BYTES, BadUsage("--context is far too long".into()));
            written = String::from_utf8(bytes)
                .map_err(|_| BadUsage("--context is not UTF-8 text".into()))?;
        }
        let context =
            text::optional(Text::block(written.trim_start_matches('\u{feff}'), CONTEXT_LIMIT));
        Ok(context.map_err(|error| BadUsage(format!("--context {error}")))?)
    }
}
