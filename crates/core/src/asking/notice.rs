//! Notices: what an agent tells without asking. A notice is a [`Question`] that nothing can close,
//! so it shares the limits, the repeats and the deliveries of one.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Draft, Progress, Question, Quorum, Recipient};
use crate::access::Connection;
use crate::id::{NoticeId, PersonId, QuestionId};
use crate::people::{Channel, Expiry, LONGEST_DELAY_MINUTES, Members, Person};
use crate::teams::{Policy, Team};
use crate::text::Text;

/// How long its messages are tried: room for the longest delay, and then for quiet hours.
const SENDING_MINUTES: i64 = LONGEST_DELAY_MINUTES as i64 + 24 * 60;

impl Draft {
    pub fn notice(message: Text) -> Self {
        Self {
            is_notice: true,
            expiry: Expiry::from_minutes(SENDING_MINUTES),
            ..Self::new(message)
        }
    }

    /// A notice from askback itself. It goes at once on every channel that the person has, whatever
    /// their delays and quiet hours, since whoever it warns of could have set those.
    pub fn to_announcement(&self, person: &Person, now: Timestamp) -> Question {
        let name = Text::line("askback", Connection::NAME_LIMIT).expect("it is a name");
        let until = now + self.expiry.unwrap_or_default().duration();
        let is_theirs =
            |&it: &Channel| it == Channel::Email || (person.has(it) && person.trusts(it, now));
        let plan = |channel| Progress::planned(Recipient { person: person.id, channel }, now);
        Question {
            deliveries: Channel::ALL.into_iter().filter(is_theirs).map(plan).collect(),
            is_trial: true,
            ..self.open(&Connection::new(person, name, now), person.settings.language, now, until)
        }
    }
}

impl Quorum {
    /// The policy's first step is told. A later one begins only if the one before reaches nobody.
    pub(super) fn of_a_notice(
        team: &Team,
        policy: &Policy,
        requester: PersonId,
        stack: &Members,
        now: Timestamp,
        end: Timestamp,
    ) -> Option<Self> {
        let policy = Policy { approvals: 1, exclude_requester: false, ..policy.clone() };
        let mut quorum = Self::new(team, &policy, requester, stack, now)?;
        let first = quorum.voters.first()?.step;
        for voter in &mut quorum.voters {
            voter.asked_at = if voter.step == first { now } else { end };
        }
        Some(quorum)
    }
}

impl Question {
    pub fn is_an_announcement(&self) -> bool {
        self.is_notice && self.is_trial
    }

    /// The id by which agents and people know a notice, so that none takes it for a question.
    pub fn notice_id(&self) -> NoticeId {
        NoticeId::from_bytes(*self.id.as_bytes())
    }

    /// A notice, for the exports.
    pub fn notice_json(&self, context: Option<&Text>) -> Value {
        let quorum = self.quorum.as_ref();
        let delivery = |progress: &Progress| {
            let mut json = progress.to_json(self);
            json["to"] = json!(quorum.and_then(|it| Some(&it.voter(progress.to.person)?.email)));
            json
        };
        json!({
            "id": self.notice_id(),
            "message": self.text,
            "context": context,
            "connection": self.connection_name,
            "agent_name": self.agent_name,
            "created_at": self.created_at,
            "team": quorum.map(|it| &it.team),
            "policy": quorum.map(|it| &it.policy),
            "deliveries": Value::from_iter(self.deliveries.iter().map(delivery)),
        })
    }
}

impl From<NoticeId> for QuestionId {
    fn from(id: NoticeId) -> Self {
        Self::from_bytes(*id.as_bytes())
    }
}
