//! Reading a team file. Every refusal names its line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use askback_core::people::{EmailAddress, Language, Members};
use askback_core::teams::{Policy, Refusal, Rotation, Step, Team, TeamSettings, Whom};
use askback_core::text::Text;
use askback_views::Wording;
use jiff::ZonedDateTime;
use serde::Deserialize;
use toml::Spanned;

pub(super) const MOST_BYTES: u64 = 256 * 1024;
const ENGLISH: Wording = Wording(Language::English);

type Words = Vec<Spanned<String>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TeamFile {
    name: Spanned<String>,
    admins: Spanned<Words>,
    #[serde(default)]
    members: Words,
    on_call: Option<OnCall>,
    #[serde(default)]
    policies: BTreeMap<Spanned<String>, PolicyTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OnCall {
    rotation: Spanned<Words>,
    starts: Spanned<String>,
    days: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PolicyTable {
    approvals: Option<Spanned<i64>>,
    #[serde(default)]
    exclude_requester: bool,
    #[serde(default)]
    require_passkey: bool,
    slack_channel: Option<Spanned<String>>,
    steps: Spanned<Vec<Spanned<StepTable>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StepTable {
    #[serde(default)]
    after_minutes: i64,
    ask: Words,
}

/// What is wrong, and at which bytes of the file.
pub(super) struct Fault {
    at: Option<Range<usize>>,
    cause: String,
}

impl Fault {
    fn at<T>(value: &Spanned<T>, cause: impl Display) -> Self {
        Self { at: Some(value.span()), cause: cause.to_string() }
    }

    fn refusing<T>(value: &Spanned<T>, refusal: &Refusal) -> Self {
        Self::at(value, explain(refusal))
    }

    pub(super) fn describe(&self, source: &str) -> String {
        let line = self
            .at
            .as_ref()
            .map(|at| source.bytes().take(at.start).filter(|&byte| byte == b'\n').count() + 1);
        line.map_or(self.cause.clone(), |line| format!("line {line}: {}", self.cause))
    }
}

impl TeamFile {
    pub(super) fn parse(source: &str) -> Result<Self, Fault> {
        toml::from_str(source)
            .map_err(|error| Fault { at: error.span(), cause: error.message().into() })
    }

    pub(super) fn name(&self) -> Result<Text, Fault> {
        line_of(&self.name, Team::NAME_LIMIT, "the name")
    }

    /// With no policy, it has the one that a team starts with.
    pub(super) fn settings(&self, stack: &Members) -> Result<TeamSettings, Fault> {
        let mut settings = TeamSettings::default();
        for written in self.admins.as_ref() {
            let email = address(written)?;
            settings
                .add_member(email.clone(), stack)
                .map_err(|it| Fault::refusing(written, &it))?;
            settings.admins.push(email);
        }
        settings.check().map_err(|it| Fault::refusing(&self.admins, &it))?;
        // Admins are members, whether or not that list has them too.
        let mut unlisted = settings.admins.clone();
        for written in &self.members {
            let email = address(written)?;
            match unlisted.iter().position(|admin| *admin == email) {
                Some(place) => drop(unlisted.remove(place)),
                None => {
                    settings.add_member(email, stack).map_err(|it| Fault::refusing(written, &it))?
                }
            }
        }
        if let Some(on_call) = &self.on_call {
            on_call.add_to(&mut settings)?;
        }
        let mut policies = Vec::from_iter(&self.policies);
        policies.sort_by_key(|(name, _)| name.span().start);
        for (name, policy) in policies {
            policy.add_to(&mut settings, name)?;
        }
        if settings.policies.is_empty() {
            settings.policies.push(Policy::standard());
        }
        Ok(settings)
    }

    /// For what only the table can tell.
    pub(super) fn fault(&self, refusal: &Refusal) -> Fault {
        let at = match refusal {
            Refusal::InTooManyTeams(email) => {
                find(self.admins.as_ref().iter().chain(&self.members), email)
            }
            _ => None,
        };
        Fault { at, cause: explain(refusal) }
    }
}

impl OnCall {
    fn add_to(&self, settings: &mut TeamSettings) -> Result<(), Fault> {
        let starts = self.starts.as_ref().trim().parse::<ZonedDateTime>().ok();
        let starts =
            starts.as_ref().and_then(|it| Some((it.datetime(), it.time_zone().iana_name()?)));
        let expected = "expected a time with its zone, such as 2027-01-04T09:00[Europe/Paris]";
        let (starts, zone) = starts.ok_or_else(|| Fault::at(&self.starts, expected))?;
        let people = self.rotation.as_ref().iter().map(address).collect::<Result<_, _>>()?;
        let days = (*self.days.as_ref()).try_into().unwrap_or(0);
        settings.set_rotation(Rotation { people, starts, zone: zone.into(), days }).map_err(
            |refusal| {
                let at = match &refusal {
                    Refusal::Stranger(email) => find(self.rotation.as_ref(), email),
                    Refusal::TurnLength => Some(self.days.span()),
                    _ => Some(self.rotation.span()),
                };
                Fault { at, cause: explain(&refusal) }
            },
        )
    }
}

impl PolicyTable {
    fn add_to(&self, settings: &mut TeamSettings, key: &Spanned<String>) -> Result<(), Fault> {
        let name = line_of(key, Policy::NAME_LIMIT, "a policy's name")?;
        if settings.policy(&name).is_some() {
            return Err(Fault::at(key, "another policy has this name, apart from case or spaces"));
        }
        let steps = self.steps.as_ref();
        let policy = Policy {
            name,
            approvals: self
                .approvals
                .as_ref()
                .map_or(1, |it| (*it.as_ref()).try_into().unwrap_or(0)),
            exclude_requester: self.exclude_requester,
            require_passkey: self.require_passkey,
            slack_channel: self
                .slack_channel
                .as_ref()
                .map(|it| {
                    Policy::read_slack_channel(it.as_ref())
                        .ok_or_else(|| Fault::at(it, ENGLISH.bad_slack_channel()))
                })
                .transpose()?,
            steps: steps.iter().map(|step| step.as_ref().read()).collect::<Result<_, _>>()?,
        };
        settings.set_policy(policy).map_err(|refusal| {
            let at = match &refusal {
                Refusal::Stranger(email) => {
                    find(steps.iter().flat_map(|step| &step.as_ref().ask), email)
                }
                Refusal::Approvals | Refusal::NeverMet { .. } => {
                    self.approvals.as_ref().map(Spanned::span)
                }
                Refusal::EmptyStep(step) | Refusal::StepTime(step) | Refusal::NoRotation(step) => {
                    Some(steps[*step].span())
                }
                Refusal::StepCount => Some(self.steps.span()),
                _ => None,
            };
            Fault { at: at.or(Some(key.span())), cause: explain(&refusal) }
        })
    }
}

impl StepTable {
    fn read(&self) -> Result<Step, Fault> {
        let whom = |written: &Spanned<String>| {
            written
                .as_ref()
                .parse::<Whom>()
                .map_err(|_| Fault::at(written, ENGLISH.not_a_whom(written.as_ref())))
        };
        let ask = self.ask.iter().map(whom).collect::<Result<_, _>>()?;
        Ok(Step { after_minutes: self.after_minutes.try_into().unwrap_or(u16::MAX), ask })
    }
}

fn explain(refusal: &Refusal) -> String {
    ENGLISH.refusal(refusal)
}

fn address(written: &Spanned<String>) -> Result<EmailAddress, Fault> {
    written
        .as_ref()
        .parse()
        .map_err(|_| Fault::at(written, ENGLISH.not_a_members_address(written.as_ref())))
}

fn line_of(written: &Spanned<String>, limit: usize, what: &str) -> Result<Text, Fault> {
    Text::line(written.as_ref(), limit)
        .map_err(|error| Fault::at(written, format!("{what} {error}")))
}

fn find<'a>(
    among: impl IntoIterator<Item = &'a Spanned<String>>,
    email: &EmailAddress,
) -> Option<Range<usize>> {
    among
        .into_iter()
        .find(|written| address(written).is_ok_and(|it| it == *email))
        .map(Spanned::span)
}
