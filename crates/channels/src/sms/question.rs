//! The text that carries a question.

use askback_core::delivery::sms_reply::ReplyCode;
use askback_views::Context;
use unicode_segmentation::UnicodeSegmentation;

use super::length::fits;
use crate::Shown;

/// Each part of a text is billed, so a longer context is left to the link.
pub(super) const CONTEXT_CHARACTERS: usize = 200;

/// `code` is absent where no number receives replies.
///
/// The agent's words are quoted on one line, and it cannot know the code, so they cannot pass for
/// an option. A text that leaves any of them out offers no numbers: nobody should choose unread.
pub fn question_text(shown: Shown<'_>, code: Option<ReplyCode>, link: &str) -> String {
    let (words, question) = (shown.reader.words, shown.question);
    let opening = opening(shown);
    let context = shown.context.map(Context);
    let shows_it_all =
        question.fields.is_empty() && context.is_none_or(|it| it.length() <= CONTEXT_CHARACTERS);
    let whole =
        code.filter(|_| shows_it_all && !shown.reader.needs_passkey(question)).map(|code| {
            let mut lines = vec![opening.clone()];
            lines.extend(context.map(|it| format!("\"{}\"", on_one_line(&it.text()))));
            lines.push(words.sms_reply_with());
            let labels = question.options.labels().iter().zip(1..);
            lines.extend(labels.map(|(label, digit)| format!("{code}{digit} {label}")));
            lines.push(if question.previous.is_some() {
                words.sms_read_more(link)
            } else {
                link.into()
            });
            lines.join("\n")
        });
    let link_alone = match question.has_more_to_read() {
        true => format!("{opening}\n{}", words.sms_read_and_answer(link)),
        false => format!("{opening}\n{}", words.sms_answer_at(link)),
    };
    if let Some(text) = whole.into_iter().chain([link_alone]).find(|text| fits(text)) {
        return text;
    }

    cut_to_fit(shown, &words.sms_too_long(link))
}

/// Who writes, and what.
pub(super) fn opening(Shown { reader, question, .. }: Shown<'_>) -> String {
    let claim =
        question.agent_name.as_ref().map(|name| format!(" (\"{name}\")")).unwrap_or_default();
    format!(
        "{}{claim}: \"{}\"",
        reader.headline(&question.connection_name),
        question.text.on_one_line()
    )
}

/// As much of the agent's sentence as leaves room for the last line.
pub(super) fn cut_to_fit(Shown { reader, question, .. }: Shown<'_>, last_line: &str) -> String {
    let start = format!(
        "{}: \"{}\"",
        reader.headline(&question.connection_name),
        question.text.on_one_line()
    );
    let cut_at = |end: usize| format!("{} [...]\n{last_line}", &start[..end]);
    let ends: Vec<_> =
        start.grapheme_indices(true).map(|(at, cluster)| at + cluster.len()).collect();
    let fitting = ends.partition_point(|&end| fits(&cut_at(end)));
    cut_at(ends[..fitting].last().copied().unwrap_or(0))
}

/// A line's end must still show, since in a command it begins another.
pub(super) fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.lines().filter(|line| !line.is_empty())).join(" \\n ")
}
