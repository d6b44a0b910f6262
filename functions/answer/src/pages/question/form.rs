//! What a browser sends about a question.

use std::convert::Infallible;

use askback_core::asking::{Button, COMMENT_LIMIT, Comment, Entries, Said, Term};
use askback_core::text::{Text, TextError};
use askback_views::Wording;
use axum::extract::{FromRequestParts, Query};
use axum::http::request::Parts;
use serde::Deserialize;

use crate::http::{FIELD, Signed};

/// The option that the link puts in front. A garbled one is no reason to refuse the page.
pub(crate) struct Picked(pub(super) Option<usize>);

impl Picked {
    pub(crate) fn of(parts: &Parts) -> Self {
        #[derive(Deserialize)]
        struct Parameters {
            o: usize,
        }
        Self(Query::<Parameters>::try_from_uri(&parts.uri).ok().map(|query| query.o))
    }

    pub(crate) fn query(&self) -> String {
        self.0.map(|index| format!("?o={index}")).unwrap_or_default()
    }
}

impl<S: Sync> FromRequestParts<S> for Picked {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Self::of(parts))
    }
}

#[derive(Default, Deserialize)]
#[serde(from = "Vec<(String, String)>")]
pub(crate) struct Submission {
    /// An option's index, `other` or `dismiss`.
    choice: String,
    pub(super) comment: Option<String>,
    pub(super) entries: Entries,
    /// In minutes, or blank.
    standing: String,
    pub(super) signed: Signed,
    /// They were asked for a passkey, and want the form again.
    pub(super) is_taken_back: bool,
}

impl From<Vec<(String, String)>> for Submission {
    fn from(mut pairs: Vec<(String, String)>) -> Self {
        let mut take = |name: &str| {
            Vec::from_iter(pairs.extract_if(.., |pair| pair.0 == name).map(|(_, value)| value))
        };
        // Two choices join into none, and neither of two comments is lost.
        let choice = take("choice").join(" ");
        let comment = take("comment").into_iter().reduce(|all, more| format!("{all}\n{more}"));
        let began_with = take("began_with").pop();
        let standing = take("standing").join(" ");
        let signed =
            Signed { ceremony: take("ceremony").concat(), credential: take("credential").concat() };
        let is_taken_back = !take("back").is_empty();
        let entry = |(name, entry): (String, _)| Some((name.strip_prefix(FIELD)?.into(), entry));
        let sent = pairs.into_iter().filter_map(entry).collect();
        Self {
            choice,
            comment,
            entries: Entries { sent, began_with },
            standing,
            signed,
            is_taken_back,
        }
    }
}

impl Submission {
    pub(super) fn comment(&self) -> &str {
        self.comment.as_deref().unwrap_or_default()
    }

    /// For a page that sends it again.
    pub(super) fn fields(&self) -> Vec<(String, &str)> {
        let own = [("choice", self.choice.as_str()), ("comment", self.comment())];
        let began_with = self.entries.began_with.as_deref().map(|it| ("began_with", it));
        let entries =
            self.entries.sent.iter().map(|(name, it)| (format!("{FIELD}{name}"), it.as_str()));
        own.into_iter()
            .chain(began_with)
            .map(|(name, it)| (name.into(), it))
            .chain(entries)
            .collect()
    }

    /// For a submission that changed nothing.
    pub(super) fn unsent_comment(&self) -> Option<&str> {
        Some(self.comment().trim()).filter(|comment| !comment.is_empty())
    }

    pub(super) fn picked(&self) -> Option<usize> {
        self.choice.parse().ok()
    }

    pub(super) fn term(&self) -> Option<Term> {
        Term::ALL.into_iter().find(|term| self.standing.trim().parse() == Ok(term.minutes()))
    }

    /// Fails with what to tell the person to mend.
    pub(super) fn said(&self, words: Wording) -> Result<Said, String> {
        let comment = match self.comment.as_deref().map(|it| Text::block(it, COMMENT_LIMIT)) {
            // The buttons in the inbox's list have no comment field.
            None => Comment::Drafted,
            Some(Err(TextError::TooLong { length, limit })) => {
                return Err(words.comment_too_long(length, limit));
            }
            Some(typed) => Comment::Typed(typed.ok()),
        };
        let mut said = Said::new(Button::named(&self.choice), comment);
        said.standing = self.term();
        if said.standing.is_none() && !matches!(self.standing.trim(), "" | "0") {
            return Err(words.bad_term());
        }
        Ok(said)
    }
}
