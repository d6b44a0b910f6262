//! `askback admin reset-factors`

use anyhow::{Context, Result, ensure};
use askback_core::limits::Limits;
use askback_core::people::EmailAddress;
use askback_core::text::Text;
use askback_gate::BadUsage;
use askback_views::Wording;

use super::Target;

/// The notice is the record, so it is kept for as long as any stack keeps anything.
const LONGEST_RETENTION_DAYS: u16 = 3_650;

#[derive(clap::Args)]
pub(crate) struct Reset {
    #[command(flatten)]
    target: Target,
    /// The person. Make sure, by some way other than their mail, that it is they who ask
    #[arg(long, value_name = "ADDRESS")]
    email: EmailAddress,
}

impl Reset {
    pub(super) async fn run(self) -> Result<String> {
        let ((store, _folder), email) = (self.target.open().await?, self.email);
        let person = store.person_by_email(&email).await?;
        let person = person.with_context(|| BadUsage(format!("{email} has no account here")))?;
        let message =
            Text::line(&Wording(person.settings.language).factors_were_reset(), usize::MAX)?;
        let limits = Limits { retention_days: LONGEST_RETENTION_DAYS, ..Limits::default() };
        ensure!(
            store.reset_factors(&person, message, limits).await?,
            "{email} changed their account just now, so nothing was reset; try again"
        );
        Ok(format!(
            "{email} now has no passkey, phone or mailbox protection, and is signed out everywhere. \
            A mail tells them so."
        ))
    }
}
