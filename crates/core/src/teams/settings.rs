//! All that a team's admins decide. The pages and a team file change it by the same steps.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::policy::{Policy, Step, Whom};
use super::refusal::Refusal;
use super::rotation::{Override, Rotation};
use crate::people::{EmailAddress, Members, Standing};
use crate::text::Text;

/// As JSON. A record of a change holds as much again, and an item holds 400 kB.
const MOST_BYTES: usize = 200_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TeamSettings {
    /// The admins too.
    pub members: Vec<EmailAddress>,
    pub admins: Vec<EmailAddress>,
    pub rotation: Option<Rotation>,
    pub on_call_override: Option<Override>,
    pub policies: Vec<Policy>,
}

impl TeamSettings {
    pub const MOST_MEMBERS: usize = 50;
    pub const MOST_POLICIES: usize = 20;

    pub fn add_member(&mut self, email: EmailAddress, stack: &Members) -> Result<(), Refusal> {
        if self.members.contains(&email) {
            return Err(Refusal::Twice(email));
        }
        if stack.standing(&email) != Some(Standing::Member) {
            return Err(Refusal::NotAllowed(email));
        }
        if self.members.len() >= Self::MOST_MEMBERS {
            return Err(Refusal::TooManyMembers);
        }
        self.members.push(email);
        Ok(())
    }

    /// No policy can hold someone in, so one may be left that cannot be met.
    pub fn remove_member(&mut self, email: &EmailAddress) {
        self.members.retain(|it| it != email);
        self.admins.retain(|it| it != email);
        self.on_call_override.take_if(|it| it.email == *email);
        if let Some(rotation) = &mut self.rotation {
            rotation.people.retain(|it| it != email);
        }
        let mut gone = vec![Whom::Member(email.clone())];
        if self.rotation.take_if(|rotation| rotation.people.is_empty()).is_some() {
            self.on_call_override = None;
            gone.push(Whom::OnCall);
        }
        for policy in &mut self.policies {
            gone.iter().for_each(|whom| policy.forget(whom));
        }
    }

    pub fn set_admin(&mut self, email: &EmailAddress, is_admin: bool) -> Result<(), Refusal> {
        self.require_member(email)?;
        match is_admin {
            true if self.admins.contains(email) => {}
            true => self.admins.push(email.clone()),
            false => self.admins.retain(|it| it != email),
        }
        Ok(())
    }

    /// Someone may have several turns in it.
    pub fn set_rotation(&mut self, rotation: Rotation) -> Result<(), Refusal> {
        rotation.people.iter().try_for_each(|email| self.require_member(email))?;
        if rotation.people.is_empty() {
            return Err(Refusal::EmptyRotation);
        }
        if !(1..=Rotation::MOST_DAYS).contains(&rotation.days) {
            return Err(Refusal::TurnLength);
        }
        self.rotation = Some(rotation);
        Ok(())
    }

    pub fn remove_rotation(&mut self) -> Result<(), Refusal> {
        if let Some(policy) = self.policies.iter().find(|it| it.asks(&Whom::OnCall)) {
            return Err(Refusal::RotationInUse { policy: policy.name.clone() });
        }
        (self.rotation, self.on_call_override) = (None, None);
        Ok(())
    }

    pub fn override_on_call(
        &mut self,
        email: EmailAddress,
        hours: u16,
        now: Timestamp,
    ) -> Result<(), Refusal> {
        self.require_member(&email)?;
        self.rotation.as_ref().ok_or(Refusal::EmptyRotation)?;
        if !(1..=Override::MOST_HOURS).contains(&hours) {
            return Err(Refusal::OverrideLength);
        }
        self.on_call_override =
            Some(Override { email, until: now + SignedDuration::from_hours(hours.into()) });
        Ok(())
    }

    /// Who is on call then, and until when.
    pub fn on_call(&self, at: Timestamp) -> Option<(&EmailAddress, Timestamp)> {
        match &self.on_call_override {
            Some(Override { email, until }) if at < *until => Some((email, *until)),
            _ => self.rotation.as_ref()?.turn(at),
        }
    }

    /// Whether they are on call now, or will be.
    pub fn takes_turns(&self, email: &EmailAddress, now: Timestamp) -> bool {
        self.rotation.iter().any(|it| it.people.contains(email))
            || self.on_call(now).is_some_and(|(it, _)| it == email)
    }

    pub fn policy(&self, name: &Text) -> Option<&Policy> {
        self.policies.iter().find(|policy| policy.is_named(name))
    }

    pub fn requires_passkeys(&self) -> bool {
        self.policies.iter().any(|policy| policy.require_passkey)
    }

    /// Adds it, or replaces the one of that name.
    pub fn set_policy(&mut self, policy: Policy) -> Result<(), Refusal> {
        self.check_policy(&policy)?;
        match self.policies.iter().position(|it| it.is_named(&policy.name)) {
            Some(place) => self.policies[place] = policy,
            None if self.policies.len() < Self::MOST_POLICIES => self.policies.push(policy),
            None => return Err(Refusal::TooManyPolicies),
        }
        Ok(())
    }

    pub fn check_policy(&self, policy: &Policy) -> Result<(), Refusal> {
        if !(1..=Policy::MOST_APPROVALS).contains(&policy.approvals) {
            return Err(Refusal::Approvals);
        }
        if !(1..=Policy::MOST_STEPS).contains(&policy.steps.len()) {
            return Err(Refusal::StepCount);
        }
        let mut times = 0..=0;
        for (place, step) in policy.steps.iter().enumerate() {
            if !times.contains(&step.after_minutes) {
                return Err(Refusal::StepTime(place));
            }
            times = step.after_minutes..=Step::LATEST_MINUTES;
            step.ask.first().ok_or(Refusal::EmptyStep(place))?;
            step.ask.iter().try_for_each(|whom| match whom {
                Whom::Member(email) => self.require_member(email),
                Whom::OnCall if self.rotation.is_none() => Err(Refusal::NoRotation(place)),
                Whom::OnCall | Whom::Everyone => Ok(()),
            })?;
        }
        // Some member made the connection, so one who asks them all loses a vote.
        let most = self.members.len().saturating_sub(policy.exclude_requester.into());
        self.check_reach(policy, None, most)
    }

    /// Whether the policy can be met, at some time, for a connection that this person makes.
    pub fn check_requester(
        &self,
        policy: &Policy,
        requester: &EmailAddress,
    ) -> Result<(), Refusal> {
        self.check_reach(policy, policy.exclude_requester.then_some(requester), usize::MAX)
    }

    fn check_reach(
        &self,
        policy: &Policy,
        excluded: Option<&EmailAddress>,
        most: usize,
    ) -> Result<(), Refusal> {
        let is_named = |email: &EmailAddress| {
            policy.asks(&Whom::Everyone) || policy.asks(&Whom::Member(email.clone()))
        };
        let may_vote = |email: &&EmailAddress| Some(*email) != excluded;
        let named = self.members.iter().filter(may_vote).filter(|it| is_named(it)).count();
        let mut turns = self.rotation.iter().flat_map(|it| &it.people).filter(may_vote);
        let adds_one = policy.asks(&Whom::OnCall) && turns.any(|it| !is_named(it));
        match (named + usize::from(adds_one)).min(most) {
            people if people < policy.approvals.into() => {
                Err(Refusal::NeverMet { approvals: policy.approvals, people })
            }
            _ => Ok(()),
        }
    }

    /// The members whom a step asks, while that person is on call.
    pub fn asked_by<'a>(
        &'a self,
        step: &'a Step,
        on_call: Option<&'a EmailAddress>,
    ) -> impl Iterator<Item = &'a EmailAddress> {
        self.members.iter().filter(move |&email| {
            step.ask.iter().any(|whom| match whom {
                Whom::OnCall => on_call == Some(email),
                Whom::Everyone => true,
                Whom::Member(named) => named == email,
            })
        })
    }

    /// What must hold of the whole, once every step of a change has been made.
    pub fn check(&self) -> Result<(), Refusal> {
        self.admins.first().ok_or(Refusal::NoAdmin)?;
        (serde_json::json!(self).to_string().len() <= MOST_BYTES)
            .then_some(())
            .ok_or(Refusal::TooLarge)
    }

    fn require_member(&self, email: &EmailAddress) -> Result<(), Refusal> {
        self.members.contains(email).then_some(()).ok_or_else(|| Refusal::Stranger(email.clone()))
    }
}
