//! Votes and removals. Each is one conditional write, which also closes the question if it decides it.

use askback_core::asking::{Decision, Question, Respondent, Status, Voter};
use askback_core::id::{AccountId, QuestionId, Revision};
use askback_core::people::{Members, Standing};
use askback_core::teams::Team;
use jiff::Timestamp;

use super::reading::if_unchanged;
use crate::asking::{closing, granting};
use crate::table::{Record, Write};
use crate::{Error, FollowUp, Result, Store};

/// Each lost try means that a vote, a step or a change to the team got in first.
pub(super) const TRIES: usize = 12;

impl Store {
    /// Gives the question as it then stands, whether or not the vote was awaited.
    pub async fn vote(
        &self,
        id: QuestionId,
        who: &Respondent,
        decision: &Decision,
        stack: &Members,
    ) -> Result<Question> {
        self.revise(id, |question, team, now| {
            team.seat(who.person()).ok_or(Error::OUTDATED)?;
            strike(
                question,
                team,
                |voter| stack.standing(&voter.email) == Some(Standing::Member),
                now,
            );
            question.vote(who, decision, now);
            Ok(())
        })
        .await
    }

    /// After a removal: strikes the votes, and closes the questions that can no longer be approved.
    pub(super) async fn review_questions(&self, team: &Team) -> Result<()> {
        let has_lost_a_voter = |question: &Question| {
            question
                .quorum
                .iter()
                .any(|it| it.remaining().any(|voter| !team.has_kept(voter.person, it.team_version)))
        };
        for question in self.waiting(team.id).await?.into_iter().filter(has_lost_a_voter) {
            self.revise(question.id, |question, team, now| {
                strike(question, team, |_| true, now);
                Ok(())
            })
            .await?;
        }
        Ok(())
    }

    pub(crate) async fn review_changed_team(&self, id: AccountId) -> Result<()> {
        let Some(team) = self.team(id).await? else { return Ok(()) };
        self.review_questions(&team).await?;
        self.write(if_unchanged(Write::update(team.key(), "REMOVE due_pk, due_at"), &team))
            .await
            .map(drop)
    }

    /// Writes what `change` makes of the question, if neither its votes nor its team have changed meanwhile.
    async fn revise(
        &self,
        id: QuestionId,
        change: impl Fn(&mut Question, &Team, Timestamp) -> Result<()>,
    ) -> Result<Question> {
        for _ in 0..TRIES {
            let read = self.question(id).await?.ok_or(Error::Gone { kind: Question::KIND })?;
            let team = self.team(read.account).await?.ok_or(Error::OUTDATED)?;
            let (mut changed, now) = (read.clone(), self.now());
            change(&mut changed, &team, now)?;
            if changed == read {
                return Ok(read);
            }
            let question = match &changed.outcome {
                Some(outcome) => closing(&changed, outcome, "#quorum = :quorum, "),
                None => while_open(Write::update(read.key(), "SET #quorum = :quorum"), now),
            };
            // An update, because the permissions boundary of a deployed stack allows no condition check.
            let team = if_unchanged(Write::update(team.key(), "SET #version = :version"), &team);
            let mut writes = vec![with_quorum(question, &changed), team, FollowUp::wake(id, now)];
            if let Some((outcome, vote)) = changed.outcome.as_ref().zip(changed.closing_vote()) {
                writes.extend(granting(&changed, outcome, vote.person));
            }
            if self.transact(&writes).await? {
                return Ok(changed);
            }
        }
        Err(Error::Contended { kind: Question::KIND })
    }
}

fn strike(
    question: &mut Question,
    team: &Team,
    is_let_in: impl Fn(&Voter) -> bool,
    now: Timestamp,
) {
    let version = question.quorum.as_ref().map_or(0, |quorum| quorum.team_version);
    question.strike_voters(|voter| team.has_kept(voter.person, version) && is_let_in(voter), now);
}

pub(crate) fn while_open(write: Write, now: Timestamp) -> Write {
    write
        .only_if("(#status = :pending OR attribute_exists(is_notice)) AND #deadline > :at")
        .bind(":pending", Status::Pending)
        .bind(":at", now.as_millisecond())
}

/// Binds `:quorum`, and requires that the stored one is the one that it was made from.
pub(super) fn with_quorum(write: Write, changed: &Question) -> Write {
    let mut quorum = changed.quorum.clone();
    let read = quorum.as_mut().map(|it| std::mem::replace(&mut it.revision, Revision::random()));
    write.and_only_if("#quorum.#revision = :read").bind(":read", read).bind(":quorum", quorum)
}
