//! The text that carries a notice.

use askback_core::origin::Origin;
use askback_views::Context;

use super::length::fits;
use super::question::{CONTEXT_CHARACTERS, cut_to_fit, on_one_line, opening};
use crate::Shown;

/// It has a link only if it leaves something out.
pub(super) fn notice_text(shown: Shown<'_>, web: &Origin) -> String {
    let (words, opening) = (shown.reader.words, opening(shown));
    let whole = match shown.context.map(Context) {
        None => Some(opening.clone()),
        Some(context) => (context.length() <= CONTEXT_CHARACTERS)
            .then(|| format!("{opening}\n\"{}\"", on_one_line(&context.text()))),
    };
    let whole = whole.map(|text| format!("{text}\n{}", words.sms_needs_no_answer()));
    let link = words.sms_rest_of_notice(shown.notice_url(web));
    let mut texts = whole.into_iter().chain([format!("{opening}\n{link}")]);
    texts.find(|text| fits(text)).unwrap_or_else(|| cut_to_fit(shown, &link))
}
