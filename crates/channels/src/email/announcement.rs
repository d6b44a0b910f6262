//! What a protected mailbox gets: word that there is a question, and no way to answer it.

use askama::Template;
use askback_core::origin::Origin;
use askback_views::Wording;

use super::Mail;
use crate::Shown;

#[derive(Template)]
#[template(path = "announcement/body.html")]
struct HtmlBody<'a> {
    words: Wording,
    shown: Shown<'a>,
    url: &'a str,
}

pub fn announcement(shown: Shown<'_>, web: &Origin) -> Mail {
    let (words, question) = (shown.reader.words, shown.question);
    let url = format!("{web}/inbox/{}", question.id);
    let text = format!(
        "{} {}\n\n> {}\n\n{}\n   {url}\n\n{} {}\n\n{}\n",
        question.connection_name,
        words.asks(),
        question.text.on_one_line(),
        words.answer_in_the_inbox(),
        words.answer_by(shown.reader.time(&question.expires_at)),
        words.silence_means_no(),
        words.mail_cannot_answer(),
    );
    Mail {
        subject: shown.reader.headline(question.text.on_one_line()),
        text,
        html: HtmlBody { words, shown, url: &url }.to_string(),
    }
}
