//! The checks of a stack's own domain, and of the passkeys that a change of domain leaves behind.

use std::time::Duration;

use askback_core::clock::Clock;
use askback_core::origin::Origin;
use askback_store::Store;
use aws_config::{Region, SdkConfig};
use aws_sdk_acm::types::CertificateStatus;
use reqwest::redirect::Policy;
use serde_json::Value;

use super::Finding;
use super::refusal::{Checked, refused};

/// The only one whose certificates CloudFront takes.
const REGION: &str = "us-east-1";
const PATIENCE: Duration = Duration::from_secs(10);

pub(super) async fn certificate(aws: &SdkConfig, arn: &str, domain: &str) -> Checked {
    let names = [domain.to_owned(), format!("mcp.{domain}")];
    let mend = format!(
        "Request one in {REGION} for {}, and deploy with its CertificateArn.",
        names.join(" and ")
    );
    if let Some(region) = arn.split(':').nth(3).filter(|region| *region != REGION) {
        return Ok(Finding::failure(
            format!("it is in {region}, where CloudFront cannot use it"),
            mend,
        ));
    }
    let acm = aws_sdk_acm::Client::new(&aws.to_builder().region(Region::new(REGION)).build());
    let described = acm.describe_certificate().certificate_arn(arn).send().await;
    let certificate = described.map_err(refused("acm:DescribeCertificate"))?.certificate;
    let (status, covered) =
        certificate.map(|it| (it.status, it.subject_alternative_names)).unwrap_or_default();
    let is_left_out = |name: &&String| !covered.iter().flatten().any(|it| covers(it, name));
    Ok(match (names.iter().find(is_left_out), status) {
        (Some(name), _) => Finding::failure(format!("it does not cover {name}"), mend),
        (None, Some(CertificateStatus::Issued)) => {
            Finding::Fine(format!("it covers {}", names.join(" and ")))
        }
        (None, status) => Finding::failure(
            format!(
                "its status is {}",
                status.as_ref().map_or("unknown", CertificateStatus::as_str)
            ),
            "Keep its validation records in your DNS. The Certificate Manager console lists them.",
        ),
    })
}

/// A wildcard stands for one label.
fn covers(pattern: &str, name: &str) -> bool {
    let parent = name.split_once('.').map(|(_, parent)| parent);
    pattern.eq_ignore_ascii_case(name)
        || pattern.strip_prefix("*.").is_some_and(|it| Some(it) == parent)
}

/// By what the names lead to, since an alias record shows no target. `wanted` is the stack's list of them.
pub(super) async fn records(domain: &str, wanted: &str) -> Finding {
    let mcp = format!("https://mcp.{domain}");
    // Each side's reply names the agent's side, which no other server's would.
    let asked = [
        (format!("https://{domain}/mcp"), "detail"),
        (format!("{mcp}/.well-known/oauth-authorization-server"), "issuer"),
    ];
    for (url, field) in asked {
        let cause = match fetch(&url).await {
            Ok(reply) if reply[field].as_str().is_some_and(|it| it.contains(&mcp)) => continue,
            Ok(_) => format!("{url} does not lead to this stack"),
            Err(error) => format!("{:#}", anyhow::Error::from(error)),
        };
        return Finding::failure(
            cause,
            format!("Make these records, and allow them some minutes: {wanted}"),
        );
    }
    Finding::Fine(format!("{domain} and mcp.{domain} lead to this stack"))
}

async fn fetch(url: &str) -> reqwest::Result<Value> {
    let client = reqwest::Client::builder().timeout(PATIENCE).redirect(Policy::none()).build()?;
    client.get(url).send().await?.json().await
}

/// `None` if nobody has made one, or these credentials may not read the table, as a deploy role's may not.
pub(super) async fn passkeys(
    aws: &SdkConfig,
    table: &str,
    web: &Origin,
    old: &Origin,
) -> Option<Finding> {
    let origins = Store::new(aws, table, Clock::default()).passkey_origins().await.ok()?;
    let other = origins.iter().filter(|it| *it != web).max_by_key(|it| *it != old);
    Some(match other {
        None => Finding::Fine(format!("all were made at {}", origins.first()?)),
        Some(other) if other == old => Finding::warning(
            format!("some were once made at {old}, and do not work at {web}"),
            format!("Whoever has no other adds one from {old}/settings/passkeys."),
        ),
        Some(gone) => Finding::warning(
            format!("some were once made at {gone}, which this stack no longer serves"),
            "For whoever has no other, run `askback admin reset-factors`.",
        ),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_covers_one_label() {
        assert!(covers("ask.example.com", "ask.example.com"));
        assert!(covers("*.example.com", "ask.example.com"));
        assert!(!covers("*.example.com", "mcp.ask.example.com"));
        assert!(!covers("*.ask.example.com", "ask.example.com"));
    }
}
