//! Every primary key. These strings are stored format, and the roles in `infra/roles.yaml` grant
//! access by their prefixes.

use askback_core::text::Text;
use std::fmt::Display;

use askback_core::access::Digest;
use askback_core::cursor::Cursor;
use askback_core::id::{
    AccountId, ConnectionId, GrantId, GroupId, PersonId, PostId, ProjectId, QuestionId, ReportId,
    WebhookId,
};
use askback_core::people::{EmailAddress, PhoneNumber};
use aws_sdk_dynamodb::types::AttributeValue;

use super::attributes::Attributes;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Key {
    pub(crate) pk: String,
    pub(crate) sk: String,
}

impl Key {
    pub(crate) fn question(id: QuestionId) -> Self {
        Self::sole("QUESTION", id)
    }

    pub(crate) fn context(id: QuestionId) -> Self {
        Self { sk: "CONTEXT".into(), ..Self::question(id) }
    }

    pub(crate) fn delivery(id: QuestionId, number: u8) -> Self {
        Self { sk: format!("DELIVERY#{number}"), ..Self::question(id) }
    }

    pub(crate) fn follow_up(id: QuestionId) -> Self {
        Self { sk: "FOLLOW_UP".into(), ..Self::question(id) }
    }

    pub(crate) fn team(id: AccountId) -> Self {
        Self::sole("TEAM", id)
    }

    pub(crate) fn team_name(name: &Text) -> Self {
        Self::sole("TEAM", format_args!("NAME#{}", Digest::of(name.likeness())))
    }

    pub(crate) fn team_change(team: AccountId, version: u64) -> Self {
        Self { pk: format!("TEAM#CHANGES#{team}"), sk: format!("{version:012}") }
    }

    pub(crate) fn repeat(connection: ConnectionId, name: &Digest) -> Self {
        Self::sole("REPEAT", format_args!("{connection}#{name}"))
    }

    pub(crate) fn person(id: PersonId) -> Self {
        Self::sole("PERSON", id)
    }

    pub(crate) fn passkeys(person: PersonId) -> Self {
        Self { sk: "PASSKEYS".into(), ..Self::person(person) }
    }

    pub(crate) fn ceremony(digest: &Digest) -> Self {
        Self { sk: "CEREMONY".into(), ..Self::code(digest) }
    }

    /// Apart from the stack's own partition, which the person's side may not write.
    pub(crate) fn passkey_origins() -> Self {
        Self::sole("STACK", "PASSKEYS")
    }

    pub(crate) fn email(address: &EmailAddress) -> Self {
        Self::sole("EMAIL", address)
    }

    pub(crate) fn phone(number: &PhoneNumber) -> Self {
        Self::sole("PHONE", number)
    }

    pub(crate) fn telegram(user: i64) -> Self {
        Self::sole("TELEGRAM", user)
    }

    pub(crate) fn reply_code(seal: &Digest) -> Self {
        Self::sole("REPLY", seal)
    }

    pub(crate) fn inbound(message: &str) -> Self {
        Self::sole("INBOUND", Digest::of(message))
    }

    pub(crate) fn comment(id: QuestionId, number: u8) -> Self {
        Self { sk: format!("COMMENT#{number}"), ..Self::question(id) }
    }

    pub(crate) fn erasure(account: AccountId) -> Self {
        Self::sole("ERASURE", account)
    }

    /// The start of every connection's key in the account.
    pub(crate) fn connections(account: AccountId) -> Self {
        Self { pk: format!("CONNECTIONS#{account}"), sk: "conn_".into() }
    }

    pub(crate) fn connection(account: AccountId, id: ConnectionId) -> Self {
        Self { sk: id.to_string(), ..Self::connections(account) }
    }

    /// Without a connection, the start of every such key in the account.
    pub(crate) fn last_use(account: AccountId, id: Option<ConnectionId>) -> Self {
        Self::usage(account, &format!("LAST#{}", id.map(String::from).unwrap_or_default()))
    }

    /// The partition of an account's standing approvals. The agent's side may not write there.
    pub(crate) fn standing_approvals(account: AccountId) -> String {
        format!("CONNECTIONS#{account}#STANDING")
    }

    pub(crate) fn standing_approval(
        account: AccountId,
        connection: ConnectionId,
        scope: &Text,
    ) -> Self {
        let sk = format!("{connection}#{}", Digest::of(scope.as_written()));
        Self { pk: Self::standing_approvals(account), sk }
    }

    pub(crate) fn standing_count(approval: QuestionId) -> Self {
        Self::usage(approval, "STANDING")
    }

    /// The partition of what a standing approval has let through.
    pub(crate) fn standing_uses(approval: QuestionId) -> String {
        format!("USAGE#{approval}#USES")
    }

    pub(crate) fn standing_use(approval: QuestionId, question: Cursor<QuestionId>) -> Self {
        Self { pk: Self::standing_uses(approval), sk: question.to_string() }
    }

    pub(crate) fn agent_key(digest: &Digest) -> Self {
        Self::sole("KEY", digest)
    }

    /// Hashed, because a stranger chooses the id's length.
    pub(crate) fn client(id: &str) -> Self {
        Self::sole("CLIENT", Digest::of(id))
    }

    pub(crate) fn authorization(digest: &Digest) -> Self {
        Self::sole("AUTHORIZATION", digest)
    }

    pub(crate) fn consent(digest: &Digest) -> Self {
        Self::sole("CONSENT", digest)
    }

    pub(crate) fn grant(id: GrantId) -> Self {
        Self::sole("GRANT", id)
    }

    pub(crate) fn token(digest: &Digest) -> Self {
        Self::sole("TOKEN", digest)
    }

    pub(crate) fn code(browser: &Digest) -> Self {
        Self::sole("CODE", browser)
    }

    pub(crate) fn sign_in(digest: &Digest) -> Self {
        Self::sole("SIGNIN", digest)
    }

    /// A counter that the agent's side may write.
    pub(crate) fn usage(subject: impl Display, name: &str) -> Self {
        Self { pk: format!("USAGE#{subject}"), sk: name.into() }
    }

    /// A counter that it may not.
    pub(crate) fn throttle(subject: impl Display, name: &str) -> Self {
        Self { pk: format!("THROTTLE#{subject}"), sk: name.into() }
    }

    pub(crate) fn is_a_counter(&self) -> bool {
        self.pk.starts_with("USAGE#") || self.pk.starts_with("THROTTLE#")
    }

    pub(crate) fn form(name: &Digest) -> Self {
        Self::sole("FORM", name)
    }

    pub(crate) fn hold(slot: u32) -> Self {
        Self::sole("HOLD", slot)
    }

    pub(crate) fn project(account: AccountId, id: Option<ProjectId>) -> Self {
        Self::in_set("PROJECTS", account, "PROJECT", id)
    }

    pub(crate) fn project_key(
        account: AccountId,
        project: ProjectId,
        digest: Option<&Digest>,
    ) -> Self {
        Self::in_set("PROJECTS", account, &format!("KEY#{project}"), digest)
    }

    pub(crate) fn note(account: AccountId, group: GroupId) -> Self {
        Self::in_set("PROJECTS", account, "NOTE", Some(group))
    }

    pub(crate) fn watcher(account: AccountId, id: Option<WebhookId>) -> Self {
        Self::in_set("PROJECTS", account, "WATCHER", id)
    }

    pub(crate) fn webhook(account: AccountId, id: Option<WebhookId>) -> Self {
        Self::in_set("WEBHOOKS", account, "WEBHOOK", id)
    }

    pub(crate) fn triage(account: AccountId, id: Option<ConnectionId>) -> Self {
        Self::in_set("CONNECTIONS", account, "TRIAGE", id)
    }

    /// `topic` is the question for a post that waits for its closing, and otherwise the post itself.
    pub(crate) fn post(topic: impl Display, id: Option<PostId>) -> Self {
        Self::in_set("EVENT", topic, "POST", id)
    }

    pub(crate) fn pace(webhook: WebhookId) -> Self {
        Self { sk: "PACE".into(), ..Self::post(webhook, None) }
    }

    pub(crate) fn group(id: GroupId) -> Self {
        Self::sole("GROUP", id)
    }

    pub(crate) fn problem(family: GroupId, group: Option<GroupId>) -> Self {
        Self::in_set("GROUP", family, "PROBLEM", group)
    }

    /// The partition of a group's reports.
    pub(crate) fn reports(group: GroupId) -> String {
        format!("REPORT#{group}")
    }

    pub(crate) fn report(group: GroupId, place: Cursor<ReportId>) -> Self {
        Self { pk: Self::reports(group), sk: place.to_string() }
    }

    pub(crate) fn project_erasure(id: ProjectId) -> Self {
        Self::sole("ERASURE", id)
    }

    pub(crate) fn stack() -> Self {
        Self { pk: "STACK".into(), sk: "STACK".into() }
    }

    pub(crate) fn admission() -> Self {
        Self { sk: "ADMISSION".into(), ..Self::stack() }
    }

    /// The main item of a partition, whose sort key repeats the prefix.
    fn sole(prefix: &str, name: impl Display) -> Self {
        Self { pk: format!("{prefix}#{name}"), sk: prefix.into() }
    }

    /// Without a member, the start of every key in the set.
    fn in_set(prefix: &str, owner: impl Display, set: &str, member: Option<impl Display>) -> Self {
        let member = member.map(|member| member.to_string()).unwrap_or_default();
        Self { pk: format!("{prefix}#{owner}"), sk: format!("{set}#{member}") }
    }

    pub(crate) fn attributes(&self) -> Attributes {
        [("pk", &self.pk), ("sk", &self.sk)]
            .map(|(name, value)| (name.to_owned(), AttributeValue::S(value.clone())))
            .into()
    }
}
