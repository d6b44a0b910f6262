//! A team's policies, rotation and changes, and why a change is refused.

use askback_core::teams::{
    Edit, Override, Policy, Refusal, Rotation, Step, Team, TeamSettings, Whom,
};
use jiff::Timestamp;

use crate::{Reader, Wording};

impl Reader {
    /// A sentence for each step, and for each rule.
    pub fn policy(&self, policy: &Policy) -> Vec<String> {
        let words = self.words;
        let whom = |whom: &Whom| match whom {
            Whom::OnCall => words.whoever_is_on_call(),
            Whom::Everyone => words.everyone(),
            Whom::Member(email) => email.to_string(),
        };
        let step = |step: &Step| {
            let people = Vec::from_iter(step.ask.iter().map(whom)).join(", ");
            match step.after_minutes {
                0 => words.step_at_once(people),
                minutes => words.step_later(minutes, people),
            }
        };
        let approvals = match policy.approvals {
            1 => words.first_answer_decides(),
            needed => words.approvals_needed(needed),
        };
        let exclusion = policy.exclude_requester.then(|| format!("{}.", words.exclude_requester()));
        let passkey = policy.require_passkey.then(|| format!("{}.", words.require_passkey()));
        let channel = policy.slack_channel.as_ref().map(|id| words.posted_in(id));
        policy
            .steps
            .iter()
            .map(step)
            .chain([approvals])
            .chain(exclusion)
            .chain(passkey)
            .chain(channel)
            .collect()
    }

    pub fn rotation(&self, rotation: &Rotation) -> String {
        let people = Vec::from_iter(rotation.people.iter().map(ToString::to_string)).join(", ");
        let start = format!("{} ({})", rotation.starts.strftime("%Y-%m-%d %H:%M"), rotation.zone);
        self.words.rotation_summary(people, rotation.days, start)
    }

    /// `place` counts from 0.
    pub fn nobody_awake(&self, place: usize, (from, to): (Timestamp, Timestamp)) -> String {
        self.words.nobody_awake(place + 1, self.hour(from), self.hour(to))
    }

    pub fn edit(&self, edit: &Edit) -> String {
        let words = self.words;
        match edit {
            Edit::MemberAdded { email } => words.member_added(email),
            Edit::MemberRemoved { email } => words.member_removed(email),
            Edit::AdminAdded { email } => words.admin_added(email),
            Edit::AdminRemoved { email } => words.admin_removed(email),
            Edit::RotationSet { rotation } => words.rotation_set(self.rotation(rotation)),
            Edit::RotationRemoved => words.rotation_removed(),
            Edit::OverrideSet { on_call } => {
                words.override_set(&on_call.email, self.time(&on_call.until))
            }
            Edit::OverrideEnded => words.override_ended(),
            Edit::PolicySet { policy } => {
                words.policy_set(&policy.name, self.policy(policy).join(" "))
            }
            Edit::PolicyRemoved { name } => words.policy_removed(name),
        }
    }
}

impl Wording {
    pub fn refusal(&self, refusal: &Refusal) -> String {
        match refusal {
            Refusal::NotAllowed(email) => self.not_allowed_in(email),
            Refusal::Twice(email) => self.member_twice(email),
            Refusal::Stranger(email) => self.a_stranger(email),
            Refusal::InTooManyTeams(email) => self.in_too_many_teams(email, Team::MOST),
            Refusal::TooManyMembers => self.too_many_members(TeamSettings::MOST_MEMBERS),
            Refusal::NoAdmin => self.no_admin(),
            Refusal::EmptyRotation => self.empty_rotation(),
            Refusal::TurnLength => self.bad_turn(Rotation::MOST_DAYS),
            Refusal::OverrideLength => self.bad_override(Override::MOST_HOURS),
            Refusal::TooManyPolicies => self.too_many_policies(TeamSettings::MOST_POLICIES),
            Refusal::Approvals => self.bad_approvals(Policy::MOST_APPROVALS),
            Refusal::StepCount => self.bad_step_count(Policy::MOST_STEPS),
            Refusal::EmptyStep(place) => self.empty_step(place + 1),
            Refusal::StepTime(0) => self.first_step_time(),
            Refusal::StepTime(place) => self.bad_step_time(place + 1, Step::LATEST_MINUTES),
            Refusal::NoRotation(place) => self.step_needs_rotation(place + 1),
            Refusal::NeverMet { approvals, people } => self.never_met(approvals, people),
            Refusal::PolicyInUse { policy, connection } => self.policy_in_use(policy, connection),
            Refusal::RotationInUse { policy } => self.rotation_in_use(policy),
            Refusal::TooLarge => self.team_too_large(),
        }
    }
}
