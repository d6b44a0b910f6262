//! A question as JSON, for agents, webhooks and exports. It holds no link and no credential.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Edit, Ending, Progress, Question, Term, Vote, Voter};
use crate::text::Text;

/// Who reads the JSON.
#[derive(Clone, Copy)]
pub enum Audience<'a> {
    /// It wrote the context and its own name, so it is not given them back. Times are to the second.
    Agent,
    /// A webhook or an operator.
    Record { context: Option<&'a Text> },
    /// The download in the settings, which has the outcome as one object.
    Owner { context: Option<&'a Text> },
}

impl Question {
    /// A field with no value is `null`, for the caller to drop once it has added its own.
    pub fn to_json(&self, audience: Audience<'_>) -> Value {
        let mut json = json!({
            "id": self.id,
            "status": self.status(),
            "question": self.text,
            "options": self.options,
        });
        if let Audience::Record { context } | Audience::Owner { context } = audience {
            json["context"] = json!(context);
            json["connection"] = json!(self.connection_name);
            json["agent_name"] = json!(self.agent_name);
            json["scope"] = json!(self.scope);
            let term = self.choice().and_then(|choice| choice.standing);
            json["standing_minutes"] = json!(term.map(Term::minutes));
            json["fields"] = (!self.fields.is_empty()).then(|| self.fields.to_json()).into();
        }
        if let Some(choice) = self.choice().filter(|_| !self.fields.is_empty()) {
            json["values"] = self.fields.values(&choice.edits);
            json["edited"] = choice.edits.iter().map(|edit| edit.name.as_written()).collect();
        }
        let time = |at: Timestamp| match audience {
            Audience::Agent => format!("{at:.0}"),
            _ => at.to_string(),
        };
        json["created_at"] = time(self.created_at).into();
        json["expires_at"] = time(self.expires_at).into();
        if let Some(quorum) = &self.quorum {
            (json["team"], json["policy"]) = (json!(quorum.team), json!(quorum.policy));
            json["approvals_needed"] = quorum.approvals.into();
            json["answers"] = quorum.votes().map(|vote| vote.to_json(time(vote.at))).collect();
        }
        if let Audience::Owner { .. } = audience {
            json["outcome"] = json!(self.outcome);
            // `values` has them, in a plainer form.
            if let Some(edits) = json.pointer_mut("/outcome/ending/reply/choice/edits") {
                *edits = Value::Null;
            }
            return json;
        }
        json["closed_at"] = self.outcome.as_ref().map(|outcome| time(outcome.at)).into();
        match self.outcome.as_ref().map(|outcome| &outcome.ending) {
            Some(Ending::Answered { reply, by, via, passkey }) => {
                json["choice"] = json!(reply.choice().map(|choice| &choice.label));
                json["choice_index"] = json!(reply.choice().map(|choice| choice.index));
                json["comment"] = json!(reply.comment());
                (json["answered_by"], json["answered_via"]) = (json!(by), json!(via));
                json["passkey"] = passkey.then_some(true).into();
            }
            Some(Ending::Cancelled { by, reason }) => {
                (json["cancelled_by"], json["reason"]) = (json!(by), json!(reason))
            }
            Some(Ending::Expired) | None => {}
        }
        if let Some((quorum, vote)) = self.quorum.as_ref().zip(self.closing_vote()) {
            (json["answered_by"], json["answered_via"]) = (json!(vote.by), json!(vote.via));
            json["comment"] = json!(quorum.comments());
        }
        json
    }

    /// What an export adds for an auditor of a team: who was asked and when, and which votes lapsed.
    pub fn add_audit_to(&self, json: &mut Value, now: Timestamp) {
        let Some(quorum) = &self.quorum else { return };
        let end = self.outcome.as_ref().map_or(now, |outcome| outcome.at);
        let was_asked = |voter: &&Voter| match voter.is_removed {
            true => {
                self.has_deliveries_to(voter.person)
                    || quorum.struck_votes().any(|it| it.person == voter.person)
            }
            false => voter.asked_at <= end && !self.was_let_through(),
        };
        let asked = quorum.voters.iter().filter(was_asked).map(|voter| {
            let deliveries = self.ways_to(voter.person).all().map(|(_, it)| it.to_json(self));
            json!({
                "email": voter.email,
                "step": voter.step + 1,
                "at": voter.asked_at,
                "removed": voter.is_removed,
                "deliveries": Value::from_iter(deliveries),
            })
        });
        json["team_version"] = quorum.team_version.into();
        json["asked"] = asked.collect();
        json["struck_answers"] =
            quorum.struck_votes().map(|it| it.to_json(it.at.to_string())).collect();
    }
}

impl Vote {
    fn to_json(&self, at: String) -> Value {
        let choice = self.choice.as_ref().map(|choice| &choice.label);
        let edits = self.choice.as_ref().map(|it| &it.edits).filter(|edits| !edits.is_empty());
        json!({
            "by": self.by,
            "via": self.via,
            "passkey": self.passkey.then_some(true),
            "choice": choice,
            "changes": edits.map(|edits| Edit::to_json(edits)),
            "comment": self.comment,
            "at": at,
        })
    }
}

impl Progress {
    pub fn to_json(&self, question: &Question) -> Value {
        // It is stored as skipped only when its turn comes.
        let unended = if question.outcome.is_some() { "skipped" } else { "waiting" };
        let mut record = self.end.as_ref().map_or(json!({"state": unended}), |end| json!(end));
        (record["channel"], record["planned_at"]) =
            (json!(self.to.channel), json!(self.planned_at));
        if self.is_reminder {
            record["reminder"] = true.into();
        }
        record
    }
}

/// A field with no value is left out, at any depth.
pub fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(fields) => fields
            .into_iter()
            .filter(|(_, it)| !it.is_null())
            .map(|(name, it)| (name, without_nulls(it)))
            .collect(),
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}
