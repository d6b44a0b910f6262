//! The messages that carry a question, and what their buttons say back.

use askback_core::id::QuestionId;
use askback_core::text::Text;
use askback_views::Context;

use super::{Button, Outgoing};
use crate::Shown;
use crate::length::{cut, split, units};

/// Of a message's 4,096 UTF-16 units, the rest is kept for the footer, which changes.
const BODY_LIMIT: usize = 3_500;
const FOOTER_LIMIT: usize = 590;
/// So that one long comment does not push the other votes out of the footer.
const TALLY_LINE_LIMIT: usize = 240;
/// Marks each line as the agent's, so that none can pass for an option or for the sender.
const QUOTE: &str = "> ";

/// A button's meaning. It proves nothing: the tapper's id is what counts.
#[derive(Clone, Copy, Debug)]
pub struct Tap {
    pub question: QuestionId,
    pub delivery: u8,
    /// `None` for "something else".
    pub option: Option<usize>,
}

impl Tap {
    pub fn parse(data: &str) -> Option<Self> {
        let [question, delivery, option] = *data.split(' ').collect::<Vec<_>>() else {
            return None;
        };
        let option = if option == "other" { None } else { Some(option.parse().ok()?) };
        Some(Self { question: question.parse().ok()?, delivery: delivery.parse().ok()?, option })
    }

    fn button(self, label: String) -> Button {
        let option = self.option.map_or("other".into(), |index| index.to_string());
        Button { label, data: format!("{} {} {option}", self.question, self.delivery) }
    }
}

pub struct QuestionMessages<'a> {
    pub shown: Shown<'a>,
    pub delivery: u8,
    /// To its page, which takes the place of the buttons when it has fields or needs a passkey.
    pub link: Option<String>,
}

impl QuestionMessages<'_> {
    /// The buttons are on the last. Only the first makes a sound, and in quiet hours none does.
    pub fn messages(&self, quiet: bool) -> Vec<Outgoing> {
        let mut bodies = self.bodies();
        bodies.pop();
        let mut messages: Vec<_> =
            bodies.into_iter().map(|text| Outgoing { text, ..Outgoing::default() }).collect();
        messages.push(self.last(None));
        for (place, message) in messages.iter_mut().enumerate() {
            message.silent = quiet || place > 0;
        }
        messages
    }

    /// The last message as it should now stand: with its buttons, or with the outcome.
    pub fn last(&self, comment: Option<&Text>) -> Outgoing {
        let Shown { reader, question, context } = self.shown;
        let (words, mut buttons) = (reader.words, Vec::new());
        let tap = |option| Tap { question: question.id, delivery: self.delivery, option };
        let footer =
            match &question.outcome {
                Some(outcome) => reader.verdict(outcome, context),
                None if self.has_voted() => words.vote_counted(),
                None if !question.fields.is_empty() || reader.needs_passkey(question) => {
                    let link = self.link.as_ref().map(|link| match question.fields.is_empty() {
                        true => words.answer_with_passkey_at(link),
                        false => words.check_and_answer_at(link),
                    });
                    let deadline = words.answer_by(reader.time(&question.expires_at));
                    format!("{deadline} {}", link.unwrap_or_default())
                }
                None => {
                    let labels = question.options.labels().iter().enumerate();
                    buttons.extend(
                        labels.map(|(index, label)| tap(Some(index)).button(label.to_string())),
                    );
                    buttons.extend(comment.map(|_| {
                        tap(None).button(words.none_of_the_options(words.something_else()))
                    }));
                    let deadline = words.answer_by(reader.time(&question.expires_at));
                    match comment {
                        Some(comment) => {
                            format!("{deadline} {}", words.tap_sends_comment(comment.on_one_line()))
                        }
                        None => format!("{deadline} {}", words.reply_to_comment()),
                    }
                }
            };
        let tally = reader
            .tally(question)
            .into_iter()
            .map(|line| format!("\n{}", cut(&line, TALLY_LINE_LIMIT)));
        let footer = footer + &String::from_iter(tally);
        let body = self.bodies().pop().unwrap_or_default();
        Outgoing {
            text: format!("{body}\n\n{}", cut(&footer, FOOTER_LIMIT)),
            buttons,
            silent: false,
        }
    }

    fn has_voted(&self) -> bool {
        let question = self.shown.question;
        let progress = question.deliveries.get(usize::from(self.delivery));
        question
            .quorum
            .as_ref()
            .zip(progress)
            .is_some_and(|(it, progress)| it.vote_of(progress.to.person).is_some())
    }

    /// One if all fits. Otherwise the question comes again after the context, beside its buttons.
    fn bodies(&self) -> Vec<String> {
        let Shown { reader, question, context } = self.shown;
        let words = reader.words;
        let mut asking =
            vec![format!("{} {}", reader.headline(&question.connection_name), words.asks())];
        asking.extend(question.agent_name.as_ref().map(|name| words.calls_itself(name)));
        asking.extend(quote(&question.text.to_string()));

        let mut reading = Vec::new();
        if let Some(previous) = &question.previous {
            reading.push(format!("\n{}", words.asked_before(reader.time(&previous.at))));
            reading.extend(quote(&reader.recap(previous)));
        }
        if let Some(context) = context {
            reading.push(format!("\n{}", words.context()));
            reading.extend(quote(&Context(context).text()));
        }
        if !question.fields.is_empty() {
            reading.push(format!("\n{}", words.the_values()));
            // As proposed, so that a later edit does not move the text between messages.
            reading.extend(quote(&reader.values(&question.as_asked()).join("\n")));
        }
        // A phone cuts long buttons, so the labels stand in the text too.
        let labels = question
            .options
            .labels()
            .iter()
            .zip(1..)
            .map(|(label, place)| format!("{place}. {label}"));
        let options: Vec<_> = [String::new()].into_iter().chain(labels).collect();

        match pack([&asking[..], &reading, &options].concat()) {
            one if one.len() == 1 || reading.is_empty() => one,
            _ => {
                [pack([&asking[..], &reading].concat()), pack([asking, options].concat())].concat()
            }
        }
    }
}

/// Lines that each fit a message.
pub(super) fn quote(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    for mut rest in text.lines() {
        loop {
            let line;
            (line, rest) = split(rest, BODY_LIMIT - QUOTE.len());
            lines.push(format!("{QUOTE}{line}"));
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

pub(super) fn pack(lines: Vec<String>) -> Vec<String> {
    let mut bodies: Vec<String> = Vec::new();
    for line in lines {
        match bodies.last_mut() {
            Some(body) if units(body) + units(&line) < BODY_LIMIT => *body += &format!("\n{line}"),
            _ => bodies.push(line),
        }
    }
    bodies
}
