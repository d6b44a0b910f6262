//! Notices. Each is stored as a question with no `status`, so no write can close it, and is listed
//! apart, so no list of questions has it.

use std::cmp::Reverse;

use askback_core::asking::{Draft, Question};
use askback_core::cursor::Cursor;
use askback_core::id::{AccountId, NoticeId, QuestionId};
use askback_core::limits::Limits;
use askback_core::people::Person;
use askback_core::text::Text;
use futures_util::future::try_join_all;

use crate::table::{Item, Paged, Shelf, Write};
use crate::{Result, Store};

type Notices = Paged<Question, Cursor<QuestionId>>;

impl Item {
    pub(super) fn listed_as_a_notice(self, notice: &Question) -> Self {
        self.with("list_sk", Cursor::of(notice).to_string())
            .with("owner_pk", partition_key(notice.account))
    }
}

impl Store {
    /// A store whose change to the person on whose behalf it writes also tells them of it, in the
    /// same transaction. `person` is as the change leaves them. It counts against no limit on questions.
    pub fn announcing(&self, person: &Person, message: Text, limits: Limits) -> Self {
        Self { announcement: self.announcement(person, message, limits).into(), ..self.clone() }
    }

    pub(crate) fn announcement(
        &self,
        person: &Person,
        message: Text,
        limits: Limits,
    ) -> Vec<Write> {
        let draft = Draft::notice(message);
        self.writes_of(&draft.to_announcement(person, self.now()), &draft, limits, None)
    }

    pub async fn notice(&self, id: NoticeId) -> Result<Option<Question>> {
        Ok(self.question_or_notice(id.into()).await?.filter(|it| it.is_notice))
    }

    /// Those of all these accounts, newest first.
    pub async fn notices(
        &self,
        accounts: &[AccountId],
        limit: usize,
        after: Option<Cursor<QuestionId>>,
    ) -> Result<Notices> {
        // One more than the page holds, to learn whether there is a next page.
        let each = accounts.iter().map(|&it| self.page(shelf(it), limit + 1, after));
        let pages: Vec<Notices> = try_join_all(each).await?;
        let place = |it: &Cursor<QuestionId>| (it.order, *it.id.as_bytes());
        // Below this, some account has notices that have not been read.
        let unread = pages.iter().filter_map(|page| page.next).max_by_key(place);
        let mut items = Vec::from_iter(pages.into_iter().flat_map(|page| page.items));
        items.retain(|it| unread.is_none_or(|end| place(&Cursor::of(it)) >= place(&end)));
        items.sort_by_key(|it| Reverse(place(&Cursor::of(it))));
        let has_more = items.len() > limit;
        items.truncate(limit);
        let next = if has_more { items.last().map(Cursor::of) } else { unread };
        Ok(Paged { items, next })
    }

    /// Oldest first.
    pub async fn notices_after(
        &self,
        account: AccountId,
        limit: usize,
        after: Cursor<QuestionId>,
    ) -> Result<Notices> {
        self.read_page(shelf(account), limit, true, after.to_string()).await
    }
}

fn shelf(account: AccountId) -> Shelf {
    Shelf::by_owner(partition_key(account))
}

fn partition_key(account: AccountId) -> String {
    format!("NOTICES#{account}")
}
