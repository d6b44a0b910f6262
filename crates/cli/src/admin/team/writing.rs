//! Writing a team as its file.

use std::fmt::{self, Display, Formatter};

use askback_core::teams::{Step, Team};
use askback_core::text::Text;
use toml::Value;

pub(super) struct AsFile<'a>(pub(super) &'a Team);

impl Display for AsFile<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Team { name, settings, .. } = self.0;
        writeln!(f, "name = {}", quoted(name))?;
        writeln!(f, "admins = {}", list(&settings.admins))?;
        writeln!(
            f,
            "members = {}",
            list(settings.members.iter().filter(|it| !settings.admins.contains(it)))
        )?;
        if let Some(rotation) = &settings.rotation {
            writeln!(f, "\n[on_call]\nrotation = {}", list(&rotation.people))?;
            writeln!(
                f,
                "starts = {}\ndays = {}",
                Value::from(rotation.start_as_text()),
                rotation.days
            )?;
        }
        for policy in &settings.policies {
            let name = policy.name.as_written();
            let is_bare =
                name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
            writeln!(
                f,
                "\n[policies.{}]",
                if is_bare { name.into() } else { quoted(&policy.name).to_string() }
            )?;
            if policy.approvals > 1 {
                writeln!(f, "approvals = {}", policy.approvals)?;
            }
            if policy.exclude_requester {
                writeln!(f, "exclude_requester = true")?;
            }
            if policy.require_passkey {
                writeln!(f, "require_passkey = true")?;
            }
            if let Some(channel) = &policy.slack_channel {
                writeln!(f, "slack_channel = {}", quoted(channel))?;
            }
            writeln!(f, "steps = [{}]", Vec::from_iter(policy.steps.iter().map(step)).join(", "))?;
        }
        Ok(())
    }
}

fn step(step: &Step) -> String {
    match step.after_minutes {
        0 => format!("{{ ask = {} }}", list(&step.ask)),
        minutes => format!("{{ after_minutes = {minutes}, ask = {} }}", list(&step.ask)),
    }
}

/// TOML escapes control characters, so none reaches the terminal.
fn quoted(text: &Text) -> Value {
    text.as_written().into()
}

fn list(items: impl IntoIterator<Item: Display>) -> Value {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).into()
}
