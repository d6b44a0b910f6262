//! How a notice is introduced, and whom it reached.

use askback_core::asking::Question;

use crate::Reader;

impl Reader {
    /// What follows the connection's name, where a question has "asks".
    pub fn tells(&self, notice: &Question) -> String {
        match &notice.quorum {
            Some(quorum) => self.words.tells_the_team(&quorum.team),
            None => self.words.tells_you(),
        }
    }

    /// The members whom a team's notice has reached, if any.
    pub fn told(&self, notice: &Question) -> Option<String> {
        let (quorum, reached) = (notice.quorum.as_ref()?, notice.people_reached());
        let people = reached.iter().filter_map(|&it| Some(quorum.voter(it)?.email.to_string()));
        (!reached.is_empty()).then(|| self.words.sent_to(Vec::from_iter(people).join(", ")))
    }
}
