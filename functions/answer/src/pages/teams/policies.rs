//! The policies, each with what could go wrong under it, and the form of one.

use askama::Template;
use askback_core::people::{EmailAddress, Person, Settings};
use askback_core::teams::{Policy, Whom};
use askback_core::text::Text;
use axum::response::Response;
use futures_util::future::try_join_all;
use serde::Deserialize;

use super::in_team::{Arrival, InTeam, News};
use super::policy_form::{PolicyForm, field_of};
use crate::http::{Fields, PageError, Problem};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Pick {
    /// The policy to edit or to remove.
    name: String,
    #[serde(flatten)]
    arrival: Arrival,
}

#[derive(Template)]
#[template(path = "teams/policies.html")]
struct PoliciesPage<'a> {
    here: &'a InTeam,
    news: &'a News,
    /// Each with its warnings.
    policies: Vec<(&'a Policy, Vec<String>)>,
    form: PolicyForm,
}

pub(super) async fn show(here: InTeam, Fields(pick): Fields<Pick>) -> Result<Response, PageError> {
    let form = pick.policy(&here).map_or_else(PolicyForm::for_a_new_one, PolicyForm::of);
    page(&here, &here.news(&pick.arrival), form).await
}

pub(super) async fn save(
    here: InTeam,
    Fields(form): Fields<PolicyForm>,
) -> Result<Response, PageError> {
    here.must_be_an_admin()?;
    let words = here.me.words();
    let mut policy = match form.read(words) {
        Ok(policy) => policy,
        Err(problem) => return page(&here, &problem.into(), form).await,
    };
    if let Some(earlier) = here.team.settings.policy(&policy.name) {
        if !form.is_new.is_empty() {
            return page(&here, &Problem::at("name", words.policy_name_taken()).into(), form).await;
        }
        if form.slack_channel.is_none() {
            policy.slack_channel.clone_from(&earlier.slack_channel);
        }
    }
    match here.change(|settings| settings.set_policy(policy.clone())).await? {
        Ok(()) => Ok(here.back_to("/policies", "saved")),
        Err(refusal) => {
            let problem =
                Problem { field: field_of(&refusal, &policy), text: words.refusal(&refusal) };
            page(&here, &problem.into(), form).await
        }
    }
}

pub(super) async fn remove(
    here: InTeam,
    Fields(pick): Fields<Pick>,
) -> Result<Response, PageError> {
    here.must_be_an_admin()?;
    let removed = here.change(|settings| {
        settings.policies.retain(|policy| Some(policy) != pick.policy(&here));
        Ok(())
    });
    match removed.await? {
        Ok(()) => Ok(here.back_to("/policies", "saved")),
        Err(refusal) => {
            let problem = Problem::from(here.me.words().refusal(&refusal));
            page(&here, &problem.into(), PolicyForm::for_a_new_one()).await
        }
    }
}

async fn page(here: &InTeam, news: &News, form: PolicyForm) -> Result<Response, PageError> {
    let people =
        try_join_all(here.team.seats.iter().map(|seat| here.web.store.person(seat.person))).await?;
    let people = Vec::from_iter(people.into_iter().flatten());
    let policies =
        here.team.settings.policies.iter().map(|it| (it, warnings(here, it, &people))).collect();
    Ok(here.page(here.me.words().policies(), news, PoliciesPage { here, news, policies, form }))
}

/// Removals may have left it too few people, and quiet hours may leave a step with nobody awake.
fn warnings(here: &InTeam, policy: &Policy, people: &[Person]) -> Vec<String> {
    let (settings, reader, now) = (&here.team.settings, &here.me.reader, here.web.store.now());
    let mut warnings =
        Vec::from_iter(settings.check_policy(policy).err().map(|it| reader.words.refusal(&it)));
    if policy.slack_channel.is_some() && here.web.channels.slack.is_none() {
        warnings.push(reader.words.no_slack_here());
    }
    let without =
        Vec::from_iter(people.iter().filter(|it| !it.has_passkey).map(|it| it.email.to_string()));
    if policy.require_passkey && !without.is_empty() {
        warnings.push(reader.words.members_without_passkey(without.join(", ")));
    }
    let settings_of =
        |email: &EmailAddress| people.iter().find(|it| it.email == *email).map(|it| &it.settings);
    for (place, step) in policy.steps.iter().enumerate() {
        let turns = match step.ask.contains(&Whom::OnCall) {
            true => Vec::from_iter(
                settings.members.iter().filter(|it| settings.takes_turns(it, now)).map(Some),
            ),
            false => vec![None],
        };
        for on_call in turns {
            let asked = Vec::from_iter(settings.asked_by(step, on_call).filter_map(settings_of));
            if let Some(hours) = Settings::all_quiet(&asked, now) {
                let when = on_call.map(|email| format!(" {}", reader.words.while_on_call(email)));
                warnings.push(reader.nobody_awake(place, hours) + &when.unwrap_or_default());
            }
        }
    }
    warnings
}

impl Pick {
    fn policy<'a>(&self, here: &'a InTeam) -> Option<&'a Policy> {
        here.team.settings.policy(&Text::line(&self.name, Policy::NAME_LIMIT).ok()?)
    }
}
