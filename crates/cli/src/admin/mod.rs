//! `askback admin`: the operator's commands, which work on the table itself.

mod export;
mod reset;
mod team;

use askback_core::people::Language;
use askback_core::teams::{Policy, Team};
use askback_views::Wording;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use askback_core::access::Connection;
use askback_core::clock::Clock;
use askback_core::people::{EmailAddress, Person, Settings};
use askback_core::text::{Text, TextError};
use askback_gate::{BadUsage, Exit};
use askback_local::Data;
use askback_store::{Stack, Store};
use aws_config::SdkConfig;

/// The operator's commands, for a stack's table or a local data folder
#[derive(clap::Subcommand)]
pub(crate) enum Admin {
    /// Make an agent key, and print it; it cannot be shown again
    Key {
        #[command(flatten)]
        whom: Whom,
        /// What the person sees as the sender of each question
        #[arg(long, default_value = "Agent key", value_parser = connection_name)]
        name: Text,
        /// Make it the team's; --email then names the member who counts as its maker
        #[arg(long, value_name = "NAME", value_parser = team::name)]
        team: Option<Text>,
        /// The team's policy for its questions [default: default]
        #[arg(long, value_name = "NAME", value_parser = team::name, requires = "team")]
        policy: Option<Text>,
    },
    /// Print a link that signs a person in with no mail; it works once, for 15 minutes
    SignIn(Whom),
    /// Remove the passkeys, phones and mailbox protection of a person who has lost them, and tell them
    ResetFactors(reset::Reset),
    /// Print an account's questions and reports as JSON Lines, oldest first, with no link or credential
    Export(export::Export),
    /// Print the manifest from which Slack makes this stack's app
    SlackManifest(Target),
    /// Make, update or print a team
    #[command(subcommand)]
    Team(team::TeamCommand),
}

#[derive(clap::Args)]
pub(crate) struct Whom {
    #[command(flatten)]
    target: Target,
    /// The person, who gets an account if they have none [default: the owner]
    #[arg(long, value_name = "ADDRESS")]
    email: Option<EmailAddress>,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Target {
    /// The stack's TableName output; uses your AWS credentials and region
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// The data folder of a stopped `askback serve`
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

const TOO_NEW: &str = "the stack has not recorded its addresses yet; try again in a minute";

impl Admin {
    pub(crate) async fn run(self) -> Result<Exit> {
        let printed = match self {
            Self::Key { whom, name, team, policy } => {
                let (store, _folder) = whom.target.open().await?;
                let team = match &team {
                    Some(name) => Some(team::named(&store, name).await?),
                    None => None,
                };
                if let Some((team, email)) = team.as_ref().zip(whom.email.as_ref()) {
                    let is_a_member = team.settings.members.contains(email);
                    ensure!(
                        is_a_member,
                        BadUsage(format!("{email} is not a member of {}", team.name))
                    );
                }
                let person = whom.person(&store, store.stack().await?.as_ref()).await?;
                let own = Connection::new(&person, name, store.now());
                let (connection, holder, page) = match &team {
                    Some(team) => (
                        own.for_team(team, policy_of(team, policy, &person)?),
                        team.name.to_string(),
                        "on its page",
                    ),
                    None => (own, person.email.to_string(), "in the settings"),
                };
                let has_room = store.has_room_for_a_connection(connection.account).await?;
                ensure!(
                    has_room,
                    "{holder} has {} connections; revoke one {page}",
                    Connection::MOST
                );
                store.connect_with_a_key(connection, Vec::new()).await?.expose().to_owned()
            }
            Self::SignIn(whom) => {
                let (store, _folder) = whom.target.open().await?;
                let stack = store.stack().await?.context(TOO_NEW)?;
                let person = whom.person(&store, Some(&stack)).await?;
                format!("{}/sign-in/link/{}", stack.web, store.invite(&person).await?.expose())
            }
            Self::ResetFactors(reset) => reset.run().await?,
            Self::Export(export) => {
                let (store, _folder) = export.target.open().await?;
                return export.write(&store).await.map(|()| Exit::Success);
            }
            Self::SlackManifest(target) => {
                let (store, _folder) = target.open().await?;
                format!(
                    "{:#}",
                    askback_channels::slack::manifest(&store.stack().await?.context(TOO_NEW)?.web)
                )
            }
            Self::Team(command) => return command.run().await.map(|()| Exit::Success),
        };
        writeln!(std::io::stdout(), "{printed}")?;
        Ok(Exit::Success)
    }
}

impl Whom {
    async fn person(&self, store: &Store, stack: Option<&Stack>) -> Result<Person> {
        let owner = stack.map(|stack| &stack.owner);
        let email = self.email.as_ref().or(owner).context(TOO_NEW)?;
        if owner.is_some_and(|owner| owner != email) {
            eprintln!(
                "{email} is not the owner, so this works only while the server allows that address."
            );
        }
        Ok(store.enrol(email, Settings::default()).await?)
    }
}

impl Target {
    /// A folder stays locked until the second value is dropped.
    async fn open(&self) -> Result<(Store, Option<Data>)> {
        if let Some(path) = &self.data {
            let data = Data::open(path)?;
            return Ok((data.store.clone(), Some(data)));
        }
        Ok((
            Store::new(
                &aws().await?,
                self.table.as_deref().unwrap_or_default().trim(),
                Clock::default(),
            ),
            None,
        ))
    }
}

/// With the operator's own credentials.
pub(crate) async fn aws() -> Result<SdkConfig> {
    let aws = askback_lambda::aws().await;
    ensure!(aws.region().is_some(), BadUsage("set AWS_REGION to the stack's region".into()));
    Ok(aws)
}

/// The one of that name, if it can be met for a key that this person makes.
fn policy_of<'a>(
    team: &'a Team,
    name: Option<Text>,
    maker: &Person,
) -> Result<&'a Policy, BadUsage> {
    let name = name.unwrap_or(Policy::standard().name);
    let policy = team.settings.policy(&name).ok_or_else(|| {
        let names = Vec::from_iter(team.settings.policies.iter().map(|it| it.name.to_string()));
        BadUsage(format!(
            "{} has no policy \"{name}\"; with --policy, name one of: {}",
            team.name,
            names.join(", ")
        ))
    })?;
    let can_be_met = team.settings.check_requester(policy, &maker.email);
    can_be_met
        .map(|()| policy)
        .map_err(|refusal| BadUsage(Wording(Language::English).refusal(&refusal)))
}

fn connection_name(name: &str) -> Result<Text, TextError> {
    Text::line(name, Connection::NAME_LIMIT)
}
