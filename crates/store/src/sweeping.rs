//! What becomes of an item when its time has come.

use askback_core::webhook::WebhookPost;
use jiff::Timestamp;

use crate::table::DueItem;
use crate::{Result, Store};

impl Store {
    /// Gives the post that it readied, if the item was one. An erasure works until `stop`.
    pub async fn handle_due(
        &self,
        DueItem(key): DueItem,
        stop: Timestamp,
    ) -> Result<Option<WebhookPost>> {
        let (prefix, id) = key.pk.split_once('#').unwrap_or_default();
        match prefix {
            "QUESTION" if key.sk.starts_with("DELIVERY#") => self.offer_delivery_again(key).await?,
            "QUESTION"
                if key.sk == "FOLLOW_UP"
                    && let Ok(id) = id.parse() =>
            {
                self.offer_follow_up_again(id).await?
            }
            "QUESTION" if let Ok(id) = id.parse() => self.remind_or_expire(id).await?,
            "ERASURE" if let Ok(account) = id.parse() => self.erase(account, stop).await?,
            "ERASURE" => self.leaving_nothing_out().erase_project(key, stop).await?,
            "TEAM" if let Ok(team) = id.parse() => self.review_changed_team(team).await?,
            "EVENT" => return self.offer_post_again(key).await,
            "REPORT" => self.offer_report_again(key, self.now()).await?,
            "GROUP" => self.retire_group(key).await?,
            // A newer release's, during a deploy.
            _ => {}
        }
        Ok(None)
    }
}
