//! Accepting a question: once however often it is repeated, within the limits, and whole or not at
//! all.

use askback_core::access::Connection;
use std::time::Duration;

use askback_core::asking::{
    Asker, Comparison, Draft, Outcome, Question, Repeat, Status, TeamAsker,
};
use askback_core::delivery::Delivery;
use askback_core::id::{PersonId, QuestionId};
use askback_core::limits::Limits;
use askback_core::teams::Team;
use jiff::{SignedDuration, Timestamp};

use super::questions::Context;
use crate::delivery::delivery_item;
use crate::table::{ABSENT, Key, Lane, Record, Write};
use crate::{Allowance, Error, FollowUp, Result, Store};

/// A call looks this often for the question of a twin that is ahead of it. Then the twin has
/// stalled or crashed, and the call goes on without the claim.
const LOOKS: usize = 40;
const TWIN_PAUSE: Duration = Duration::from_millis(100);
/// A lost race means that a twin's question is there to be found on the next try.
const TRIES: usize = 5;
const CLAIM_LIFETIME: SignedDuration = SignedDuration::from_secs(15);

#[derive(Debug)]
pub enum Asked {
    New(Question),
    /// A repeat, which notifies nobody.
    Before(Question),
    KeyReused,
    OverDailyLimit,
    OverGuestLimit(u32),
    /// The team's policy names too few people now.
    PolicyOutOfReach,
}

/// What a person's question and a team's have in common.
struct Request<'a> {
    draft: &'a Draft,
    connection: &'a Connection,
    owner: PersonId,
    team: Option<&'a Team>,
    limits: Limits,
    guest: Option<Allowance>,
    /// Makes the question, given how the same one ended before.
    question: &'a (dyn Fn(Option<Outcome>) -> Option<Question> + Sync),
}

impl Store {
    pub async fn ask(&self, asker: &Asker<'_>, draft: &Draft) -> Result<Asked> {
        let Asker { connection, person, standing, limits } = *asker;
        let guest = Allowance::guest_questions(person, standing);
        let question = &|previous| Some(draft.to_question(asker, previous, self.now()));
        self.accept(&Request {
            draft,
            connection,
            owner: person.id,
            team: None,
            limits,
            guest,
            question,
        })
        .await
    }

    /// It writes no delivery, so it takes no longer for many members than for one.
    pub async fn ask_team(&self, asker: &TeamAsker<'_>, draft: &Draft) -> Result<Asked> {
        let (connection, owner, limits) = (asker.connection, asker.team.owner_id(), asker.limits);
        let question = &|previous| draft.to_team_question(asker, previous, self.now());
        self.accept(&Request {
            draft,
            connection,
            owner,
            team: Some(asker.team),
            limits,
            guest: None,
            question,
        })
        .await
    }

    async fn accept(&self, request: &Request<'_>) -> Result<Asked> {
        for round in 0..LOOKS + TRIES {
            if let Some(asked) = self.try_to_ask(request, round < LOOKS).await? {
                return Ok(asked);
            }
            tokio::time::sleep(TWIN_PAUSE).await;
        }
        Err(Error::Contended { kind: Repeat::KIND })
    }

    /// `None` when an identical call got there first, or a standing approval has just ended.
    async fn try_to_ask(&self, request: &Request<'_>, needs_claim: bool) -> Result<Option<Asked>> {
        let Request { draft, connection, owner, limits, .. } = *request;
        let (repeat, watchers) = tokio::try_join!(
            self.get::<Repeat>(Key::repeat(connection.id, &draft.repeat_name())),
            self.watchers(connection.account),
        )?;
        let mut previous = None;
        if let Some(repeat) = &repeat
            && let Some(earlier) = self.settled_question_or_notice(repeat.question).await?
        {
            match draft.compare(repeat, earlier, self.now()) {
                Comparison::Duplicate(question) => return Ok(Some(Asked::Before(*question))),
                Comparison::KeyReused => return Ok(Some(Asked::KeyReused)),
                Comparison::New { previous: outcome } => previous = outcome,
            }
        }

        let Some(question) = (request.question)(previous) else {
            return Ok(Some(Asked::PolicyOutOfReach));
        };
        let (question, uses) = match self.let_through(&question, request.team).await? {
            Some((closed, uses)) => (closed, Vec::from(uses)),
            None => (question, Vec::new()),
        };
        let (repeat, replaces) = (draft.to_repeat(&question), repeat.map(|it| it.question));
        if !self.claim(&repeat, replaces, self.now() + CLAIM_LIFETIME).await? && needs_claim {
            return Ok(None);
        }
        let mut writes = self.writes_of(&question, draft, limits, replaces);
        if !question.is_notice {
            writes.extend(watchers.iter().flat_map(|watcher| watcher.posts(owner, &question)));
        }
        writes.extend(uses);
        let asked = self.add_within_limits(request, question, &writes).await;
        if !matches!(asked, Ok(Some(Asked::New(_))))
            && let Err(error) = self.claim(&repeat, replaces, self.now()).await
        {
            tracing::warn!(event = "claim_not_freed", %error);
        }
        asked
    }

    /// Of identical calls, only the one with the claim spends from the limits. If all did, until
    /// they lost the race, other questions would be refused meanwhile. The claim is a short-lived
    /// copy of the repeat, and its holder frees it by making it last `until` now.
    async fn claim(
        &self,
        repeat: &Repeat,
        replaces: Option<QuestionId>,
        until: Timestamp,
    ) -> Result<bool> {
        let sort_key = format!("CLAIM#{}", replaces.map(String::from).unwrap_or_default());
        let write = Write::put(repeat.to_item().with("sk", sort_key).kept_until(until))
            .only_if(format!("{ABSENT} OR #question = :question"))
            .at(self.now())
            .bind(":question", repeat.question);
        Ok(self.write(write).await?.applied)
    }

    async fn add_within_limits(
        &self,
        request: &Request<'_>,
        question: Question,
        writes: &[Write],
    ) -> Result<Option<Asked>> {
        let daily = Allowance::daily_questions_of(question.account, request.limits, self.now());
        if !self.spend(&daily).await? {
            return Ok(Some(Asked::OverDailyLimit));
        }
        let guest = &request.guest;
        if let Some(guest) = guest
            && !self.spend(guest).await?
        {
            self.refund(&daily).await;
            return Ok(Some(Asked::OverGuestLimit(guest.limit())));
        }

        let added = self.transact(writes).await;
        if !matches!(added, Ok(true)) {
            self.refund(&daily).await;
            if let Some(guest) = guest {
                self.refund(guest).await;
            }
        }
        Ok(added?.then_some(Asked::New(question)))
    }

    /// `replaces` is the closed question that the repeat's name led to when it was read.
    pub(super) fn writes_of(
        &self,
        question: &Question,
        draft: &Draft,
        limits: Limits,
        replaces: Option<QuestionId>,
    ) -> Vec<Write> {
        let (repeat, kept_until) =
            (draft.to_repeat(question), question.kept_until(limits.retention()));
        let marker = Write::put(repeat.to_item().kept_until(repeat.until))
            .only_if(format!("{ABSENT} OR #question = :replaces"))
            .at(self.now())
            .bind(":replaces", replaces.unwrap_or(question.id));
        let item = (question.to_item().kept_until(kept_until))
            .with("deadline", question.expires_at.as_millisecond());
        let due_at = question.reminder_at().unwrap_or(question.expires_at);
        let item = match &question.outcome {
            _ if question.is_notice => item.listed_as_a_notice(question),
            Some(outcome) => item.listed(question).closed(question, outcome),
            None => (item.with("status", Status::Pending))
                .due(Lane::Questions, question.id.as_bytes(), due_at)
                .listed(question),
        };

        let mut writes = vec![marker, Write::put(item)];
        let context = draft.context.clone().map(|text| Context { question: question.id, text });
        writes.extend(context.map(|context| Write::put(context.to_item().kept_until(kept_until))));
        writes.extend(
            Delivery::plan(question, kept_until).map(|new| Write::put(delivery_item(&new))),
        );
        let follow_up = (question.quorum.is_some() && question.outcome.is_none())
            .then(|| FollowUp::first(question.id, self.now()));
        writes.extend(follow_up.map(|item| Write::put(item.kept_until(kept_until))));
        writes
    }
}
