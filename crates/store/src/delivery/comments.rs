//! Comments that a person writes in a chat before they answer.

use askback_core::asking::Question;
use askback_core::clock::DAY;
use askback_core::id::PersonId;
use askback_core::id::QuestionId;
use askback_core::people::Channel;
use askback_core::text::Text;
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::table::{Key, Record, Write, record};
use crate::{Result, Store};

/// What a person has written to a Telegram message, before they tap.
#[derive(Debug, Serialize, Deserialize)]
pub struct Comment {
    pub question: QuestionId,
    pub number: u8,
    pub text: Text,
    /// The id of the last message in it, which tells a repeated update from a new one.
    pub last_message: i64,
}

record!(Comment, "comment", format = 1, |it| Key::comment(it.question, it.number));

impl Store {
    pub async fn comment(&self, question: QuestionId, number: u8) -> Result<Option<Comment>> {
        self.get(Key::comment(question, number)).await
    }

    /// What the person wrote on Telegram, which must not be lost if they then answer another way.
    /// An account that has been removed since no longer speaks for them.
    pub async fn comment_drafted_by(
        &self,
        person: PersonId,
        question: &Question,
    ) -> Result<Option<Text>> {
        Ok(self.latest_comment(person, question).await?.map(|comment| comment.text))
    }

    /// After a reminder they have two messages to reply to. Each reply carries on from the latest.
    pub async fn latest_comment(
        &self,
        person: PersonId,
        question: &Question,
    ) -> Result<Option<Comment>> {
        let theirs =
            question.deliveries_on(Channel::Telegram).filter(|(_, it)| it.to.person == person);
        let comments = try_join_all(theirs.map(|(number, _)| self.comment(question.id, number)));
        let mut comments = Vec::from_iter(comments.await?.into_iter().flatten());
        if !comments.is_empty() {
            let person = self.person(person).await?;
            comments.retain(|comment| {
                let sent_at = question.deliveries[usize::from(comment.number)].sent_or_planned_at();
                person.as_ref().is_some_and(|it| it.trusts(Channel::Telegram, sent_at))
            });
        }
        Ok(comments.into_iter().max_by_key(|comment| comment.last_message))
    }

    pub async fn save_comment(&self, question: &Question, comment: &Comment) -> Result<()> {
        self.write(Write::put(comment.to_item().kept_until(question.expires_at + DAY)))
            .await
            .map(drop)
    }
}
