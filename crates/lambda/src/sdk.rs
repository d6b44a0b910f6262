//! The AWS SDK, set up for a short-lived function.

use std::time::Duration;

use askback_core::clock::Clock;
use askback_core::people::Channel;
use askback_store::Store;
use aws_config::environment::EnvironmentVariableCredentialsProvider;
use aws_config::timeout::TimeoutConfig;
use aws_config::{BehaviorVersion, SdkConfig};

use crate::{roots, settings};

/// The SDK would wait for minutes. These limits leave room for its retries inside a 45 s wait or a
/// delivery's lease.
pub async fn aws() -> SdkConfig {
    let timeouts = TimeoutConfig::builder()
        .connect_timeout(Duration::from_secs(2))
        .operation_attempt_timeout(Duration::from_secs(4))
        .operation_timeout(Duration::from_secs(10));
    let mut loader = aws_config::defaults(BehaviorVersion::latest());
    // Lambda sets these. The SDK would prefer them too, but only after making a client for each
    // other source, and so reading the system's root certificates.
    let is_set = |name| std::env::var(name).is_ok_and(|value| !value.trim().is_empty());
    if is_set("AWS_ACCESS_KEY_ID") && is_set("AWS_SECRET_ACCESS_KEY") {
        loader = loader.credentials_provider(EnvironmentVariableCredentialsProvider::new());
    }
    loader.timeout_config(timeouts.build()).load().await
}

pub fn store(aws: &SdkConfig) -> anyhow::Result<Store> {
    let apps = settings::optional::<String>("APPS")?.unwrap_or_default();
    let apps =
        Channel::ALL.into_iter().filter(|app| apps.split(',').any(|name| name == app.name()));
    let client = roots::client(aws, settings::optional("EXTRA_ROOT")?);
    let aws = aws.to_builder().http_client(client).build();
    Ok(Store::new(&aws, &settings::required::<String>("TABLE")?, Clock::default()).with_apps(apps))
}
