//! The messages that carry a notice.

use askback_views::Context;

use super::Outgoing;
use super::question::{pack, quote};
use crate::Shown;

/// Only the first makes a sound, and in quiet hours none does.
pub(super) fn notice_messages(shown: Shown<'_>, quiet: bool) -> Vec<Outgoing> {
    let Shown { reader, question: notice, context } = shown;
    let mut lines = vec![format!("{} {}", notice.connection_name, reader.tells(notice))];
    lines.extend(notice.agent_name.as_ref().map(|name| reader.words.calls_itself(name)));
    lines.extend(quote(&notice.text.to_string()));
    if let Some(context) = context {
        lines.push(format!("\n{}", reader.words.context()));
        lines.extend(quote(&Context(context).text()));
    }
    let message =
        |(place, text)| Outgoing { text, buttons: Vec::new(), silent: quiet || place > 0 };
    pack(lines).into_iter().enumerate().map(message).collect()
}
