//! Reading a question, and the one write that closes it.

use askback_core::asking::{Ending, Outcome, Question, Status};
use askback_core::id::QuestionId;
use askback_core::text::Text;
use serde::{Deserialize, Serialize};

use super::history;
use crate::table::{Item, Key, Record, Write, record};
use crate::{Error, Result, Store};

#[derive(Serialize, Deserialize)]
pub(crate) struct Context {
    pub(crate) question: QuestionId,
    pub(crate) text: Text,
}

record!(Context, "context", format = 1, |it| Key::context(it.question));

impl Store {
    /// The question as stored, which may be overdue. [`Self::settle`] it before telling anyone.
    pub async fn stored_question(&self, id: QuestionId) -> Result<Option<Question>> {
        Ok(self.question_or_notice(id).await?.filter(|it| !it.is_notice))
    }

    /// For what sends messages. To everything else, a notice is not a question.
    pub async fn question_or_notice(&self, id: QuestionId) -> Result<Option<Question>> {
        self.get(Key::question(id)).await
    }

    /// The question with its deadline enforced.
    pub async fn question(&self, id: QuestionId) -> Result<Option<Question>> {
        Ok(self.settled_question_or_notice(id).await?.filter(|it| !it.is_notice))
    }

    pub(crate) async fn settled_question_or_notice(
        &self,
        id: QuestionId,
    ) -> Result<Option<Question>> {
        match self.question_or_notice(id).await? {
            Some(question) => self.settle(question).await.map(Some),
            None => Ok(None),
        }
    }

    pub async fn context(&self, question: &Question) -> Result<Option<Text>> {
        if !question.has_context {
            return Ok(None);
        }
        // Showing the question without its context would be a silent cut.
        let context: Option<Context> = self.get(Key::context(question.id)).await?;
        context.map(|context| Some(context.text)).ok_or(Error::Gone { kind: Context::KIND })
    }

    /// Writes the expiry of an overdue question before anyone is told of it, so that an answer at
    /// the last moment and an expiry cannot both be reported.
    pub async fn settle(&self, question: Question) -> Result<Question> {
        match question.is_overdue(self.now()) && !question.is_notice {
            true => self.write_outcome(&question, question.expiry()).await,
            false => Ok(question),
        }
    }

    /// Closes the question this way if it is still open. Returns it with its true outcome, which
    /// may be a rival's or the deadline's.
    pub async fn close(&self, question: &Question, ending: Ending) -> Result<Question> {
        let stored = self.write_outcome(question, Outcome { at: self.now(), ending }).await?;
        match stored.outcome {
            Some(_) => Ok(stored),
            // Only the deadline refuses a write to an open question.
            None => self.write_outcome(&stored, stored.expiry()).await,
        }
    }

    /// Whether the question has closed, and this is the one token that its outcome goes to.
    pub async fn collect(&self, id: QuestionId, token: &Text) -> Result<bool> {
        let write = Write::update(Key::question(id), "SET #collector = :token")
            .only_if("attribute_exists(#outcome)")
            .and_only_if("attribute_not_exists(#collector) OR #collector = :token")
            .bind(":token", token);
        Ok(self.write(write).await?.applied)
    }

    pub async fn note_failure_told(&self, id: QuestionId) -> Result<()> {
        let write =
            Write::update(Key::question(id), "SET failure_told = :told").bind(":told", true);
        self.write(write.if_present()).await.map(drop)
    }

    /// A retry of a write that had succeeded fails the condition, and so reads its own outcome.
    async fn write_outcome(&self, question: &Question, outcome: Outcome) -> Result<Question> {
        let write = closing(question, &outcome, "");
        Question::from_item(
            self.write(write).await?.item.ok_or(Error::Gone { kind: Question::KIND })?,
        )
    }
}

impl Item {
    /// A new question that is closed from the start, as [`closing`] would leave it.
    pub(super) fn closed(mut self, question: &Question, outcome: &Outcome) -> Self {
        self.0.remove("open_pk");
        self.with("status", outcome.status())
            .with("due_pk", history::partition(question.account))
            .with("due_at", outcome.at.as_millisecond())
    }
}

/// The write by which every question leaves `pending`. `also` is more assignments, each with a comma.
pub(crate) fn closing(question: &Question, outcome: &Outcome, also: &str) -> Write {
    let condition = match outcome.ending {
        Ending::Expired => "#status = :pending AND #deadline <= :at",
        _ => "#status = :pending AND #deadline > :at",
    };
    let update = format!(
        "SET {also}#status = :status, #outcome = :outcome, due_pk = :history, due_at = :at REMOVE open_pk"
    );
    Write::update(question.key(), update)
        .bind(":history", history::partition(question.account))
        .only_if(condition)
        .bind(":pending", Status::Pending)
        .bind(":at", outcome.at.as_millisecond())
        .bind(":status", outcome.status())
        .bind(":outcome", outcome)
}
