//! A question's page, for whoever has shown the right to answer it.

mod controls;
mod form;
mod signing;

use std::ops::Deref;

use askama::Template;
use askback_channels::{Answered, Answering};
use askback_core::access::Trusted;
use askback_core::asking::{
    Edit, Ending, Entries, FieldKind, Missing, Mistake, Outcome, Party, Question, Term, Unaccepted,
};
use askback_core::text::Text;
use askback_views::{Context, Page};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;

use self::controls::{Control, changes, controls};
pub(crate) use self::form::{Picked, Submission};
use self::signing::Signer;
use crate::Web;
use crate::http::{PageError, RelyingParty};

pub(crate) struct Visit {
    answering: Answering,
    entrance: Entrance,
    now: Timestamp,
    signer: Option<Signer>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Entrance {
    Link,
    Inbox,
}

#[derive(Template)]
#[template(path = "question/open.html")]
struct Open<'a> {
    visit: &'a Visit,
    picked: Option<usize>,
    /// What the person typed, given back after a problem.
    comment: &'a str,
    controls: Vec<Control<'a>>,
    /// The digest of the edits that those began with.
    began_with: String,
    term: Option<Term>,
    /// With the comment, or with the press.
    problem: Option<String>,
    values_problem: Option<String>,
}

/// A team's open question, for a member who has voted or is not asked.
#[derive(Template)]
#[template(path = "question/watching.html")]
struct Watching<'a> {
    visit: &'a Visit,
    /// What they sent all the same.
    refused: Option<&'a Submission>,
}

#[derive(Template)]
#[template(path = "question/closed.html")]
struct Closed<'a> {
    visit: &'a Visit,
    outcome: &'a Outcome,
    /// What the person sent, if something else had closed the question first.
    refused: Option<&'a Submission>,
    /// What they sent with an answer that takes no values.
    unused: Option<&'a Submission>,
}

impl Visit {
    pub(crate) async fn open(
        web: &Web,
        question: Question,
        who: &Trusted,
        entrance: Entrance,
        party: RelyingParty,
    ) -> Result<Self, PageError> {
        let answering = web.services().open(question, who).await?.ok_or(PageError::BadLink)?;
        let signer = match answering.reader.needs_passkey(&answering.question) {
            true => Some(Signer { party, passkeys: web.store.passkeys(who.person()).await? }),
            false => None,
        };
        Ok(Self { answering, entrance, now: web.store.now(), signer })
    }

    pub(crate) fn show(&self, Picked(picked): Picked) -> Response {
        match &self.question.outcome {
            Some(outcome) => self.closed(outcome, None),
            None if !self.is_awaited() => self.watching(None),
            None => self.form(Open { picked, ..self.fresh_form() }, StatusCode::OK),
        }
    }

    /// Shows the true outcome, or the form again with nothing lost.
    pub(crate) async fn submit(
        mut self,
        mut submission: Submission,
    ) -> Result<Response, PageError> {
        let (words, unclear) = (self.reader.words, StatusCode::UNPROCESSABLE_ENTITY);
        let said = submission.said(words);
        submission.comment.get_or_insert_with(|| self.draft().into());
        let said =
            match said.map(|it| it.with_entries(&submission.entries, &self.question, words.0)) {
                Ok(Ok(said)) => said,
                Ok(Err(unaccepted)) => return Ok(self.values_again(&submission, &unaccepted)),
                Err(problem) => return Ok(self.comment_again(&submission, problem, unclear)),
            };
        if submission.is_taken_back {
            return Ok(self.again(&submission, self.typed_form(&submission, &[]), StatusCode::OK));
        }
        if let Some(page) = self.ask_for_a_passkey(&said, &submission).await? {
            return Ok(page);
        }
        let answered = self.answering.answer(said).await;
        let again = |problem, status| self.comment_again(&submission, problem, status);
        Ok(match answered {
            Ok(Answered::Counted(outcome)) => {
                let unused = submission.picked().is_none().then_some(&submission);
                self.show_closed(Closed { visit: &self, outcome: &outcome, refused: None, unused })
            }
            Ok(Answered::TooLate(outcome)) => self.closed(&outcome, Some(&submission)),
            Ok(Answered::Voted) => self.watching(None),
            Ok(Answered::NotAwaited) => self.watching(Some(&submission)),
            Ok(Answered::Lacks(Missing::Choice)) => again(words.choice_needed(), unclear),
            Ok(Answered::Lacks(Missing::Comment)) => again(words.comment_needed(), unclear),
            Ok(Answered::Lacks(Missing::Passkey)) => again(words.answer_needs_passkey(), unclear),
            Ok(Answered::Lacks(Missing::Values)) => {
                let values_problem = Some(words.values_needed());
                self.again(&submission, Open { values_problem, ..self.fresh_form() }, unclear)
            }
            Err(error) if error.is_outdated() => return Err(PageError::Outdated),
            Err(error) => {
                tracing::error!(event = "answer_fault", question = %self.question.id, %error);
                again(words.not_saved(), StatusCode::SERVICE_UNAVAILABLE)
            }
        })
    }

    fn draft(&self) -> &str {
        self.drafted.as_ref().map_or("", Text::as_written)
    }

    fn fresh_form(&self) -> Open<'_> {
        Open {
            visit: self,
            picked: None,
            comment: self.draft(),
            controls: controls(&self.question, &self.reader, &Entries::default(), &[]),
            began_with: Edit::digest(self.question.edits()),
            term: None,
            problem: None,
            values_problem: None,
        }
    }

    fn typed_form(&self, sent: &Submission, mistakes: &[(usize, Mistake)]) -> Open<'_> {
        let fresh = self.fresh_form();
        Open {
            controls: controls(&self.question, &self.reader, &sent.entries, mistakes),
            began_with: sent.entries.began_with.clone().unwrap_or(fresh.began_with),
            ..fresh
        }
    }

    fn comment_again(&self, sent: &Submission, problem: String, status: StatusCode) -> Response {
        self.again(sent, Open { problem: Some(problem), ..self.typed_form(sent, &[]) }, status)
    }

    fn values_again(&self, sent: &Submission, unaccepted: &Unaccepted) -> Response {
        let values_problem = Some(self.reader.unaccepted(unaccepted));
        let open = match unaccepted {
            Unaccepted::Mistakes(mistakes) => self.typed_form(sent, mistakes),
            Unaccepted::Overtaken => self.fresh_form(),
        };
        self.again(sent, Open { values_problem, ..open }, StatusCode::UNPROCESSABLE_ENTITY)
    }

    fn unsent_changes(&self, sent: &Submission) -> Vec<(&Text, String)> {
        changes(&self.question, &self.reader, &sent.entries)
    }

    fn again(&self, submission: &Submission, open: Open<'_>, status: StatusCode) -> Response {
        if let Some(outcome) = &self.question.outcome {
            return self.closed(outcome, Some(submission));
        }
        if !self.is_awaited() {
            return self.watching(Some(submission));
        }
        let (picked, comment) = (submission.picked(), submission.comment());
        self.form(Open { picked, comment, term: submission.term(), ..open }, status)
    }

    fn form(&self, open: Open<'_>, status: StatusCode) -> Response {
        self.page(self.reader.words.question_title(), open).with_status(status).into_response()
    }

    fn watching(&self, refused: Option<&Submission>) -> Response {
        self.page(self.reader.words.votes(), Watching { visit: self, refused }).into_response()
    }

    fn closed(&self, outcome: &Outcome, refused: Option<&Submission>) -> Response {
        self.show_closed(Closed { visit: self, outcome, refused, unused: None })
    }

    fn show_closed(&self, closed: Closed<'_>) -> Response {
        self.page(closed.heading(), closed).into_response()
    }

    fn page<T: Template>(&self, title: String, main: T) -> Page<T> {
        Page::new(self.reader.words, title, main).with_menu(self.entrance == Entrance::Inbox)
    }
}

impl Deref for Visit {
    type Target = Answering;

    fn deref(&self) -> &Answering {
        &self.answering
    }
}

impl Open<'_> {
    /// Unless the form is from before that vote.
    fn already_approved(&self) -> Option<String> {
        let Visit { answering: Answering { question, reader, .. }, .. } = self.visit;
        reader
            .already_approved(question)
            .filter(|_| self.began_with == Edit::digest(question.edits()))
    }

    fn is_from_a_gate(&self) -> bool {
        self.visit.context.as_ref().is_some_and(|context| Context(context).is_from_a_gate())
    }

    /// The label of one of the page's own buttons, changed if an option has taken it.
    fn own_label(&self, label: String) -> String {
        let likeness = Text::line(&label, usize::MAX).map(|label| label.likeness());
        match self.options().any(|(_, option)| likeness == Ok(option.likeness())) {
            true => self.visit.reader.words.none_of_the_options(label),
            false => label,
        }
    }

    fn front(&self) -> Option<(usize, &Text)> {
        self.options().find(|(index, _)| Some(*index) == self.picked)
    }

    fn others(&self) -> impl Iterator<Item = (usize, &Text)> {
        self.options().filter(|(index, _)| Some(*index) != self.picked)
    }

    fn options(&self) -> impl Iterator<Item = (usize, &Text)> {
        self.visit.question.options.labels().iter().enumerate()
    }
}

impl Closed<'_> {
    fn heading(&self) -> String {
        let reader = &self.visit.reader;
        if self.stops_a_gate() { reader.words.not_approved() } else { reader.ending(self.outcome) }
    }

    fn stops_a_gate(&self) -> bool {
        self.visit.reader.stops_a_gate(self.outcome, self.visit.context.as_ref())
    }

    /// How a standing approval bears on it.
    fn standing(&self) -> Option<String> {
        let (question, reader) = (&self.visit.question, &self.visit.reader);
        let term = question.choice()?.standing;
        let granted =
            term.map(|it| reader.words.standing_granted(reader.time(&it.end(self.outcome.at))));
        granted.or_else(|| question.was_let_through().then(|| reader.words.was_let_through()))
    }

    fn remark_is_the_agents(&self) -> bool {
        matches!(self.outcome.ending, Ending::Cancelled { by: Party::Agent, .. })
    }
}
