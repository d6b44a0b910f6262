//! Which of a project's groups a list shows, and in what order.

use askback_core::feedback::{Filter, Group, GroupStatus, Search, Sort, WhyEmpty};
use askback_core::id::ProjectId;
use askback_core::text::{self, Text};
use askback_store::{Paged, Ranking, Result, Store};
use askback_views::Wording;
use serde::Deserialize;

use crate::http::Problem;
use crate::pages::filter_fields::FilterFields;

pub(super) const PAGE_SIZE: usize = 20;
pub(super) const ANY: &str = "all";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct View {
    status: String,
    #[serde(flatten)]
    pub(super) filter: FilterFields,
    pub(super) search: String,
    sort: String,
    /// A place in the ranking, or in any other list how many to skip.
    after: String,
    pub(super) done: String,
}

pub(super) struct Listed {
    pub(super) groups: Paged<Group, String>,
    pub(super) why_empty: Option<WhyEmpty>,
    /// With a filter that cannot be read, which is then left out.
    pub(super) problem: Option<Problem>,
}

impl View {
    pub(super) async fn list(
        &self,
        store: &Store,
        project: ProjectId,
        words: Wording,
    ) -> Result<Listed> {
        let filter = self.filter.read(words);
        let search = text::optional(Text::line(&self.search, Filter::LIMIT));
        let search = search.map_err(|_| Problem::at("search", words.bad_filter(Filter::LIMIT)));
        let problem = filter.clone().and(search.clone()).err();
        let search = search.unwrap_or_default().as_ref().map(Search::new);
        let ranking = Ranking {
            projects: vec![project],
            status: self.status(),
            facets: filter.unwrap_or_default(),
            limit: PAGE_SIZE,
            after: self.after.parse().ok(),
        };
        if search.is_none() && self.sort() == Sort::Rank {
            let page = store.ranked_originals(&ranking).await?;
            let why_empty = store.why_empty(&ranking, &page).await?;
            let groups = Paged { items: page.items, next: page.next.map(|it| it.to_string()) };
            return Ok(Listed { groups, why_empty, problem });
        }

        let all = store.sorted(&ranking, self.sort(), search.as_ref()).await?;
        let skipped: usize = self.after.parse().unwrap_or_default();
        let next = skipped
            .checked_add(PAGE_SIZE)
            .filter(|&next| next < all.len())
            .map(|it| it.to_string());
        let items = Vec::from_iter(all.into_iter().skip(skipped).take(PAGE_SIZE));
        let why_empty = match search {
            _ if !items.is_empty() => None,
            _ if skipped > 0 => Some(WhyEmpty::NoMore),
            Some(_) => Some(WhyEmpty::NoMatch),
            None => store.why_empty(&ranking, &Paged { items: Vec::new(), next: None }).await?,
        };
        Ok(Listed { groups: Paged { items, next }, why_empty, problem })
    }

    fn status(&self) -> Option<GroupStatus> {
        let named = GroupStatus::NAMED.into_iter().find(|(name, _)| *name == self.status);
        (self.status != ANY).then(|| named.map_or(GroupStatus::Open, |(_, status)| status))
    }

    pub(super) fn status_name(&self) -> &str {
        self.status().map_or(ANY, GroupStatus::name)
    }

    pub(super) fn sort(&self) -> Sort {
        Sort::NAMED
            .into_iter()
            .find(|(name, _)| *name == self.sort)
            .map_or(Sort::Rank, |(_, it)| it)
    }

    /// The query of this view with another status, to which a cursor can be added.
    pub(super) fn query(&self, status: &str) -> String {
        let FilterFields { action, model, harness } = &self.filter;
        let pairs = [
            ("status", status),
            ("search", &self.search),
            ("sort", &self.sort),
            ("action", action),
            ("model", model),
            ("harness", harness),
        ];
        url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(pairs.iter().filter(|(_, value)| !value.is_empty()))
            .finish()
    }
}
