//! Where a post goes and what it says, as the table has them when it is sent.

use askback_channels::webhook::Telling;
use askback_core::cursor::Cursor;
use askback_core::feedback::Handoff;
use askback_core::id::ReportId;
use askback_core::people::Standing;
use askback_core::teams::Owner;
use askback_core::webhook::{Subject, Webhook, WebhookPost};
use askback_feedback::webhook::Event;
use askback_store::Result;
use askback_views::Reader;

use crate::Announcer;

impl Announcer {
    pub(crate) async fn payload(&self, post: &WebhookPost) -> Result<Option<(Webhook, Event)>> {
        let Some((owner, webhook)) = self.addressee(post).await? else { return Ok(None) };
        Ok(self.event(post, &owner).await?.map(|event| (webhook, event)))
    }

    /// `None` if the webhook is gone, or its owner is no longer a member: a guest has none.
    pub(crate) async fn addressee(&self, post: &WebhookPost) -> Result<Option<(Owner, Webhook)>> {
        let is_a_member = |it: &Owner| it.standing(&self.members) == Some(Standing::Member);
        let Some(owner) = self.store.owner(post.person).await?.filter(is_a_member) else {
            return Ok(None);
        };
        let webhook = match self.webhook_of_the_stack(&owner) {
            Some(webhook) if webhook.id == post.webhook => Some(webhook),
            _ => self.store.webhook(owner.account(), post.webhook).await?,
        };
        Ok(webhook.map(|webhook| (owner, webhook)))
    }

    pub(crate) fn webhook_of_the_stack(&self, owner: &Owner) -> Option<Webhook> {
        Webhook::of_the_stack(&self.feedback, &self.members, owner.person()?)
    }

    /// `None` if what it is about has been deleted.
    async fn event(&self, post: &WebhookPost, owner: &Owner) -> Result<Option<Event>> {
        let store = &self.store;
        let tell = Telling { post, reader: &Reader::new(&owner.settings()), web: &self.web };
        Ok(match post.subject {
            Subject::Report { group, report, alert } => {
                let Some(report) = store.report_wherever(group, report).await? else {
                    return Ok(None);
                };
                let Some(project) = store.project(report.account, report.project).await? else {
                    return Ok(None);
                };
                match alert {
                    Some(alert) => store
                        .group(alert.group)
                        .await?
                        .map(|group| tell.alert(&project, alert, &group, &report)),
                    None => Some(tell.report(&project, &report)),
                }
            }
            Subject::Asked { question } | Subject::Closed { question } => {
                let Some(question) = store.stored_question(question).await? else {
                    return Ok(None);
                };
                let context = store.context(&question).await?;
                match post.subject {
                    Subject::Asked { .. } => Some(tell.asked(&question, context.as_ref())),
                    _ => tell.closed(&question, context.as_ref()),
                }
            }
            Subject::Handoff { group } => {
                let Some(group) = store.group(group).await? else { return Ok(None) };
                let (project, whole) = tokio::try_join!(
                    store.project(group.account, group.project),
                    store.whole(&group)
                )?;
                // Nobody has read a report that came after the press.
                let press = Cursor::at(post.created_at, ReportId::from_bytes([u8::MAX; 16]));
                let reports = store.all_reports(&whole, Handoff::REPORTS, Some(press)).await?.items;
                project.map(|project| tell.handoff(&project, &whole, &reports))
            }
            Subject::Test => Some(tell.test()),
        })
    }
}
