//! The checks of the AWS account. They only read.

use anyhow::Result;
use askback_channels::slack::SlackApp;
use askback_core::origin::Origin;
use aws_config::SdkConfig;
use aws_sdk_cloudformation::types::Stack;

use super::refusal::{Checked, refused};
use super::{Finding, Findings, domain, mail};

/// Instances that waiting calls must leave to the answer page, the notifier and the sweeper.
const HEADROOM: i32 = 5;
/// Below this quota, waiting calls with no limit could lock those out.
const AMPLE: i32 = 100;

/// Gives the stack's Slack app, if it has one.
pub(super) async fn check(name: &str, findings: &mut Findings) -> Result<Option<SlackApp>> {
    let aws = &crate::admin::aws().await?;
    let described =
        aws_sdk_cloudformation::Client::new(aws).describe_stacks().stack_name(name).send().await;
    let stack = match described.map_err(refused("cloudformation:DescribeStacks")) {
        Ok(described) => described.stacks.into_iter().flatten().next(),
        Err(failure) => {
            findings.add("stack", failure);
            return Ok(None);
        }
    };
    let Some((stack, owner)) =
        stack.as_ref().and_then(|stack| Some((stack, parameter(stack, "OwnerEmail")?)))
    else {
        findings.add(
            "stack",
            Finding::failure(
                format!("{name} is not an askback stack"),
                "Give the name that `sam deploy` was given.",
            ),
        );
        return Ok(None);
    };

    let mut add =
        |check, checked: Checked| findings.add(check, checked.unwrap_or_else(|failure| failure));
    let ses = &aws_sdk_sesv2::Client::new(aws);
    add("sender", mail::sender(ses, parameter(stack, "SenderEmail").unwrap_or(owner)).await);
    add("ses", mail::account(ses, owner).await);
    if let (Some("false"), _) | (Some("auto"), Some(_)) =
        (parameter(stack, "TrackBounces"), parameter(stack, "PermissionsBoundary"))
    {
        let mend = "Deploy with TrackBounces=true. If CI deploys, update its deploy role first.";
        add("bounces", Ok(Finding::warning("mail that bounces still counts as sent", mend)));
    }
    if parameter(stack, "EnableSms") == Some("true") {
        add("sms", sms_account(aws).await);
    }
    add(
        "concurrency",
        concurrency(aws, parameter(stack, "MaxHolds").and_then(|it| it.parse().ok()).unwrap_or(0))
            .await,
    );
    if let Some((name, arn)) =
        parameter(stack, "DomainName").zip(parameter(stack, "CertificateArn"))
    {
        add("certificate", domain::certificate(aws, arn, name).await);
        add(
            "records",
            Ok(domain::records(name, output(stack, "DnsRecords").unwrap_or_default()).await),
        );
    }
    let origin = |name| output(stack, name)?.parse().ok();
    if let Some((table, web)) = output(stack, "TableName").zip(origin("WebUrl"))
        && let old = origin("WebFunctionUrl").unwrap_or_else(|| Origin::clone(&web))
        && let Some(finding) = domain::passkeys(aws, table, &web, &old).await
    {
        add("passkeys", Ok(finding));
    }
    let Some(function) = output(stack, "SlackFunction") else { return Ok(None) };
    let read = aws_sdk_lambda::Client::new(aws)
        .get_function_configuration()
        .function_name(function)
        .send()
        .await;
    match read.map_err(refused("lambda:GetFunctionConfiguration")) {
        Ok(configuration) => {
            let mut variables =
                configuration.environment.and_then(|it| it.variables).unwrap_or_default();
            let [token, secret, api] = ["TOKEN", "SIGNING_SECRET", "API"]
                .map(|name| variables.remove(&format!("ASKBACK_SLACK_{name}")));
            SlackApp::from_values(token, secret, api.map(|api| api.parse()).transpose()?)
        }
        Err(failure) => {
            add("slack", Err(failure));
            Ok(None)
        }
    }
}

fn parameter<'a>(stack: &'a Stack, name: &str) -> Option<&'a str> {
    stack
        .parameters()
        .iter()
        .find(|it| it.parameter_key() == Some(name))?
        .parameter_value()
        .filter(|value| !value.is_empty())
}

fn output<'a>(stack: &'a Stack, name: &str) -> Option<&'a str> {
    stack.outputs().iter().find(|it| it.output_key() == Some(name))?.output_value()
}

async fn sms_account(aws: &SdkConfig) -> Checked {
    let status = aws_sdk_sns::Client::new(aws).get_sms_sandbox_account_status().send().await;
    Ok(match status.map_err(refused("sns:GetSMSSandboxAccountStatus"))?.is_in_sandbox {
        true => Finding::warning(
            "in the sandbox: texts to unverified numbers are dropped with no error",
            "Add each number as a sandbox destination in the SNS console, or ask AWS to leave the sandbox.",
        ),
        false => Finding::Fine("out of the sandbox".into()),
    })
}

async fn concurrency(aws: &SdkConfig, max_holds: i32) -> Checked {
    let settings = aws_sdk_lambda::Client::new(aws).get_account_settings().send().await;
    let limit = settings.map_err(refused("lambda:GetAccountSettings"))?.account_limit;
    let quota = limit.map_or(0, |limit| {
        limit.unreserved_concurrent_executions.unwrap_or(limit.concurrent_executions)
    });
    let fact = format!("the Lambda quota is {quota}, and MaxHolds is {max_holds}");
    if quota >= if max_holds == 0 { AMPLE } else { max_holds + HEADROOM } {
        return Ok(Finding::Fine(fact));
    }
    let mend = format!(
        "Deploy with MaxHolds={}, or raise Lambda's \"Concurrent executions\" in Service Quotas.",
        (quota - HEADROOM).max(1)
    );
    Ok(Finding::failure(format!("{fact}, so waiting agents can lock out the answer page"), mend))
}
