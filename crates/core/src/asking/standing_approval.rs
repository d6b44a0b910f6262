//! "And do not ask again": a person's Yes to every question of one connection and scope, for a time.

use jiff::Timestamp;

use super::{Ending, Options, Outcome, Question, Reply};
use crate::id::{AccountId, ConnectionId, PersonId, QuestionId};
use crate::people::{EmailAddress, Person, Via};
use crate::teams::Team;
use crate::text::Text;

/// The first option, which is Yes in the default pair.
pub(super) const APPROVING: usize = 0;

#[derive(Clone, Debug, PartialEq)]
pub struct StandingApproval {
    /// The question that it was granted with.
    pub id: QuestionId,
    pub account: AccountId,
    pub connection: ConnectionId,
    pub scope: Text,
    pub options: Options,
    pub person: PersonId,
    pub by: EmailAddress,
    pub via: Via,
    /// For a team's, the version at which that question was asked.
    pub team_version: Option<u64>,
    pub granted_at: Timestamp,
    pub until: Timestamp,
}

impl Question {
    /// Its scope, if one person's Yes could stand for later questions, or for this one.
    pub fn standing_scope(&self) -> Option<&Text> {
        let takes_one_yes = !self.needs_several() && !self.requires_passkey();
        self.scope.as_ref().filter(|_| takes_one_yes && self.fields.is_empty())
    }

    pub fn was_let_through(&self) -> bool {
        self.outcome.as_ref().is_some_and(Outcome::is_by_a_standing_approval)
    }
}

impl Outcome {
    pub fn is_by_a_standing_approval(&self) -> bool {
        matches!(self.ending, Ending::Answered { via: Via::Standing, .. })
    }
}

impl StandingApproval {
    pub const SCOPE_LIMIT: usize = 200;

    /// The one that `person` grants by that outcome, if they do.
    pub fn granted(question: &Question, outcome: &Outcome, person: PersonId) -> Option<Self> {
        let Ending::Answered { reply, by, via, .. } = &outcome.ending else { return None };
        Some(Self {
            until: reply.choice()?.standing?.end(outcome.at),
            id: question.id,
            account: question.account,
            connection: question.connection,
            scope: question.standing_scope()?.clone(),
            options: question.options.clone(),
            person,
            by: by.clone(),
            via: *via,
            team_version: question.quorum.as_ref().map(|quorum| quorum.team_version),
            granted_at: outcome.at,
        })
    }

    /// It ends with the trust that it was granted on: the membership, and the mailbox or the phone.
    pub fn is_live(&self, granter: &Person, team: Option<&Team>, now: Timestamp) -> bool {
        let is_a_member = |version| team.is_some_and(|team| team.has_kept(self.person, version));
        now < self.until
            && !granter.settings.passkey_for_decisions
            && self.team_version.is_none_or(is_a_member)
            && self.via.channel().is_none_or(|channel| granter.trusts(channel, self.granted_at))
    }

    /// The new question, closed at once, if it is one that the granter could have closed so.
    pub fn let_through(&self, question: &Question) -> Option<Question> {
        let (own, options) = (&self.options, &question.options);
        let is_covered = question.connection == self.connection
            && question.standing_scope() == Some(&self.scope)
            && (own == options || (own.are_yes_or_no() && options.are_yes_or_no()))
            && question.quorum.as_ref().is_none_or(|it| it.voter(self.person).is_some());
        let choice = options.choice(APPROVING).filter(|_| is_covered)?;
        let reply = Reply::Chose { choice, comment: None };
        let ending =
            Ending::Answered { reply, by: self.by.clone(), via: Via::Standing, passkey: false };
        let outcome = Some(Outcome { at: question.created_at, ending });
        Some(Question { outcome, deliveries: Vec::new(), previous: None, ..question.clone() })
    }
}
