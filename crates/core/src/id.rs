//! Random ids. Each kind has its own type and prefix, so one cannot stand in for another.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

#[derive(Debug, thiserror::Error)]
#[error("expected `{0}` and 32 hexadecimal digits")]
pub struct InvalidId(&'static str);

macro_rules! id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(into = "String", try_from = "String")]
        pub struct $name(Uuid);

        impl $name {
            pub fn random() -> Self {
                Self(Uuid::new_v4())
            }

            pub fn from_bytes(bytes: [u8; 16]) -> Self {
                Self(Uuid::from_bytes(bytes))
            }

            pub fn as_bytes(&self) -> &[u8; 16] {
                self.0.as_bytes()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", $prefix, self.0.simple())
            }
        }

        impl FromStr for $name {
            type Err = InvalidId;

            fn from_str(text: &str) -> Result<Self, InvalidId> {
                let text = text.trim().to_ascii_lowercase();
                let uuid = text.strip_prefix($prefix).and_then(|rest| Uuid::try_parse(rest).ok());
                uuid.map(Self).ok_or(InvalidId($prefix))
            }
        }

        impl TryFrom<String> for $name {
            type Error = InvalidId;

            fn try_from(text: String) -> Result<Self, InvalidId> {
                text.parse()
            }
        }

        impl From<$name> for String {
            fn from(id: $name) -> Self {
                id.to_string()
            }
        }
    };
}

id!(
    /// Owns connections and questions. It is one person's, or a team's.
    AccountId,
    "acct_"
);
id!(PersonId, "person_");
id!(ConnectionId, "conn_");
id!(PasskeyId, "passkey_");
id!(GrantId, "grant_");
id!(QuestionId, "q_");
id!(NoticeId, "notice_");
id!(ProjectId, "proj_");
id!(GroupId, "group_");
id!(ReportId, "report_");
id!(WebhookId, "hook_");
id!(PostId, "post_");
id!(
    /// Marks one write, so that its retry can tell its own work from a rival's.
    Revision,
    "rev_"
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_is_read_whatever_its_case_and_spacing() {
        let id = QuestionId::random();
        let typed = format!(" {}\n", id.to_string().to_uppercase());
        assert_eq!(typed.parse::<QuestionId>().unwrap(), id);
    }

    #[test]
    fn an_id_of_another_kind_is_refused() {
        assert!(ConnectionId::random().to_string().parse::<QuestionId>().is_err());
    }
}
