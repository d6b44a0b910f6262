//! The mail that carries an agent's notice.

use askama::Template;
use askback_core::origin::Origin;
use askback_views::{Context, Wording};

use super::Mail;
use super::question::quoted;
use crate::Shown;

#[derive(Template)]
#[template(path = "agent_notice/body.html")]
struct HtmlBody<'a> {
    words: Wording,
    shown: Shown<'a>,
    url: &'a str,
}

/// Its link asks for sign-in, so a protected mailbox may have it too.
pub(super) fn notice_mail(shown: Shown<'_>, web: &Origin) -> Mail {
    let Shown { reader, question: notice, context } = shown;
    let (words, url) = (reader.words, &shown.notice_url(web));
    let mut lines = vec![format!("{} {}", notice.connection_name, reader.tells(notice))];
    lines.extend(notice.agent_name.as_ref().map(|name| words.calls_itself(name)));
    lines.push(format!("\n{}", quoted(&notice.text)));
    lines
        .extend(context.map(|it| format!("\n{}\n{}", words.context(), quoted(Context(it).text()))));
    lines.push(format!("\n{}\n   {url}", words.see_it_in_the_inbox()));
    lines.push(format!("\n{}\n", words.needs_no_answer()));
    Mail {
        subject: notice.text.on_one_line(),
        text: lines.join("\n"),
        html: HtmlBody { words, shown, url }.to_string(),
    }
}
