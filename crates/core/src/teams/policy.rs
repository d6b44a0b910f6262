//! Who is asked, after how long, and how many must agree.

use std::fmt;
use std::str::FromStr;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::people::{EmailAddress, Expiry, InvalidAddress};
use crate::text::Text;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Policy {
    pub name: Text,
    pub approvals: u8,
    /// The member who made the connection cannot vote.
    pub exclude_requester: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub require_passkey: bool,
    /// The id of a Slack channel that gets one message for the whole team.
    pub slack_channel: Option<Text>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// From the asking.
    pub after_minutes: u16,
    pub ask: Vec<Whom>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub enum Whom {
    OnCall,
    Everyone,
    Member(EmailAddress),
}

impl Policy {
    pub const NAME_LIMIT: usize = 80;
    pub const SLACK_CHANNEL_LIMIT: usize = 30;
    pub const MOST_STEPS: usize = 5;
    pub const MOST_APPROVALS: u8 = 5;

    /// What a team starts with, and what a key gets unless it names another.
    pub fn standard() -> Self {
        Self {
            name: Text::line("default", Self::NAME_LIMIT).expect("it is short"),
            approvals: 1,
            exclude_requester: false,
            require_passkey: false,
            slack_channel: None,
            steps: vec![Step { after_minutes: 0, ask: vec![Whom::Everyone] }],
        }
    }

    /// A channel's id as people copy it, alone or at the end of the channel's link.
    pub fn read_slack_channel(written: &str) -> Option<Text> {
        let id = written.trim().trim_end_matches('/').rsplit('/').next()?.to_ascii_uppercase();
        let is_an_id =
            id.starts_with(['C', 'G']) && id.bytes().all(|byte| byte.is_ascii_alphanumeric());
        // A name such as "general" is no id, which has a digit or was written in capitals.
        let is_an_id =
            is_an_id && (id.contains(|c: char| c.is_ascii_digit()) || written.contains(&id));
        Text::line(&id, Self::SLACK_CHANNEL_LIMIT).ok().filter(|_| is_an_id)
    }

    pub fn is_named(&self, name: &Text) -> bool {
        self.name.likeness() == name.likeness()
    }

    pub fn asks(&self, whom: &Whom) -> bool {
        self.steps.iter().any(|step| step.ask.contains(whom))
    }

    pub fn step_naming(&self, email: &EmailAddress) -> Option<usize> {
        self.steps.iter().position(|step| step.ask.contains(&Whom::Member(email.clone())))
    }

    /// For an agent that names none: the last step gets as long as one person would.
    pub fn default_expiry(&self) -> Expiry {
        let last = self.steps.last().map_or(0, |step| step.after_minutes);
        let minutes = (last + Expiry::default().minutes()).min(Expiry::MOST_MINUTES);
        Expiry::from_minutes(minutes.into()).unwrap_or_default()
    }

    /// A step that named nobody else goes, and the next takes its time.
    pub(super) fn forget(&mut self, whom: &Whom) {
        for place in (0..self.steps.len()).rev() {
            self.steps[place].ask.retain(|it| it != whom);
            if self.steps[place].ask.is_empty() {
                let gone = self.steps.remove(place);
                if let Some(next) = self.steps.get_mut(place) {
                    next.after_minutes = gone.after_minutes;
                }
            }
        }
    }
}

impl Step {
    pub const LATEST_MINUTES: u16 = Expiry::MOST_MINUTES - 1;

    pub fn delay(&self) -> SignedDuration {
        SignedDuration::from_mins(self.after_minutes.into())
    }
}

impl FromStr for Whom {
    type Err = InvalidAddress;

    fn from_str(text: &str) -> Result<Self, InvalidAddress> {
        match text.trim().to_ascii_lowercase().as_str() {
            "on-call" | "on_call" | "on call" | "oncall" => Ok(Self::OnCall),
            "everyone" => Ok(Self::Everyone),
            _ => text.parse().map(Self::Member),
        }
    }
}

impl fmt::Display for Whom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OnCall => f.write_str("on-call"),
            Self::Everyone => f.write_str("everyone"),
            Self::Member(email) => email.fmt(f),
        }
    }
}

impl TryFrom<String> for Whom {
    type Error = InvalidAddress;

    fn try_from(text: String) -> Result<Self, InvalidAddress> {
        text.parse()
    }
}

impl From<Whom> for String {
    fn from(whom: Whom) -> Self {
        whom.to_string()
    }
}
