//! A question as Slack's blocks.

use askback_core::asking::Question;
use askback_core::id::PersonId;
use askback_core::origin::Origin;
use askback_core::text::Text;
use askback_views::Context;
use serde_json::{Value, json};

use super::blocks::{LABEL_LIMIT, SECTION_LIMIT, note, plain, section, sections};
use super::inputs;
use crate::Shown;
use crate::length::{cut, units};

/// Slack may cut a longer one on its button.
const SHORT_LABEL: usize = 25;
/// So that votes and an outcome still fit beside the longest context.
const NEWS_LIMIT: usize = 400;
/// Slack refuses a message whose blocks are too long in all, and names no figure.
pub(super) const CONTEXT_LIMIT: usize = 3 * SECTION_LIMIT;
/// What a button says back, in place of an option's index, to open the dialog.
pub(super) const MORE: &str = "more";

pub(super) struct QuestionMessage<'a> {
    pub(super) shown: Shown<'a>,
    /// Absent in a policy's channel.
    pub(super) to: Option<PersonId>,
    pub(super) web: &'a Origin,
}

impl QuestionMessage<'_> {
    /// The arguments of `chat.postMessage`, or of `chat.update`.
    pub(super) fn arguments(&self) -> Value {
        let Shown { reader, question, .. } = self.shown;
        let words = reader.words;
        let asker = format!("{} {}", reader.headline(&question.connection_name), words.asks());
        let claim = question.agent_name.as_ref().map(|name| words.calls_itself(name));
        let mut blocks =
            vec![note(&Vec::from_iter([asker.clone()].into_iter().chain(claim)).join("\n"))];
        blocks.extend(sections(&question.text.to_string()));
        if let Some(previous) = &question.previous {
            blocks.push(note(&format!(
                "{} {}",
                words.asked_before(reader.time(&previous.at)),
                reader.recap(previous)
            )));
        }
        if let Some(context) = self.shown.context.filter(|_| fits(self.shown)) {
            blocks.push(note(&words.context()));
            blocks.extend(sections(&Context(context).text()));
        }
        if !question.fields.is_empty() {
            blocks.push(note(&words.the_values()));
            blocks.extend(sections(&reader.values(question).join("\n")));
        }
        blocks.extend(long_labels(self.shown));
        blocks.push(json!({"type": "divider"}));
        blocks.extend(reader.tally(question).iter().map(|line| note(&cut(line, NEWS_LIMIT))));
        blocks.extend(self.ending());
        let notification = format!("{asker} {}", question.text.on_one_line());
        arguments(&escaped(&notification), Some(blocks))
    }

    /// The outcome, or else the way to answer.
    fn ending(&self) -> Vec<Value> {
        let Shown { reader, question, context } = self.shown;
        let words = reader.words;
        if let Some(outcome) = &question.outcome {
            return vec![section(&cut(&reader.verdict(outcome, context), NEWS_LIMIT))];
        }
        let has_voted =
            question.quorum.as_ref().zip(self.to).is_some_and(|(it, to)| it.vote_of(to).is_some());
        if has_voted {
            return vec![section(&words.vote_counted())];
        }
        let deadline = note(&format!(
            "{} {}",
            words.answer_by(reader.time(&question.expires_at)),
            words.silence_means_no()
        ));
        let too_long = (!fits(self.shown)).then(|| words.too_long_for_slack());
        let signed = reader.needs_passkey(question).then(|| words.answer_needs_passkey());
        if let Some(why) = too_long.or(signed) {
            // It asks for sign-in, so that reading Slack is no right to answer.
            let link =
                format!("{why} <{}/inbox/{}|{}>", self.web, question.id, words.read_and_answer());
            return vec![
                json!({"type": "section", "text": {"type": "mrkdwn", "text": link}}),
                deadline,
            ];
        }
        let button = |label: String, meaning: String| json!({"type": "button", "text": plain(&label), "action_id": meaning, "value": question.id});
        if !question.fields.is_empty() {
            let open = [button(words.check_and_answer(), MORE.into())];
            return vec![json!({"type": "actions", "elements": open}), deadline];
        }
        let options = question.options.labels().iter().enumerate();
        let options = Value::from_iter(
            options.map(|(index, label)| button(label.to_string(), index.to_string())),
        );
        // In a row of its own, where no option can pass for it.
        let more = [button(words.more_ways(), MORE.into())];
        vec![
            json!({"type": "actions", "elements": options}),
            deadline,
            json!({"type": "actions", "elements": more}),
        ]
    }
}

/// Whether Slack can show all that a person must read before they choose.
pub(super) fn fits(Shown { reader, question, context }: Shown<'_>) -> bool {
    let our_own = Text::line(&reader.words.more_ways(), usize::MAX).map(|label| label.likeness());
    question
        .options
        .labels()
        .iter()
        .all(|label| units(&label.to_string()) <= LABEL_LIMIT && Ok(label.likeness()) != our_own)
        && context.is_none_or(|context| units(&Context(context).text()) <= CONTEXT_LIMIT)
        && inputs::fit(question)
}

/// Each label after its number, by which no option can pass for "dismiss".
pub(super) fn numbered(question: &Question) -> impl Iterator<Item = String> {
    question.options.labels().iter().zip(1..).map(|(label, place)| format!("{place}. {label}"))
}

/// The options in full, if a button may not show one whole.
pub(super) fn long_labels(Shown { reader, question, .. }: Shown<'_>) -> Vec<Value> {
    match question.options.labels().iter().any(|label| units(&label.to_string()) > SHORT_LABEL) {
        true => [
            vec![note(&reader.words.options_were())],
            sections(&Vec::from_iter(numbered(question)).join("\n")),
        ]
        .concat(),
        false => Vec::new(),
    }
}

/// `text` is taken as escaped. With blocks, it shows only in a notification.
pub(super) fn arguments(text: &str, blocks: Option<Vec<Value>>) -> Value {
    let mut arguments = json!({"text": text, "parse": "none", "mrkdwn": false, "unfurl_links": false, "unfurl_media": false});
    if let Some(blocks) = blocks {
        arguments["blocks"] = blocks.into();
    }
    arguments
}

pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
