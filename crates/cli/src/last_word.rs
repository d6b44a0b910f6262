//! What a command says as it ends.

use std::io::{self, Write};

use askback_core::text::Revealed;
use askback_gate::{Asked, Verdict};

/// `eprintln!` would panic on a terminal that has closed, and so change the code.
pub(crate) fn explain(why: &str) {
    _ = writeln!(io::stderr(), "{why}");
}

pub(crate) fn explain_error(error: &anyhow::Error) {
    explain(&format!("askback: {}", Revealed(&format!("{error:#}"))));
}

/// Standard output gets the choice alone, for `$(…)`. After an edit the choice would mislead.
pub(crate) fn report(verdict: &Verdict, as_json: bool) -> io::Result<()> {
    let Asked { choice, comment, edited, json, .. } = &verdict.closed;
    if as_json {
        return writeln!(io::stdout(), "{json}");
    }
    let choice = choice.as_ref().filter(|_| edited.is_empty());
    if let Some(choice) = choice {
        writeln!(io::stdout(), "{choice}")?;
    }
    let says_it_all = choice.is_some() && comment.is_none();
    verdict.refusal().filter(|_| !says_it_all).inspect(|refusal| explain(refusal));
    Ok(())
}
