//! A team's policy as it applies to one question, and the votes so far.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::choice::Choice;
use crate::id::{PersonId, Revision};
use crate::people::{EmailAddress, Members, Standing, Via};
use crate::teams::{Policy, Team};
use crate::text::Text;

/// It is made when the question is asked, so a later change to the policy leaves it alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quorum {
    pub team: Text,
    pub team_version: u64,
    pub policy: Text,
    pub approvals: u8,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub require_passkey: bool,
    pub slack_channel: Option<Text>,
    /// By step.
    pub voters: Vec<Voter>,
    /// Oldest first, with those of voters who have since been removed.
    pub(super) votes: Vec<Vote>,
    pub revision: Revision,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Voter {
    pub person: PersonId,
    pub email: EmailAddress,
    /// The first step that names them, from 0.
    pub step: u8,
    /// When that step begins. From then on they may answer.
    pub asked_at: Timestamp,
    pub is_removed: bool,
}

/// With neither a choice nor `is_dismissal`, it is "something else".
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Vote {
    pub person: PersonId,
    pub by: EmailAddress,
    pub via: Via,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub passkey: bool,
    pub at: Timestamp,
    pub choice: Option<Choice>,
    pub comment: Option<Text>,
    pub is_dismissal: bool,
}

impl Quorum {
    /// `None` if the policy now names too few people to be met.
    pub fn new(
        team: &Team,
        policy: &Policy,
        requester: PersonId,
        stack: &Members,
        now: Timestamp,
    ) -> Option<Self> {
        let (mut voters, mut brought_forward) = (Vec::<Voter>::new(), None);
        for (number, step) in (0..).zip(&policy.steps) {
            let asked_at = brought_forward.take().unwrap_or(now + step.delay());
            let on_call = team.settings.on_call(asked_at).map(|(email, _)| email);
            let named = Vec::from_iter(team.settings.asked_by(step, on_call));
            let seats = Vec::from_iter(team.seats.iter().filter(|seat| {
                named.contains(&&seat.email)
                    && !(policy.exclude_requester && seat.person == requester)
                    && stack.standing(&seat.email) == Some(Standing::Member)
            }));
            // A step with nobody in it has failed, so the next begins at once.
            brought_forward = seats.is_empty().then_some(asked_at);
            for seat in seats {
                if voters.iter().all(|voter| voter.person != seat.person) {
                    let (person, email) = (seat.person, seat.email.clone());
                    voters.push(Voter { person, email, step: number, asked_at, is_removed: false });
                }
            }
        }
        (voters.len() >= policy.approvals.into()).then(|| Self {
            team: team.name.clone(),
            team_version: team.version,
            policy: policy.name.clone(),
            approvals: policy.approvals,
            require_passkey: policy.require_passkey,
            slack_channel: policy.slack_channel.clone(),
            voters,
            votes: Vec::new(),
            revision: Revision::random(),
        })
    }

    /// The voters who have not been removed.
    pub fn remaining(&self) -> impl Iterator<Item = &Voter> {
        self.voters.iter().filter(|voter| !voter.is_removed)
    }

    pub fn voter(&self, person: PersonId) -> Option<&Voter> {
        self.remaining().find(|voter| voter.person == person)
    }

    /// The votes that count, oldest first.
    pub fn votes(&self) -> impl Iterator<Item = &Vote> {
        self.votes.iter().filter(|vote| self.voter(vote.person).is_some())
    }

    /// The votes of people who were removed while the question was open.
    pub fn struck_votes(&self) -> impl Iterator<Item = &Vote> {
        self.votes.iter().filter(|vote| self.voter(vote.person).is_none())
    }

    pub fn vote_of(&self, person: PersonId) -> Option<&Vote> {
        self.votes().find(|vote| vote.person == person)
    }

    /// The voters whose step has begun, and who have not voted.
    pub fn awaited(&self, now: Timestamp) -> impl Iterator<Item = &Voter> {
        self.remaining().filter(move |it| it.asked_at <= now && self.vote_of(it.person).is_none())
    }

    pub fn awaits(&self, person: PersonId, now: Timestamp) -> bool {
        self.awaited(now).any(|voter| voter.person == person)
    }

    /// When the next step begins.
    pub fn next_step(&self, now: Timestamp) -> Option<Timestamp> {
        self.remaining().map(|voter| voter.asked_at).filter(|&at| at > now).min()
    }

    /// Whether removals have left too few voters.
    pub fn is_out_of_reach(&self) -> bool {
        self.remaining().count() < self.approvals.into()
    }
}
