//! Merged groups are stored apart, so that a merge can be undone, and are read as one.

use super::{Group, Spelling};
use crate::id::GroupId;
use crate::text::Text;

impl Group {
    /// The whole group, to be shown and never stored. `count` stays its own, beside [`Self::total`].
    pub fn with_duplicates(mut self, duplicates: &[Self]) -> Self {
        for duplicate in duplicates {
            self.note_duplicate(duplicate);
            self.days.include(&duplicate.days);
            self.models.include(&duplicate.models);
            self.harnesses.include(&duplicate.harnesses);
            self.versions.include(&duplicate.versions);
            self.pairs.include(&duplicate.pairs);
            self.first_at = self.first_at.min(duplicate.first_at);
            if duplicate.last_at == self.last_at {
                self.excerpt = duplicate.excerpt.clone();
            }
        }
        self
    }

    /// A duplicate with what was decided about its original, to be shown and never stored.
    pub fn following(mut self, original: Self) -> Self {
        (self.status, self.priority) = (original.status, original.priority);
        (self.summary, self.fix_url) = (original.summary, original.fix_url);
        (self.fixed_in, self.regressed_in) = (original.fixed_in, original.regressed_in);
        self.handoff = original.handoff;
        self
    }

    /// What tells its problem from the tool's others.
    pub fn headline(&self) -> &Text {
        self.summary.as_ref().unwrap_or(&self.excerpt)
    }

    /// Its own id, then those of its duplicates.
    pub fn ids(&self) -> impl Iterator<Item = GroupId> {
        [self.id].into_iter().chain(self.duplicates.iter().map(|it| it.id))
    }

    /// Whether another group may be about the same tool, under another spelling.
    pub fn resembles(&self, other: &Self) -> bool {
        let theirs = Vec::from_iter(other.actions().map(Spelling::of));
        let is_alike = |ours: Spelling| theirs.iter().any(|it| it.resembles(&ours));
        self.tool() != other.tool() && self.actions().map(Spelling::of).any(is_alike)
    }

    /// Whether it is another problem of the very same action.
    pub fn is_a_sibling_of(&self, other: &Self) -> bool {
        self.id != other.id && self.tool() == other.tool()
    }

    /// Which of the two would become the other's duplicate: the smaller, unless it has duplicates.
    pub fn duplicate_and_original<'a>(&'a self, other: &'a Self) -> Option<(&'a Self, &'a Self)> {
        let weight = |group: &Self| (!group.duplicates.is_empty(), group.total());
        let pair = if weight(other) < weight(self) { (other, self) } else { (self, other) };
        pair.0.duplicates.is_empty().then_some(pair)
    }

    pub(super) fn actions(&self) -> impl Iterator<Item = &Text> {
        self.action.iter().chain(self.duplicates.iter().filter_map(|it| it.action.as_ref()))
    }
}
