//! Counts reports in their groups, and posts events to webhooks. It reads the stream in the sweeper
//! function, so that a slow webhook never holds up a question.

mod payload;
mod posting;
mod rate_limits;

use std::collections::HashMap;

use askback_core::access::StackSecret;
use askback_core::feedback::{FeedbackSettings, Problems};
use askback_core::limits::Limits;
use askback_core::origin::Origin;
use askback_core::people::Members;
use askback_core::webhook::WebhookPost;
use askback_lambda::stream::{readable, to_offer_again};
use askback_outbound::Outbound;
use askback_store::{News, Result, Store, Unfiled};
use aws_lambda_events::dynamodb;
use aws_lambda_events::streams::DynamoDbEventResponse;
use futures_util::future::join_all;
use jiff::{SignedDuration, Timestamp};

use crate::posting::Patience;

/// How long a batch waits for webhooks to have their turn, since the next batch waits with it.
const BATCH_PATIENCE: SignedDuration = SignedDuration::from_secs(3);

type SequenceNumber = Option<String>;

pub struct Announcer {
    pub store: Store,
    pub outbound: Outbound,
    pub members: Members,
    pub limits: Limits,
    pub feedback: FeedbackSettings,
    pub secret: StackSecret,
    pub web: Origin,
}

impl Announcer {
    /// Names the records that the table failed, so that Lambda offers them again. Posts that would
    /// hold up the stream are left due, for [`Self::post_patiently`].
    pub async fn handle(&self, event: dynamodb::Event) -> DynamoDbEventResponse {
        let mut tools: HashMap<_, Vec<_>> = HashMap::new();
        let (mut posts, mut record_of) = (Vec::new(), HashMap::new());
        for dynamodb::EventRecord { change, .. } in event.records {
            match readable(News::read(change.new_image)) {
                Some(News::Report(unfiled)) => {
                    let reports = tools.entry(Problems::family_of(&unfiled.0)).or_default();
                    reports.push((change.sequence_number, *unfiled));
                }
                Some(News::Post(post)) => {
                    record_of.entry(post.id).or_insert(change.sequence_number);
                    posts.push(*post);
                }
                None => {}
            }
        }
        let patience =
            Patience { until: self.store.now() + BATCH_PATIENCE, with_slow_webhooks: false };
        let (unfiled, unposted) = tokio::join!(
            join_all(tools.into_values().map(|reports| self.file_in_turn(reports))),
            self.post_all(posts, patience),
        );
        let unposted = unposted.iter().filter_map(|post| record_of.remove(post));
        to_offer_again(unfiled.into_iter().flatten().chain(unposted))
    }

    /// For a caller that holds up nobody else. What has not set off by `until` stays due.
    pub async fn post_patiently(&self, posts: Vec<WebhookPost>, until: Timestamp) {
        self.post_all(posts, Patience { until, with_slow_webhooks: true }).await;
    }

    /// Files the reports of one tool, under all its spellings, and names those that the table failed.
    async fn file_in_turn(&self, reports: Vec<(SequenceNumber, Unfiled)>) -> Vec<SequenceNumber> {
        let mut failed = Vec::new();
        for (sequence_number, report) in reports {
            if let Err(error) = self.file(&report).await {
                tracing::error!(event = "announcement_interrupted", %error);
                failed.push(sequence_number);
            }
        }
        failed
    }

    async fn file(&self, unfiled: &Unfiled) -> Result<()> {
        // A webhook that was left out would never hear of this report.
        let (store, Unfiled(report)) = (self.store.leaving_nothing_out(), unfiled);
        let (project, owner, mut webhooks) = tokio::try_join!(
            store.project(report.account, report.project),
            store.owner(report.person),
            store.webhooks(report.account),
        )?;
        let Some((_, owner)) = project.zip(owner) else { return store.discard(unfiled).await };
        webhooks.extend(self.webhook_of_the_stack(&owner));
        store.file(unfiled, &webhooks, self.limits.retention()).await
    }
}
