//! Searching a list of groups, and putting it in another order.

use std::cmp::Reverse;

use super::{Group, Report};
use crate::text::Text;

/// Words that must all be there, in any order and case. Part of a word will do.
pub struct Search(Vec<String>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    /// By count and recency together.
    #[default]
    Rank,
    Count,
    Latest,
    Newest,
    Action,
}

impl Search {
    pub fn new(text: &Text) -> Self {
        let words = text.as_written().split_whitespace();
        let words =
            words.flat_map(|word| Text::line(word.trim_matches(['"', '“', '”']), usize::MAX));
        Self(words.map(|word| word.likeness()).collect())
    }

    pub fn finds_group(&self, whole: &Group) -> bool {
        self.is_in(whole.actions().chain(&whole.summary).chain([&whole.excerpt]))
    }

    pub fn finds_report(&self, report: &Report) -> bool {
        let texts = [&report.observed_problem, &report.situation, &report.expected_solution];
        self.is_in(texts.into_iter().chain(&report.related_action))
    }

    fn is_in<'a>(&self, texts: impl Iterator<Item = &'a Text>) -> bool {
        let words = texts.flat_map(|text| text.as_written().split_whitespace());
        let all = Vec::from_iter(
            words.flat_map(|word| Text::line(word, usize::MAX)).map(|it| it.likeness()),
        )
        .join(" ");
        self.0.iter().all(|word| all.contains(word))
    }
}

impl Sort {
    pub const NAMED: [(&str, Self); 5] = [
        ("rank", Self::Rank),
        ("count", Self::Count),
        ("latest", Self::Latest),
        ("newest", Self::Newest),
        ("action", Self::Action),
    ];

    /// They come by rank, and equals stay so.
    pub fn apply(self, groups: &mut [Group]) {
        match self {
            Self::Rank => {}
            Self::Count => groups.sort_by_key(|group| Reverse(group.total())),
            Self::Latest => groups.sort_by_key(|group| Reverse(group.last_at)),
            Self::Newest => groups.sort_by_key(|group| Reverse(group.first_at)),
            Self::Action => {
                groups.sort_by_cached_key(|group| group.action.as_ref().map(Text::likeness))
            }
        }
    }
}
