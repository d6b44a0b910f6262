//! Reading a reply to an SMS. Only one that begins with an option's number chooses: a bare "yes"
//! may be meant for another question, and anyone can forge a sender.

mod remark;

use std::fmt;
use std::iter::once;

use unicode_normalization::UnicodeNormalization;

use self::remark::Remark;
use crate::asking::{Button, COMMENT_LIMIT, Comment, Options, Reply, Said};
use crate::text::{self, Text};

/// A reply that begins with one of these makes AWS stop all texts to that phone.
const OPT_OUT_WORDS: [&str; 13] = [
    "ARRET",
    "ARRÊT",
    "CANCEL",
    "END",
    "OPT-OUT",
    "OPTOUT",
    "QUIT",
    "REMOVE",
    "REVOKE",
    "STOP",
    "STOPALL",
    "TD",
    "UNSUBSCRIBE",
];

/// Four digits that name a question to one phone. An option's number is these and its own digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ReplyCode(u16);

impl ReplyCode {
    pub fn random() -> Self {
        let random = getrandom::u32().expect("the system has a source of randomness");
        Self(1_000 + (random % 9_000) as u16)
    }
}

impl fmt::Display for ReplyCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}", self.0)
    }
}

#[derive(Debug, PartialEq)]
pub enum Inbound<'a> {
    OptOut,
    /// The word with which AWS lets a phone take texts again.
    OptIn,
    /// A phone's "liked", which quotes our whole message.
    Reaction,
    Numbered(Numbered<'a>),
    Other,
}

#[derive(Debug, PartialEq)]
pub struct Numbered<'a> {
    pub code: ReplyCode,
    digit: usize,
    /// The digit stands apart from the code, so it may be the start of "2 weeks later".
    apart: bool,
    rest: &'a str,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Unclear {
    NeedsComment,
    NotOneOption,
}

impl<'a> Inbound<'a> {
    pub fn read(body: &'a str) -> Self {
        let body = body.trim();
        let first_word =
            body.split(|c: char| !c.is_alphanumeric() && c != '-').next().unwrap_or_default();
        if OPT_OUT_WORDS.contains(&first_word.to_uppercase().as_str())
            || remark::words(body).starts_with(&["opt".into(), "out".into()])
        {
            return Self::OptOut;
        }
        if ["START", "UNSTOP"].iter().any(|word| word.eq_ignore_ascii_case(body)) {
            return Self::OptIn;
        }
        if let Some(numbered) = Numbered::read(body) {
            return Self::Numbered(numbered);
        }
        if quotes_our_text(body) { Self::Reaction } else { Self::Other }
    }
}

/// A phone words a reaction in its own language, and ends it with the message in quotation marks.
fn quotes_our_text(body: &str) -> bool {
    const MARKS: [char; 6] = ['“', '”', '"', '«', '»', '„'];
    let quoted = body.strip_suffix(MARKS).and_then(|rest| rest.split_once(MARKS));
    quoted.is_some_and(|(verb, quoted)| {
        let has_a_number = remark::words(quoted).iter().skip(1).any(|it| remark::is_digits(it, 5));
        let is_ours = ["askback", "://", "…", ": \""].iter().any(|sign| quoted.contains(sign));
        !verb.is_empty() && (has_a_number || is_ours)
    })
}

/// Skips what only parts the number from the words. The sign of "-5" is part of them.
fn past_punctuation(text: &str) -> &str {
    let parts = |c: char| c.is_whitespace() || ".,:;!)=>/-–—‑·。、，：".contains(c);
    let rest = text.trim_start_matches(parts);
    let skipped = &text[..text.len() - rest.len()];
    match skipped.ends_with('-') && !rest.is_empty() && !rest.starts_with(char::is_alphabetic) {
        true => &text[skipped.len() - 1..],
        false => rest,
    }
}

impl<'a> Numbered<'a> {
    fn read(body: &'a str) -> Option<Self> {
        let (mut code, mut rest) = (0, body);
        for _ in 0..4 {
            let digit;
            (digit, rest) = take_digit(rest)?;
            code = code * 10 + digit;
        }
        let joined = rest.trim_start_matches([' ', '\u{a0}', '-']);
        let (digit, after) = take_digit(joined)?;
        // "482112", "48211st" and "48211.50" are other things than an option's number.
        let decimal = after.strip_prefix(['.', ',', ':', '/', '-']).and_then(take_digit).is_some();
        if after.starts_with(char::is_alphanumeric) || decimal {
            return None;
        }
        Some(Self {
            code: ReplyCode(code),
            digit: digit.into(),
            apart: joined.len() < rest.len(),
            rest: past_punctuation(after),
        })
    }

    /// A number with no words after it takes along what the person wrote in a chat.
    pub fn said(&self, options: &Options) -> Result<Said, Unclear> {
        let reply = self.reply(options)?;
        let typed = reply.comment().cloned().map(|comment| Comment::Typed(Some(comment)));
        let button = reply.choice().map_or(Button::SomethingElse, |it| Button::Option(it.index));
        Ok(Said::new(button, typed.unwrap_or(Comment::Drafted)))
    }

    pub fn reply(&self, options: &Options) -> Result<Reply, Unclear> {
        let comment = text::optional(Text::block(self.rest, COMMENT_LIMIT))
            .map_err(|_| Unclear::NotOneOption)?;
        let remark = Remark::new(self.rest);
        if remark.has_a_number_like(self.code, self.digit > 0) {
            return Err(Unclear::NotOneOption);
        }
        let Some(index) = self.digit.checked_sub(1) else {
            let comment = comment.filter(|_| !remark.is_a_bare_question_mark());
            return comment
                .map(|comment| Reply::SomethingElse { comment })
                .ok_or(Unclear::NeedsComment);
        };
        let choice = options.choice(index).ok_or(Unclear::NotOneOption)?;
        if comment.is_none() || remark.only_repeats(&choice, options) {
            return Ok(Reply::Chose { choice, comment: None });
        }
        if self.apart || remark.casts_doubt_on(&choice, options) {
            return Err(Unclear::NotOneOption);
        }
        Ok(Reply::Chose { choice, comment })
    }
}

/// Full-width digits count too.
fn take_digit(text: &str) -> Option<(u16, &str)> {
    let first = text.chars().next()?;
    let plain =
        once(first).nfkc().next().filter(|_| first.is_ascii() || ('０'..='９').contains(&first))?;
    Some((plain.to_digit(10)? as u16, &text[first.len_utf8()..]))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn chosen(body: &str, labels: &[&str]) -> Option<(usize, Option<String>)> {
        let Inbound::Numbered(numbered) = Inbound::read(body) else { return None };
        let reply = numbered
            .reply(&Options::new(labels).unwrap())
            .ok()
            .filter(|_| numbered.code == ReplyCode(4821))?;
        Some((reply.choice()?.index, reply.comment().map(|comment| comment.as_written().into())))
    }

    #[test]
    fn the_longest_label_that_begins_the_text_must_be_the_numbers() {
        let labels = ["Pay", "Pay later", "👍"];
        assert_eq!(chosen("48212 pay later.", &labels), Some((1, None)));
        assert_eq!(chosen("48211 Pay by card", &labels), Some((0, Some("Pay by card".into()))));
        assert_eq!(chosen("48213 👍", &labels), Some((2, None)));
        for body in ["48211 pay later", "48212 Pay", "48211 👍"] {
            assert_eq!(chosen(body, &labels), None, "{body}");
        }
    }

    #[test]
    fn whatever_differs_from_the_label_is_kept_as_a_comment() {
        for rest in ["Pay €100", "Pay $100 👎", "Pay -$100", "-10%", "see https://example.com/?a=b"]
        {
            assert_eq!(
                chosen(&format!("48211 {rest}"), &["Pay $100", "Wait"]),
                Some((0, Some(rest.into())))
            );
        }
    }

    #[test]
    fn any_part_of_another_label_chooses_nothing_whatever_its_accents() {
        let (english, french) = (["Pay now", "Wait until Friday"], ["Déployer", "Annuler"]);
        for (body, labels) in [
            ("48211 Wait", english),
            ("48211 on friday then", english),
            ("48211 I am waiting", english),
            ("48212 now", english),
            ("48211 no", english),
            ("48211 Pay now?", english),
            ("48212 deployer", french),
            ("48211 ANNULE", french),
            ("48211 Marché", ["Marche", "Marché"]),
        ] {
            assert_eq!(chosen(body, &labels), None, "{body}");
        }
        for (body, labels) in [
            ("48211 deployer", french),
            ("48211: « Déployer »", french),
            ("48211 — pay now!", english),
            ("48211 Marche", ["Marche", "Marché"]),
            ("48211 Why?", ["Why?", "Wait"]),
        ] {
            assert_eq!(chosen(body, &labels), Some((0, None)), "{body}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4821), cases: 2_000, ..ProptestConfig::default() })]

        #[test]
        fn a_choice_needs_its_number_at_the_start(body in "(?s)[ \n]?(4821|482|４８２１|.{0,3})[ .-]?[0-9０-９]{0,2}.{0,12}") {
            if let Some((index, _)) = chosen(&body, &["Pay", "Wait", "Cancel"]) {
                let start: String = body.trim().nfkc().filter(|c| !" -".contains(*c)).take(5).collect();
                prop_assert_eq!(start, format!("4821{}", index + 1));
            }
        }

        #[test]
        fn a_reply_that_names_one_option_never_chooses_another(
            labels in prop::collection::hash_set("[a-zé]{1,7}( [a-z]{1,7}){0,2}", 2..=6),
            picks in any::<[prop::sample::Index; 2]>(),
            before in "( |, | - |: )([a-z]{1,6},? ){0,3}",
            after in "( [a-z]{1,6}){0,3}[.!]?",
            shouts: bool,
        ) {
            let mut labels = Vec::from_iter(labels.iter().map(String::as_str));
            labels.sort();
            prop_assume!(Options::new(&labels).is_ok());
            let [numbered, named] = picks.map(|pick| pick.index(labels.len()));
            // Then the longer label is what the words name.
            let own = remark::words(labels[numbered]);
            prop_assume!(!remark::words(labels[named]).iter().all(|word| own.contains(word)));
            let label = if shouts { labels[named].to_uppercase() } else { labels[named].into() };
            prop_assert_eq!(chosen(&format!("4821{}{before}{label}{after}", numbered + 1), &labels), None);
        }

        #[test]
        fn a_number_and_a_remark_give_that_option_and_that_remark(
            index in 0..3usize, space in "[ \n]{0,2}", remark in "[bd-mq-v][bd-mq-vé ,€]{0,40}[bd-m]",
        ) {
            let body = format!("{space}4821{} {remark}{space}", index + 1);
            prop_assert_eq!(chosen(&body, &["Pay", "Wait", "Cancel"]), Some((index, Some(remark))));
        }
    }
}
