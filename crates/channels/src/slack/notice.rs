//! A notice as Slack's blocks.

use askback_core::id::PersonId;
use askback_core::origin::Origin;
use askback_views::Context;
use serde_json::{Value, json};

use super::blocks::{note, sections};
use super::message::{CONTEXT_LIMIT, QuestionMessage, arguments, escaped};
use crate::Shown;
use crate::length::units;

/// The arguments of `chat.postMessage`. `to` is absent in a policy's channel.
pub(super) fn question_or_notice(shown: Shown<'_>, to: Option<PersonId>, web: &Origin) -> Value {
    match shown.question.is_notice {
        true => notice(shown, web),
        false => QuestionMessage { shown, to, web }.arguments(),
    }
}

fn notice(shown: Shown<'_>, web: &Origin) -> Value {
    let Shown { reader, question: notice, context } = shown;
    let (words, sender) =
        (reader.words, format!("{} {}", notice.connection_name, reader.tells(notice)));
    let claim = notice.agent_name.as_ref().map(|name| format!("\n{}", words.calls_itself(name)));
    let mut blocks = vec![note(&format!("{sender}{}", claim.unwrap_or_default()))];
    blocks.extend(sections(&notice.text.to_string()));
    match context.map(|context| Context(context).text()) {
        Some(text) if units(&text) > CONTEXT_LIMIT => {
            let link = format!("<{}|{}>", shown.notice_url(web), words.read_it_all());
            blocks.push(json!({"type": "section", "text": {"type": "mrkdwn", "text": link}}));
        }
        Some(text) => blocks.extend([note(&words.context())].into_iter().chain(sections(&text))),
        None => {}
    }
    arguments(&escaped(&format!("{sender} {}", notice.text.on_one_line())), Some(blocks))
}
