//! The mail that carries a question.

use std::fmt::Display;

use askama::Template;
use askback_core::delivery::AnswerLink;
use askback_core::origin::Origin;
use askback_core::text::Text;
use askback_views::{Context, Wording};

use super::Mail;
use crate::Shown;

/// A context up to this size comes before the buttons. A longer one would push them out of sight.
const SHORT_CONTEXT_CHARACTERS: usize = 500;
const SHORT_CONTEXT_LINES: usize = 10;

pub struct QuestionMail<'a> {
    pub shown: Shown<'a>,
    pub link: &'a AnswerLink,
    pub web: &'a Origin,
}

#[derive(Template)]
#[template(path = "question/body.html")]
struct HtmlBody<'a> {
    words: Wording,
    mail: &'a QuestionMail<'a>,
}

#[derive(Template)]
#[template(path = "question/body.txt")]
struct TextBody<'a> {
    mail: &'a QuestionMail<'a>,
}

impl QuestionMail<'_> {
    pub fn compose(&self) -> Mail {
        Mail {
            subject: self.shown.reader.headline(self.shown.question.text.on_one_line()),
            text: TextBody { mail: self }.to_string(),
            html: HtmlBody { words: self.shown.reader.words, mail: self }.to_string(),
        }
    }

    /// Each label with its link.
    fn options(&self) -> impl Iterator<Item = (&Text, String)> {
        let labels = self.shown.question.options.labels().iter().enumerate();
        labels.map(|(index, label)| (label, self.link.url_of_option(self.web, index)))
    }

    fn footer(&self) -> String {
        let Shown { reader, question, .. } = self.shown;
        match reader.needs_passkey(question) {
            true => reader.words.mail_can_only_refuse(),
            false => reader.words.do_not_forward(),
        }
    }

    fn short_context(&self) -> Option<&Text> {
        self.shown.context.filter(|context| {
            let written = context.as_written();
            written.chars().count() <= SHORT_CONTEXT_CHARACTERS
                && written.lines().count() <= SHORT_CONTEXT_LINES
        })
    }

    fn long_context(&self) -> Option<&Text> {
        self.shown.context.filter(|_| self.short_context().is_none())
    }
}

/// Marks each line as the agent's, so that none can pass for an option or for the sender.
pub(super) fn quoted(text: impl Display) -> String {
    text.to_string().lines().map(|line| format!("> {line}")).collect::<Vec<_>>().join("\n")
}
