//! The one way in which a person closes a question: by a link, the inbox, a reply or a tap.

use askback_core::access::{Digest, Proof, Trusted};
use askback_core::asking::{
    Decision, Missing, Outcome, Progress, Question, Reply, Respondent, Said, Vote,
};
use askback_core::people::{Contact, Members, Passkeys};
use askback_core::text::Text;
use askback_store::{Comment, Error, Result, Store, repeat_while_outdated};
use askback_views::Reader;

use crate::{Services, Shown};

/// A question, in front of a person who may answer it.
pub struct Answering {
    /// As this person reads it.
    pub question: Question,
    pub context: Option<Text>,
    /// A comment that they began in a chat.
    pub drafted: Option<Text>,
    pub reader: Reader,
    respondent: Respondent,
    members: Members,
    /// Its writes fail if the person has changed since their trust was checked.
    pub(crate) store: Store,
}

/// What came of something that a person said.
pub enum Answered {
    Counted(Outcome),
    /// The question had closed, with this outcome.
    TooLate(Outcome),
    /// Their vote counts, and more are needed.
    Voted,
    /// They have voted otherwise, or have not been asked. The question is still open.
    NotAwaited,
    /// The question is still open.
    Lacks(Missing),
}

impl Services<'_> {
    /// Whom a delivery's link, code or buttons let answer. `from` is where the answer comes from,
    /// if the channel says.
    pub async fn recipient(
        self,
        delivery: &Progress,
        from: Option<Contact>,
    ) -> Result<Option<Trusted>> {
        let (channel, sent_at) = (delivery.to.channel, delivery.sent_or_planned_at());
        let person = self.store.person(delivery.to.person).await?;
        Ok(person.and_then(|it| self.members.trust(it, Proof::Message { channel, sent_at, from })))
    }

    /// Whom a phone or a chat belongs to.
    pub(crate) async fn sender(self, from: Contact) -> Result<Option<Trusted>> {
        let person = match &from {
            Contact::Phone(number) => self.store.person_by_phone(number).await?,
            Contact::Telegram(user) => self.store.person_by_telegram(*user).await?,
        };
        Ok(person.and_then(|person| self.members.trust(person, Proof::Contact(from))))
    }

    /// `None` if the question is neither theirs nor their team's.
    ///
    /// Does every read first, so that nothing can fail between saving an answer and showing it.
    pub async fn open(self, question: Question, who: &Trusted) -> Result<Option<Answering>> {
        let (store, person) = (self.store, who.person());
        if !question.is_shown_to(who, store.team_of(&question).await?.as_ref(), self.members) {
            return Ok(None);
        }
        let (context, drafted) = tokio::try_join!(
            store.context(&question),
            store.comment_drafted_by(person.id, &question)
        )?;
        Ok(Some(Answering {
            reader: Reader::new(&person.settings).about(&question),
            question: store.settle(question).await?.worded_in(person.settings.language),
            context,
            drafted,
            respondent: Respondent::new(who, self.secret),
            members: self.members.clone(),
            store: store.trusting(who),
        }))
    }
}

impl Answering {
    /// Saying the same thing twice counts both times, and changes nothing the second.
    pub async fn answer(&mut self, said: Said) -> Result<Answered> {
        let decision = match self.decision(said) {
            Ok(decision) if self.respondent.unsigned(&self.question, &decision).is_some() => {
                let lacks = if self.is_awaited() {
                    Answered::Lacks(Missing::Passkey)
                } else {
                    Answered::NotAwaited
                };
                return Ok(self.question.outcome.clone().map_or(lacks, Answered::TooLate));
            }
            Ok(decision) => decision,
            Err(missing) => {
                return Ok(self
                    .question
                    .outcome
                    .clone()
                    .map_or(Answered::Lacks(missing), Answered::TooLate));
            }
        };
        let counts = match self.question.quorum {
            Some(_) => {
                let voted = self
                    .store
                    .vote(self.question.id, &self.respondent, &decision, &self.members)
                    .await?;
                self.question = voted.worded_in(self.reader.words.0);
                self.own_vote().is_some_and(|vote| vote.says(&decision))
            }
            None => {
                let meant = self.respondent.ending(decision);
                self.store
                    .grant_standing_approval(&self.question, &meant, &self.respondent)
                    .await?;
                self.question = self.store.close(&self.question, meant.clone()).await?;
                self.question.outcome.as_ref().ok_or(Error::Contended { kind: "question" })?.ending
                    == meant
            }
        };
        Ok(match (self.question.outcome.clone(), counts) {
            (Some(outcome), true) => Answered::Counted(outcome),
            (Some(outcome), false) => Answered::TooLate(outcome),
            (None, true) => Answered::Voted,
            (None, false) => Answered::NotAwaited,
        })
    }

    /// What a passkey must sign before that can count, if it still could.
    pub fn to_sign(&self, said: Said) -> Option<Reply> {
        let decision = self.decision(said).ok().filter(|_| self.is_awaited())?;
        self.respondent.unsigned(&self.question, &decision).cloned()
    }

    /// For a signature that has been verified. False if its ceremony has had a response before.
    pub async fn count_signature(&mut self, passkeys: &Passkeys, ceremony: Digest) -> Result<bool> {
        let is_fresh = self.store.use_passkey(passkeys, ceremony).await?;
        if is_fresh {
            self.respondent.has_signed();
        }
        Ok(is_fresh)
    }

    /// The scope of the standing approval that this person may grant.
    pub fn standing_scope(&self) -> Option<&Text> {
        self.question.standing_scope().filter(|_| !self.reader.needs_passkey(&self.question))
    }

    fn decision(&self, mut said: Said) -> Result<Decision, Missing> {
        said.standing.take_if(|_| self.standing_scope().is_none());
        let decision = said.decision(&self.question, self.drafted.as_ref())?;
        Ok(self.respondent.without_instructions(&self.question, decision))
    }

    pub fn is_awaited(&self) -> bool {
        self.question.awaits(self.respondent.person(), self.store.now())
    }

    pub fn own_vote(&self) -> Option<&Vote> {
        self.question.quorum.as_ref()?.vote_of(self.respondent.person())
    }

    /// What to tell someone who has [voted](Answered::Voted).
    pub fn vote_receipt(&self) -> String {
        let progress = self.question.quorum.as_ref().map(|quorum| self.reader.progress(quorum));
        format!("{} {}", self.reader.words.vote_counted(), progress.unwrap_or_default())
    }

    /// What to tell someone who is [not awaited](Answered::NotAwaited).
    pub fn why_not_awaited(&self) -> String {
        let words = self.reader.words;
        match self.question.quorum.as_ref().and_then(|it| it.voter(self.respondent.person())) {
            _ if self.own_vote().is_some() => words.voted_already(),
            Some(voter) => words.not_asked_yet(self.reader.time(&voter.asked_at)),
            None => words.not_asked(),
        }
    }

    pub(crate) async fn latest_comment(&self) -> Result<Option<Comment>> {
        self.store.latest_comment(self.respondent.person(), &self.question).await
    }

    pub(crate) fn shown(&self) -> Shown<'_> {
        Shown { reader: &self.reader, question: &self.question, context: self.context.as_ref() }
    }
}

/// Handles a message again if its sender changed meanwhile. `handle` checks them anew each time.
pub(crate) async fn until_current<F: Future<Output = Result<()>>>(
    handle: impl Fn() -> F,
) -> Result<()> {
    let is_outdated = |result: &Result<()>| result.as_ref().is_err_and(Error::is_outdated);
    repeat_while_outdated(|| Box::pin(handle()), is_outdated).await
}
