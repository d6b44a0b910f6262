//! How votes and removals close a team's question.

use jiff::Timestamp;

use super::answer::Respondent;
use super::choice::Choice;
use super::options::Options;
use super::outcome::{Decision, Ending, Outcome, Party, Reply};
use super::question::Question;
use super::quorum::{Quorum, Vote, Voter};
use crate::access::Trusted;
use crate::id::PersonId;
use crate::people::{Language, Members, Person, Standing};
use crate::teams::Team;
use crate::text::Text;

const OUT_OF_REACH: &str = "Too few of the people asked are still in the team to approve it.";

impl Question {
    /// `team` is the one that has the question's account, if any. A message speaks only for the
    /// membership that it was sent to.
    pub fn is_shown_to(&self, who: &Trusted, team: Option<&Team>, stack: &Members) -> bool {
        let person = who.person();
        match team {
            Some(team) if who.is_signed_in() => {
                team.seat(person.id).is_some() && who.standing() == Standing::Member
            }
            _ => self.may_be_sent_to(person, team, stack),
        }
    }

    pub fn may_be_sent_to(&self, person: &Person, team: Option<&Team>, stack: &Members) -> bool {
        let Some(quorum) = &self.quorum else { return self.account == person.account };
        team.is_some_and(|team| team.has_kept(person.id, quorum.team_version))
            && stack.standing(&person.email) == Some(Standing::Member)
    }

    /// Whether someone to whom it is shown may answer it now.
    pub fn awaits(&self, person: PersonId, now: Timestamp) -> bool {
        self.outcome.is_none()
            && self.quorum.as_ref().is_none_or(|quorum| quorum.awaits(person, now))
    }

    /// For showing. A team's members each read Yes and No in their own language.
    pub fn worded_in(mut self, language: Language) -> Self {
        let Some(quorum) =
            self.quorum.as_mut().filter(|_| self.options == Options::yes_or_no(Language::English))
        else {
            return self;
        };
        self.options = Options::yes_or_no(language);
        let outcomes = self.outcome.iter_mut().chain(&mut self.previous);
        let chosen = outcomes.filter_map(|outcome| match &mut outcome.ending {
            Ending::Answered { reply: Reply::Chose { choice, .. }, .. } => Some(choice),
            _ => None,
        });
        for choice in chosen.chain(quorum.votes.iter_mut().filter_map(|vote| vote.choice.as_mut()))
        {
            choice.label = self.options.labels()[choice.index.min(1)].clone();
        }
        self
    }

    /// Strikes out the voters who are no longer `trusted`, and closes the question if that leaves too few.
    pub fn strike_voters(&mut self, trusted: impl Fn(&Voter) -> bool, now: Timestamp) {
        let Some(quorum) = self.quorum.as_mut().filter(|_| self.outcome.is_none()) else { return };
        quorum.voters.iter_mut().for_each(|voter| voter.is_removed |= !trusted(voter));
        if quorum.is_out_of_reach() {
            let ending = Ending::Cancelled { by: Party::Person, reason: text(OUT_OF_REACH) };
            self.outcome = Some(Outcome { at: now, ending });
        }
    }

    /// Adds the person's vote, if it is awaited, and closes the question if that decides it.
    pub fn vote(&mut self, who: &Respondent, decision: &Decision, now: Timestamp) {
        let is_awaited = |it: &&mut Quorum| self.outcome.is_none() && it.awaits(who.person, now);
        let Some(quorum) = self.quorum.as_mut().filter(is_awaited) else { return };
        let (choice, comment) = decision.parts();
        // As the agent wrote it, whichever language the voter read it in.
        let choice = choice.and_then(|chosen| {
            Some(Choice { label: self.options.choice(chosen.index)?.label, ..chosen.clone() })
        });
        let is_dismissal = matches!(decision, Decision::Dismiss { .. });
        let (person, by, via, passkey) = (who.person, who.email.clone(), who.via, who.has_signed);
        let vote = Vote {
            person,
            by,
            via,
            passkey,
            at: now,
            choice,
            comment: comment.cloned(),
            is_dismissal,
        };
        quorum.votes.push(vote.clone());

        let is_a_no = vote.choice.as_ref().is_some_and(|it| self.options.is_a_no(it.index));
        let agrees = quorum.votes().all(|other| other.choice == vote.choice);
        let ending = match vote.choice.clone() {
            None if quorum.approvals == 1 => who.ending(decision.clone()),
            Some(choice) if quorum.approvals == 1 || (agrees && !is_a_no) => {
                if quorum.votes().count() < quorum.approvals.into() {
                    return;
                }
                who.ending(Decision::Reply(Reply::Chose { choice, comment: quorum.comments() }))
            }
            _ => Ending::Cancelled { by: Party::Person, reason: vote.objection(is_a_no, quorum) },
        };
        self.outcome = Some(Outcome { at: now, ending });
    }

    /// Whether a message that was sent at the start is out of date.
    pub fn has_news(&self) -> bool {
        self.outcome.is_some()
            || self.quorum.as_ref().is_some_and(|quorum| !quorum.votes.is_empty())
    }

    /// Before any vote or outcome.
    pub fn as_asked(&self) -> Self {
        let quorum = self.quorum.clone().map(|quorum| Quorum { votes: Vec::new(), ..quorum });
        Self { outcome: None, quorum, ..self.clone() }
    }

    /// The vote that closed the question, if one did.
    pub fn closing_vote(&self) -> Option<&Vote> {
        let (quorum, outcome) = self.quorum.as_ref().zip(self.outcome.as_ref())?;
        let by_a_person =
            !matches!(outcome.ending, Ending::Expired | Ending::Cancelled { by: Party::Agent, .. });
        quorum
            .votes()
            .last()
            .filter(|vote| by_a_person && !quorum.is_out_of_reach() && vote.at == outcome.at)
    }
}

impl Quorum {
    /// Every voter's comment, so that a gate that knows nothing of votes still sees one.
    pub(super) fn comments(&self) -> Option<Text> {
        let signed =
            |vote: &Vote| Some(format!("{}: {}", vote.by, vote.comment.as_ref()?.as_written()));
        match Vec::from_iter(self.votes().filter_map(|vote| vote.comment.as_ref()))[..] {
            [only] => Some(only.clone()),
            _ => text(&Vec::from_iter(self.votes().filter_map(signed)).join("\n")),
        }
    }
}

impl Vote {
    pub fn says(&self, decision: &Decision) -> bool {
        let (choice, comment) = decision.parts();
        // The labels may be in two languages.
        let meaning = |it: &Choice| (it.index, it.edits.clone(), it.standing);
        choice.map(meaning) == self.choice.as_ref().map(meaning)
            && comment == self.comment.as_ref()
            && self.is_dismissal == matches!(decision, Decision::Dismiss { .. })
    }

    /// For the agent.
    fn objection(&self, is_a_no: bool, quorum: &Quorum) -> Option<Text> {
        let first = quorum.votes().next().and_then(|first| first.choice.as_ref());
        let what = match &self.choice {
            Some(choice) if is_a_no => format!("chose \"{}\"", choice.label.as_written()),
            Some(choice) if first.is_some_and(|first| first.index == choice.index) => {
                "chose other values than those before them".into()
            }
            Some(_) => "chose another option than those before them".into(),
            None if self.is_dismissal => "dismissed it".into(),
            None => "answered something else".into(),
        };
        let comment = self.comment.as_ref().map_or("", Text::as_written);
        text(&format!("{} {what}. {comment}", self.by))
    }
}

impl Decision {
    /// The choice, and the person's own words.
    fn parts(&self) -> (Option<&Choice>, Option<&Text>) {
        match self {
            Self::Reply(reply) => (reply.choice(), reply.comment()),
            Self::Dismiss { reason } => (None, reason.as_ref()),
        }
    }
}

fn text(written: &str) -> Option<Text> {
    Text::block(written, usize::MAX).ok()
}
