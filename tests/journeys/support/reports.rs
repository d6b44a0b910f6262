//! Sending reports, and finding their groups.

use askback_core::feedback::{FeedbackSettings, Project};
use askback_core::text::Text;
use serde_json::{Value, json};

use super::{Agent, App, Browser, Page, Receiver};

/// A whole report, with these fields added or replaced.
pub(crate) fn report(fields: Value) -> Value {
    let mut report = json!({"observed_problem": "It said 200, and did nothing.", "situation": "Saving a file.", "expected_solution": "An error."});
    report.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    report
}

pub(crate) fn about(action: &str) -> Value {
    report(json!({"related_action": action}))
}

/// A report on `export_rows` that says only this.
pub(crate) fn saying(problem: &str) -> Value {
    report(json!({"related_action": "export_rows", "observed_problem": problem}))
}

impl Agent {
    pub(crate) async fn report(&self, arguments: Value) -> Value {
        self.call("send_feedback", arguments).await.unwrap()
    }

    /// Gives the group as it then is.
    pub(crate) async fn update(&self, group: &Value, mut fields: Value) -> Result<Value, String> {
        fields["group"] = group["id"].clone();
        self.call("update_feedback", fields).await.map(|result| result["group"].clone())
    }

    pub(crate) async fn merge(&self, group: &Value, into: &Value) -> Value {
        self.update(group, json!({"duplicate_of": into["id"]})).await.unwrap()
    }

    pub(crate) async fn groups(&self, arguments: Value) -> Vec<Value> {
        self.call("list_feedback", arguments).await.unwrap()["groups"].as_array().unwrap().clone()
    }
}

impl App {
    /// With the operator's webhook.
    pub(crate) async fn with_receiver() -> (Self, Receiver) {
        let receiver = Receiver::start().await;
        let feedback = FeedbackSettings {
            webhook: Some(receiver.url.parse().unwrap()),
            ..FeedbackSettings::default()
        };
        (Self::with_feedback(feedback, |_| {}).await, receiver)
    }

    /// An agent that has only the first project's feedback key.
    pub(crate) fn with_feedback_key(&self) -> Agent {
        let key = self.local.feedback_key.expose();
        self.agent.with_token(key).at(&format!("/mcp/feedback/{key}"))
    }

    /// A new key that may triage the owner's first project.
    pub(crate) async fn triager(&self) -> Agent {
        let store = &self.local.data.store;
        let owner = store.person_by_email(&self.local.stack.owner).await.unwrap().unwrap();
        let (name, projects) =
            (Text::line("Triage", 80).unwrap(), vec![Project::first(owner.account).id]);
        self.agent
            .with_token(store.add_triage_key(&owner, name, projects).await.unwrap().expose())
            .at("/mcp/triage")
    }

    /// Each is counted, and then a second passes. An empty name is left out.
    pub(crate) async fn reports_from(
        &self,
        count: usize,
        action: &str,
        model: &str,
        harness: &str,
    ) {
        let fields = json!({"related_action": action, "ai_model": model, "agent_harness": harness});
        for _ in 0..count {
            self.agent.report(report(fields.clone())).await;
            self.local.pump().await.unwrap();
            self.pass(1);
        }
    }

    pub(crate) async fn reports_on(&self, count: usize, action: &str) {
        self.reports_from(count, action, "", "").await;
    }

    /// Each is counted, and then a second passes.
    pub(crate) async fn reports_saying(&self, problems: &[&str]) {
        for problem in problems {
            self.agent.report(saying(problem)).await;
            self.after(1).await;
        }
    }

    /// Leaves the group with only the attributes that the first release stored.
    pub(crate) async fn age_group(&self, group: &Value) {
        let key = json!({"pk": {"S": format!("GROUP#{}", group["id"].as_str().unwrap())}, "sk": {"S": "GROUP"}});
        let removal = "REMOVE pairs, followers, fixed_at, server";
        self.wire.table("UpdateItem", json!({"Key": key, "UpdateExpression": removal})).await;
    }

    /// Runs the stream dry, then finds the group of that action.
    pub(crate) async fn group(&self, action: &str) -> Value {
        self.local.pump().await.unwrap();
        let groups = self.triager().await.groups(json!({})).await;
        groups.into_iter().find(|group| group["related_action"] == action).unwrap_or_default()
    }

    pub(crate) async fn group_page(&self, browser: &Browser, group: &Value) -> Page {
        browser
            .open(&self.web(&format!("/feedback/groups/{}", group["id"].as_str().unwrap())))
            .await
    }

    pub(crate) async fn setup_page(&self, browser: &Browser) -> Page {
        browser.open(&self.web("/feedback")).await.follow("Set up").await
    }

    /// Gives the first project a webhook, and leads to its page.
    pub(crate) async fn add_webhook(
        &self,
        browser: &Browser,
        receiver: &Receiver,
        fields: &[(&str, &str)],
    ) -> Page {
        self.setup_page(browser)
            .await
            .submit("Add the webhook", &[fields, &[("url", &receiver.url)]].concat())
            .await
    }
}
