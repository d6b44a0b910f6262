//! Standing approvals, and what each has let through.
//!
//! The agent's side may read an approval and not write it. So each has a counter beside it, which
//! that side may write: a use adds to it on condition that it exists, and ending the approval
//! deletes it. No use that was in flight can then get in.

use askback_core::asking::{Ending, Outcome, Question, Respondent, StandingApproval};
use askback_core::cursor::Cursor;
use askback_core::id::{AccountId, PersonId, QuestionId};
use askback_core::teams::Team;
use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};

use super::questions::closing;
use crate::table::{Key, Paged, Record, Shelf, Write, record};
use crate::{Result, Store};

const PAGE: usize = 100;

#[derive(Serialize, Deserialize)]
struct Counter {
    approval: QuestionId,
    uses: u64,
}

record!(Counter, "standing_count", format = 1, |it| Key::standing_count(it.approval));

/// It holds no text, so deleting an account leaves none.
#[derive(Serialize, Deserialize)]
struct Use {
    approval: QuestionId,
    question: Cursor<QuestionId>,
}

record!(Use, "standing_use", format = 1, |it| Key::standing_use(it.approval, it.question));

impl Store {
    /// Closes a person's own question and grants what its answer asks for, or does neither.
    pub async fn grant_standing_approval(
        &self,
        question: &Question,
        ending: &Ending,
        who: &Respondent,
    ) -> Result<()> {
        let outcome = Outcome { at: self.now(), ending: ending.clone() };
        let mut writes = granting(question, &outcome, who.person());
        if !writes.is_empty() {
            writes.push(closing(question, &outcome, ""));
            self.transact(&writes).await?;
        }
        Ok(())
    }

    /// Those that have not ended, the newest first. `team` is the one that has the account, if any.
    pub async fn standing_approvals(
        &self,
        account: AccountId,
        team: Option<&Team>,
    ) -> Result<Vec<StandingApproval>> {
        let mut live = Vec::new();
        for approval in self.stored_standing_approvals(account).await? {
            if self.is_live(&approval, team).await? {
                live.push(approval);
            }
        }
        live.sort_by_key(|approval| std::cmp::Reverse(approval.granted_at));
        Ok(live)
    }

    /// One that has since been granted anew is left alone.
    pub async fn end_standing_approval(&self, approval: &StandingApproval) -> Result<()> {
        let own = Write::delete(approval.key()).only_if("#id = :id").bind(":id", approval.id);
        self.transact(&[own, Write::delete(Key::standing_count(approval.id))]).await.map(drop)
    }

    pub async fn count_let_through(&self, approval: &StandingApproval) -> Result<u64> {
        Ok(self.get::<Counter>(Key::standing_count(approval.id)).await?.map_or(0, |it| it.uses))
    }

    /// Newest first.
    pub async fn let_through_by(
        &self,
        approval: &StandingApproval,
        limit: usize,
        after: Option<Cursor<QuestionId>>,
    ) -> Result<Paged<Question, Cursor<QuestionId>>> {
        let shelf = Shelf::in_table(Key::standing_uses(approval.id));
        let Paged::<Use, _> { items, next } = self.page(shelf, limit, after).await?;
        let questions =
            try_join_all(items.iter().map(|it| self.stored_question(it.question.id))).await?;
        Ok(Paged { items: questions.into_iter().flatten().collect(), next })
    }

    /// A new question as a standing approval closes it, with the writes that record the use.
    pub(super) async fn let_through(
        &self,
        question: &Question,
        team: Option<&Team>,
    ) -> Result<Option<(Question, [Write; 2])>> {
        let Some(scope) = question.standing_scope() else { return Ok(None) };
        let key = Key::standing_approval(question.account, question.connection, scope);
        let Some(approval) = self.get::<StandingApproval>(key).await? else { return Ok(None) };
        let Some(closed) = approval.let_through(question) else { return Ok(None) };
        let count = Write::update(Key::standing_count(approval.id), "ADD #uses :one");
        let used = Use { approval: approval.id, question: Cursor::of(question) };
        let writes = [
            count.if_present().bind(":one", 1),
            Write::put(used.to_item().kept_until(approval.until)),
        ];
        Ok(self.is_live(&approval, team).await?.then_some((closed, writes)))
    }

    pub(crate) async fn stored_standing_approvals(
        &self,
        account: AccountId,
    ) -> Result<Vec<StandingApproval>> {
        let (mut all, mut after) = (Vec::new(), Some("0".to_owned()));
        while let Some(from) = after {
            let page = self
                .read_page(Shelf::in_table(Key::standing_approvals(account)), PAGE, true, from)
                .await?;
            all.extend(page.items);
            after = page.next;
        }
        Ok(all)
    }

    async fn is_live(&self, approval: &StandingApproval, team: Option<&Team>) -> Result<bool> {
        Ok(self
            .person(approval.person)
            .await?
            .is_some_and(|it| approval.is_live(&it, team, self.now())))
    }
}

/// They go with the write that closes the question, so that sending an answer again renews nothing.
pub(crate) fn granting(question: &Question, outcome: &Outcome, person: PersonId) -> Vec<Write> {
    let Some(approval) = StandingApproval::granted(question, outcome, person) else {
        return Vec::new();
    };
    let items = [Counter { approval: approval.id, uses: 0 }.to_item(), approval.to_item()];
    items.map(|item| Write::put(item.kept_until(approval.until))).into()
}
