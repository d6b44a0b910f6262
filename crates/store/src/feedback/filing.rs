//! Counting a report in its problem's group: once, however often the stream repeats it.
//!
//! The count is in a transaction with the report's mark and its posts. That does not conflict under
//! load, because a tool's reports arrive in one partition, and so reach one announcer in turn.

use askback_core::feedback::{Alert, Group, Problem, Problems, Report};
use askback_core::id::WebhookId;
use askback_core::webhook::{Subject, Webhook, WebhookPost, news_of};
use jiff::SignedDuration;

use super::Unfiled;
use super::groups::{TRIES, pause};
use super::problems::replace_problem;
use super::reports::filed_item;
use crate::table::{Key, Record, Write};
use crate::webhooks::post_item;
use crate::{Error, Result, Store};

impl Store {
    pub async fn file(
        &self,
        Unfiled(report): &Unfiled,
        webhooks: &[Webhook],
        retention: SignedDuration,
    ) -> Result<()> {
        for tries in 0..TRIES {
            if self.try_to_file(report, webhooks, retention).await? {
                return Ok(());
            }
            let stored = self.get_item(report.key()).await?;
            if stored.map(Unfiled::read).transpose()?.flatten().is_none() {
                return Ok(());
            }
            pause(tries).await;
        }
        Err(Error::Contended { kind: Group::KIND })
    }

    /// For a report whose project was deleted while it was on its way.
    pub async fn discard(&self, Unfiled(report): &Unfiled) -> Result<()> {
        self.write(Write::delete(report.key())).await.map(drop)
    }

    async fn try_to_file(
        &self,
        arrived: &Report,
        webhooks: &[Webhook],
        retention: SignedDuration,
    ) -> Result<bool> {
        let problems = self.problems(arrived.group, Problems::family_of(arrived)).await?;
        let (mut problem, stored) = self.problem_of(arrived, &problems).await?;
        let mut group =
            stored.unwrap_or_else(|| Group { id: problem.group, ..Group::empty(arrived) });
        let report = &Report { group: group.id, ..arrived.clone() };
        // A write whose reply was lost can bring a report a second time, after it has been moved.
        if report.group != arrived.group && self.get_item(report.key()).await?.is_some() {
            return self.write(Write::delete(arrived.key())).await.map(|_| true);
        }
        let mut original = self.original_of(&group).await?;
        let leaving = group.next_to_leave();
        let alert = group.add(report, original.as_mut());
        let news = match &mut original {
            Some(original) => self.news(report, alert, webhooks, original, Some(&group)).await?,
            None => self.news(report, alert, webhooks, &mut group, None).await?,
        };

        let if_unfiled = |write: Write| write.only_if("#state = :ready").bind(":ready", "ready");
        let filed = Write::put(filed_item(report));
        let mut writes = match report.group == arrived.group {
            true => vec![if_unfiled(filed)],
            false => vec![if_unfiled(Write::delete(arrived.key())), filed],
        };
        writes.push(self.replace_group(&mut group, retention));
        let learnt = problem.learn(report).then_some(problem);
        let is_another =
            |it: &&Problem| learnt.as_ref().is_none_or(|learnt| learnt.group != it.group);
        let unstored = problems.unstored().filter(is_another).cloned();
        writes.extend(learnt.into_iter().chain(unstored).map(|mut it| replace_problem(&mut it)));
        writes.extend(original.as_mut().map(|original| self.replace_group(original, retention)));
        // A replay of that very report must fail on its condition, not on naming one item twice.
        if let Some(place) = leaving.filter(|place| place.id != report.id)
            && self.get_item(Key::report(group.id, place)).await?.is_some()
        {
            let lifetime =
                Write::update(Key::report(group.id, place), "SET #ttl = :second").if_present();
            writes.push(lifetime.at(Report::kept_until(place.time(), retention)));
        }
        writes.extend(news.into_iter().map(|(webhook, subject)| {
            Write::put(post_item(&WebhookPost::new(webhook, report.person, subject, self.now())))
        }));
        self.transact(&writes).await
    }

    /// What each webhook is told. The report has been added to `original`, or else to its `duplicate`.
    async fn news(
        &self,
        report: &Report,
        alert: Option<Alert>,
        webhooks: &[Webhook],
        original: &mut Group,
        duplicate: Option<&Group>,
    ) -> Result<Vec<(WebhookId, Subject)>> {
        let any_counts = webhooks.iter().any(|it| it.counts_on_its_own(report.project));
        let mut duplicates =
            if any_counts { self.duplicates_of(original).await? } else { Vec::new() };
        duplicates.retain(|stored| stored.id != report.group);
        duplicates.extend(duplicate.cloned());
        Ok(news_of(report, alert, original, &duplicates, webhooks))
    }
}
