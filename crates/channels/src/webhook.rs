//! What each event says to a webhook: as data for a program, and as a message for a chat.

use askback_core::access::StackSecret;
use askback_core::asking::{Audience, Question, without_nulls};
use askback_core::feedback::{Alert, Group, Issue, Project, Report, Tally};
use askback_core::id::WebhookId;
use askback_core::origin::Origin;
use askback_core::text::Text;
use askback_core::webhook::WebhookPost;
use askback_feedback::webhook::{Event, Message, Secret};
use askback_views::Reader;
use serde_json::{Value, json};

/// Derived, so that the table holds none.
pub fn signing_secret(secret: &StackSecret, webhook: WebhookId) -> Secret {
    Secret::from_bytes(secret.webhook_key(webhook))
}

/// Makes the event of one post. Its link leads to a page that asks for sign-in.
#[derive(Clone, Copy)]
pub struct Telling<'a> {
    pub post: &'a WebhookPost,
    pub reader: &'a Reader,
    pub web: &'a Origin,
}

impl Telling<'_> {
    pub fn report(self, project: &Project, report: &Report) -> Event {
        let mut data = report.to_json();
        data["product"] = json!(project.name);
        let title = self.reader.words.feedback_on(self.reader.project(project));
        self.event(
            data,
            title,
            self.report_fields(report),
            &format!("feedback/groups/{}", report.group),
        )
    }

    pub fn alert(self, project: &Project, alert: Alert, group: &Group, report: &Report) -> Event {
        let data = json!({
            "group": alert.group,
            "project": project.id,
            "product": project.name,
            "related_action": group.action,
            "count": alert.count,
            "reopened": alert.reopened,
            "regression": alert.regression,
            "fixed_in": group.fixed_in,
            "report": report.to_json(),
        });
        let (words, action, project) =
            (self.reader.words, self.reader.action(&group.action), self.reader.project(project));
        let title = match alert {
            Alert { regression: true, .. } => words.alert_regression(action, project),
            Alert { reopened: true, .. } => words.alert_reopened(action, project),
            Alert { count: 1, .. } => words.alert_new(action, project),
            Alert { count, .. } => words.alert_count(count, action, project),
        };
        self.event(
            data,
            title,
            self.report_fields(report),
            &format!("feedback/groups/{}", alert.group),
        )
    }

    pub fn handoff(self, project: &Project, whole: &Group, reports: &[Report]) -> Event {
        let (words, path) = (self.reader.words, format!("feedback/groups/{}", whole.id));
        let data = json!({
            "group": whole.to_json(whole, Tally::MOST_NAMES),
            "project": project.id,
            "product": project.name,
            "summary": whole.summary,
            "reports": Value::from_iter(reports.iter().map(Report::to_json)),
            "issue": Issue::new(whole, reports, &format!("{}/{path}", self.web)),
            "handed_off_by": whole.handoff.as_ref().map(|handoff| &handoff.by),
        });
        let title =
            words.handed_off_in(self.reader.action(&whole.action), self.reader.project(project));
        let summary =
            (words.summary(), whole.summary.as_ref().map(Text::to_string).unwrap_or_default());
        let latest = reports.first().map(|report| self.report_fields(report)).unwrap_or_default();
        self.event(data, title, [vec![summary], latest].concat(), &path)
    }

    /// As it was when asked, even if a retry comes after its outcome.
    pub fn asked(self, question: &Question, context: Option<&Text>) -> Event {
        let (words, labels) = (self.reader.words, question.options.labels());
        let fields = vec![
            (words.question_label(), question.text.to_string()),
            (words.options_label(), Vec::from_iter(labels.iter().map(Text::to_string)).join("\n")),
            // A chat would cut it, and must not show just the start of a command.
            (words.context(), context.map(|_| words.read_and_answer()).unwrap_or_default()),
        ];
        let title = format!("{} {}", question.connection_name, words.asks());
        self.event(
            question.as_asked().to_json(Audience::Record { context }),
            title,
            fields,
            &format!("inbox/{}", question.id),
        )
    }

    pub fn closed(self, question: &Question, context: Option<&Text>) -> Option<Event> {
        let (outcome, data) =
            (question.outcome.as_ref()?, question.to_json(Audience::Record { context }));
        let (reader, words) = (self.reader.about(question), self.reader.words);
        let fields = vec![
            (words.question_label(), question.text.to_string()),
            (words.answer_label(), reader.answer(outcome).unwrap_or_default()),
            (words.comment(), reader.remark(outcome).map(Text::to_string).unwrap_or_default()),
            (words.votes(), reader.tally(question).join("\n")),
        ];
        Some(self.event(data, reader.ending(outcome), fields, &format!("inbox/{}", question.id)))
    }

    pub fn test(self) -> Event {
        let webhook = self.post.webhook;
        self.event(
            json!({"webhook": webhook}),
            self.reader.words.webhook_works(),
            Vec::new(),
            &format!("webhooks/{webhook}"),
        )
    }

    fn report_fields(self, report: &Report) -> Vec<(String, String)> {
        let words = self.reader.words;
        let details = self
            .reader
            .details(report)
            .into_iter()
            .map(|(label, value)| words.labelled(label, value));
        let texts = self.reader.texts(report).map(|(label, text)| (label, text.to_string()));
        texts
            .into_iter()
            .chain([(words.details_label(), Vec::from_iter(details).join("\n"))])
            .collect()
    }

    fn event(
        self,
        mut data: Value,
        title: String,
        fields: Vec<(String, String)>,
        path: &str,
    ) -> Event {
        let link = format!("{}/{path}", self.web);
        data["url"] = link.as_str().into();
        let data = without_nulls(data);
        let WebhookPost { id, subject, created_at, .. } = self.post;
        Event {
            id: id.to_string(),
            kind: subject.name(),
            at: *created_at,
            data,
            message: Message { title, fields, link: Some(link) },
        }
    }
}
