//! Where a team's question stands.

use askback_core::asking::{Question, Quorum, Vote};
use askback_core::people::EmailAddress;
use jiff::Timestamp;

use crate::Reader;

/// Of a longer list of people, the rest are counted.
const NAMED: usize = 5;

impl Reader {
    /// For a message: what the question needs, and each vote so far. Empty unless it is a team's.
    pub fn tally(&self, question: &Question) -> Vec<String> {
        let Some(quorum) = &question.quorum else { return Vec::new() };
        let vote = |vote: &Vote| match &vote.comment {
            Some(comment) => {
                format!("{} · {}", self.vote(vote), self.words.quoted(comment.on_one_line()))
            }
            None => self.vote(vote),
        };
        [self.needs(question, quorum)].into_iter().chain(quorum.votes().map(vote)).collect()
    }

    /// Whose question it is, and what it still takes.
    pub fn needs(&self, question: &Question, quorum: &Quorum) -> String {
        let words = self.words;
        let needs = match question.outcome {
            Some(_) if quorum.is_out_of_reach() => words.out_of_reach(),
            Some(_) => String::new(),
            None if quorum.approvals == 1 => words.first_answer_decides(),
            None => {
                format!("{} {}", words.approvals_needed(quorum.approvals), self.progress(quorum))
            }
        };
        format!("{} {needs}", words.for_the_team(&quorum.team, &quorum.policy)).trim_end().into()
    }

    pub fn progress(&self, quorum: &Quorum) -> String {
        self.words.votes_so_far(quorum.votes().count(), quorum.approvals)
    }

    pub fn vote(&self, vote: &Vote) -> String {
        let answer = match &vote.choice {
            Some(choice) => self.choice(choice),
            None if vote.is_dismissal => self.words.dismissed(),
            None => self.words.something_else(),
        };
        self.words.vote_line(&vote.by, answer)
    }

    pub fn vote_details(&self, vote: &Vote) -> String {
        let details = self.words.vote_details(self.way(vote.via), self.time(&vote.at));
        if vote.passkey { self.words.with_a_passkey(details) } else { details }
    }

    /// Each voter whom no message has reached or still may, with how the last one went.
    pub fn unreached<'a>(
        &self,
        question: &'a Question,
        now: &Timestamp,
    ) -> Vec<(&'a EmailAddress, String)> {
        let voters = question.quorum.iter().flat_map(Quorum::remaining);
        let unreached =
            voters.filter(|voter| !question.ways_to(voter.person).any()).filter_map(|voter| {
                let (_, last) = question
                    .ways_to(voter.person)
                    .all()
                    .filter(|(_, it)| it.has_failed())
                    .last()?;
                Some((&voter.email, self.delivery(question, last, now)))
            });
        unreached.collect()
    }

    /// Who may answer now, and when more people will be asked.
    pub fn awaited(&self, quorum: &Quorum, now: &Timestamp) -> String {
        let awaited = Vec::from_iter(quorum.awaited(*now).map(|voter| voter.email.to_string()));
        let people = match awaited.split_at_checked(NAMED) {
            Some((named, rest @ [_, ..])) => self.words.and_more(named.join(", "), rest.len()),
            _ => awaited.join(", "),
        };
        let waiting = (!awaited.is_empty()).then(|| self.words.waiting_for(people));
        let next = quorum.next_step(*now).map(|at| self.words.next_step_at(self.time(&at)));
        Vec::from_iter(waiting.into_iter().chain(next)).join(" ")
    }
}
