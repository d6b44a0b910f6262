//! From what a person said, on any channel, to the ending that it means.

use super::standing_approval::APPROVING;
use super::{Choice, Decision, Edit, Ending, Entries, Party, Question, Reply, Term, Unaccepted};
use crate::access::{StackSecret, Trusted};
use crate::id::PersonId;
use crate::people::{EmailAddress, Language, Via};
use crate::text::Text;

/// A press, a tap or a reply, as its channel has parsed it.
#[derive(Clone, Debug)]
pub struct Said {
    pub button: Button,
    pub comment: Comment,
    /// `None` unless the person had the question's fields in front of them.
    edits: Option<Vec<Edit>>,
    /// It counts only with a plain approval.
    pub standing: Option<Term>,
}

#[derive(Clone, Copy, Debug)]
pub enum Button {
    Option(usize),
    SomethingElse,
    Dismiss,
    /// Nothing that the channel could read.
    Unknown,
}

#[derive(Clone, Debug)]
pub enum Comment {
    /// The person had a field for it, which they may have emptied.
    Typed(Option<Text>),
    /// They had none, so what they wrote earlier in a chat goes with the answer.
    Drafted,
}

/// What an answer lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    Choice,
    Comment,
    /// The question has fields, which the person has not been shown.
    Values,
    Passkey,
}

impl Button {
    /// As a form names it: an option's index, `other` or `dismiss`.
    pub fn named(value: &str) -> Self {
        match value {
            "dismiss" => Self::Dismiss,
            "other" => Self::SomethingElse,
            _ => value.parse().map_or(Self::Unknown, Self::Option),
        }
    }
}

impl Said {
    pub fn new(button: Button, comment: Comment) -> Self {
        Self { button, comment, edits: None, standing: None }
    }

    /// The same, from a form that had a control for each field.
    pub fn with_entries(
        self,
        entries: &Entries,
        question: &Question,
        language: Language,
    ) -> Result<Self, Unaccepted> {
        let (Button::Option(index), true) = (self.button, entries.are_from_a_form()) else {
            return Ok(self);
        };
        let edits = match question.fields.read(entries, question.edits(), language) {
            // Nobody should have to mend a form in order to refuse it.
            Err(_) if question.options.is_a_no(index) => Vec::new(),
            edits => edits?,
        };
        Ok(Self { edits: Some(edits), ..self })
    }

    pub fn decision(
        self,
        question: &Question,
        drafted: Option<&Text>,
    ) -> Result<Decision, Missing> {
        let comment = match self.comment {
            Comment::Typed(comment) => comment,
            Comment::Drafted => drafted.cloned(),
        };
        Ok(match self.button {
            Button::Option(index) => {
                let choice = question.options.choice(index).ok_or(Missing::Choice)?;
                let edits = self.edits.or_else(|| question.fields.is_empty().then(Vec::new));
                let may_stand =
                    index == APPROVING && comment.is_none() && question.standing_scope().is_some();
                let standing = self.standing.filter(|_| may_stand);
                let choice = Choice { edits: edits.ok_or(Missing::Values)?, standing, ..choice };
                Decision::Reply(Reply::Chose { choice, comment })
            }
            Button::SomethingElse => {
                Decision::Reply(Reply::SomethingElse { comment: comment.ok_or(Missing::Comment)? })
            }
            Button::Dismiss => Decision::Dismiss { reason: comment },
            Button::Unknown => return Err(Missing::Choice),
        })
    }
}

/// A person with the right to answer. Only code that holds the stack's secret can make one, and
/// the agent's side is never given that secret.
///
/// There is no other way to write an answer:
///
/// ```compile_fail,E0639
/// use askback_core::{asking::*, people::*};
///
/// fn forge(reply: Reply, by: EmailAddress) -> Ending {
///     Ending::Answered { reply, by, via: Via::Email, passkey: true }
/// }
/// ```
#[derive(Debug)]
pub struct Respondent {
    pub(crate) person: PersonId,
    pub(crate) email: EmailAddress,
    pub(crate) via: Via,
    pub(crate) wants_passkey: bool,
    pub(crate) has_signed: bool,
}

impl Respondent {
    pub fn new(who: &Trusted, _: &StackSecret) -> Self {
        let person = who.person();
        Self {
            person: person.id,
            email: person.email.clone(),
            via: who.via(),
            wants_passkey: person.settings.passkey_for_decisions,
            has_signed: false,
        }
    }

    /// Their passkey has signed what they are about to say.
    pub fn has_signed(&mut self) {
        self.has_signed = true;
    }

    /// What a passkey has yet to sign. A refusal needs none. "Something else" is no refusal where it
    /// answers the question, since the agent then follows the comment.
    pub fn unsigned<'a>(&self, question: &Question, decision: &'a Decision) -> Option<&'a Reply> {
        let Decision::Reply(reply) = decision else { return None };
        let is_a_refusal = match reply.choice() {
            Some(choice) => question.options.is_a_no(choice.index),
            None => question.needs_several(),
        };
        (self.lacks_a_passkey(question) && !is_a_refusal).then_some(reply)
    }

    /// A No that no passkey signs must be only a No. With a comment or other values, which the agent
    /// would follow, it dismisses the question.
    pub fn without_instructions(&self, question: &Question, decision: Decision) -> Decision {
        match decision {
            Decision::Reply(Reply::Chose { choice, comment })
                if self.lacks_a_passkey(question)
                    && !question.needs_several()
                    && question.options.is_a_no(choice.index)
                    && (comment.is_some() || !choice.edits.is_empty()) =>
            {
                Decision::Dismiss { reason: comment }
            }
            decision => decision,
        }
    }

    fn lacks_a_passkey(&self, question: &Question) -> bool {
        (self.wants_passkey || question.requires_passkey()) && !self.has_signed
    }

    pub fn person(&self) -> PersonId {
        self.person
    }

    pub fn ending(&self, decision: Decision) -> Ending {
        match decision {
            Decision::Reply(reply) => Ending::Answered {
                reply,
                by: self.email.clone(),
                via: self.via,
                passkey: self.has_signed,
            },
            Decision::Dismiss { reason } => Ending::Cancelled { by: Party::Person, reason },
        }
    }
}
