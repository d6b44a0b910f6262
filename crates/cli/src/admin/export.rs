//! `askback admin export`. It holds one page of each source at a time.

use askback_core::text::Text;
use std::collections::HashSet;
use std::io::{BufWriter, ErrorKind, Write};
use std::pin::Pin;

use anyhow::{Context, Result, ensure};
use askback_core::asking::Audience;
use askback_core::asking::{Question, without_nulls};
use askback_core::clock::DAY;
use askback_core::cursor::Cursor;
use askback_core::feedback::Project;
use askback_core::id::{AccountId, QuestionId, ReportId};
use askback_core::people::EmailAddress;
use askback_gate::BadUsage;
use askback_store::{Paged, Store};
use futures_util::future::try_join_all;
use futures_util::{Stream, TryStreamExt, stream};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::TOO_NEW;

const PAGE_SIZE: usize = 50;

#[derive(clap::Args)]
pub(crate) struct Export {
    #[command(flatten)]
    pub(super) target: super::Target,
    /// Whose account; may be repeated [default: the owner]
    #[arg(long = "email", value_name = "ADDRESS")]
    emails: Vec<EmailAddress>,
    /// A team's questions, notices, reports and changes; may be repeated
    #[arg(long = "team", value_name = "NAME", value_parser = super::team::name)]
    teams: Vec<Text>,
    /// From the start of this UTC day, such as 2030-03-01, or from an RFC 3339 time
    #[arg(long, value_name = "DATE", value_parser = |text: &str| moment(text, false))]
    since: Option<Timestamp>,
    /// To the end of this UTC day, or up to an RFC 3339 time
    #[arg(long, value_name = "DATE", value_parser = |text: &str| moment(text, true))]
    until: Option<Timestamp>,
}

/// Lines and their times, oldest first.
type Source<'a> = Pin<Box<dyn Stream<Item = askback_store::Result<(Timestamp, Value)>> + 'a>>;

impl Export {
    pub(super) async fn write(&self, store: &Store) -> Result<()> {
        let store = &store.leaving_nothing_out();
        let (since, until) =
            (self.since.unwrap_or(Timestamp::UNIX_EPOCH), self.until.unwrap_or(Timestamp::MAX));
        ensure!(since < until, BadUsage("--since is not before --until".into()));

        let mut heads = Vec::new();
        for (name, account) in self.accounts(store).await? {
            let reports = store
                .projects(account)
                .await?
                .into_iter()
                .map(|project| reports(store, project, since));
            let others = [changes, questions, notices].map(|source| source(store, account, since));
            for mut source in reports.chain(others) {
                heads.extend(
                    source.try_next().await?.map(|(at, line)| (at, line, name.clone(), source)),
                );
            }
        }

        let mut out = BufWriter::new(std::io::stdout().lock());
        while let Some(oldest) =
            (0..heads.len()).min_by_key(|&at| heads[at].0).filter(|&at| heads[at].0 < until)
        {
            let (_, mut line, name, mut source) = heads.swap_remove(oldest);
            line["account"] = json!(name);
            match writeln!(out, "{}", without_nulls(line)) {
                // As after `| head`.
                Err(error) if error.kind() == ErrorKind::BrokenPipe => return Ok(()),
                written => written?,
            }
            heads.extend(source.try_next().await?.map(|(at, line)| (at, line, name, source)));
        }
        Ok(out.flush()?)
    }

    /// Each with its address, or its team's name.
    async fn accounts(&self, store: &Store) -> Result<Vec<(String, AccountId)>> {
        let mut emails = self.emails.clone();
        if emails.is_empty() && self.teams.is_empty() {
            emails.push(store.stack().await?.context(TOO_NEW)?.owner);
        }
        let mut accounts = Vec::new();
        for email in emails {
            let person = store
                .person_by_email(&email)
                .await?
                .ok_or_else(|| BadUsage(format!("{email} has no account here")))?;
            accounts.push((email.to_string(), person.account));
        }
        for name in &self.teams {
            let team = super::team::named(store, name).await?;
            accounts.push((team.name.as_written().into(), team.id));
        }
        let mut seen = HashSet::new();
        accounts.retain(|&(_, account)| seen.insert(account));
        Ok(accounts)
    }
}

fn questions(store: &Store, account: AccountId, since: Timestamp) -> Source<'_> {
    let line = async |question: Question| {
        let question = store.settle(question).await?;
        let context = store.context(&question).await?;
        let record = question.to_json(Audience::Record { context: context.as_ref() });
        let mut line = typed("question", record);
        line["connection_id"] = json!(question.connection);
        line["deliveries"] =
            Value::from_iter(question.deliveries.iter().map(|it| it.to_json(&question)));
        question.add_audit_to(&mut line, store.now());
        Ok((question.created_at, line))
    };
    paged(Cursor::at(since, QuestionId::from_bytes([0; 16])), move |after| async move {
        let Paged { items, next } = store.questions_after(account, PAGE_SIZE, after).await?;
        Ok(Paged { items: try_join_all(items.into_iter().map(line)).await?, next })
    })
}

fn notices(store: &Store, account: AccountId, since: Timestamp) -> Source<'_> {
    let line = async |notice: Question| {
        let mut line = typed("notice", notice.notice_json(store.context(&notice).await?.as_ref()));
        line["connection_id"] = json!(notice.connection);
        Ok((notice.created_at, line))
    };
    paged(Cursor::at(since, QuestionId::from_bytes([0; 16])), move |after| async move {
        let Paged { items, next } = store.notices_after(account, PAGE_SIZE, after).await?;
        Ok(Paged { items: try_join_all(items.into_iter().map(line)).await?, next })
    })
}

/// A person's account has none.
fn changes(store: &Store, team: AccountId, since: Timestamp) -> Source<'_> {
    paged(0, move |after| async move {
        let Paged { items, next } = store.team_changes(team, PAGE_SIZE, after).await?;
        let lines = items
            .iter()
            .filter(|it| it.at >= since)
            .map(|it| (it.at, typed("team_change", it.to_json())));
        Ok(Paged { items: lines.collect(), next })
    })
}

fn reports(store: &Store, project: Project, since: Timestamp) -> Source<'_> {
    paged(Cursor::at(since, ReportId::from_bytes([0; 16])), move |after| {
        let product = json!(project.name);
        async move {
            let Paged { items, next } = store.reports_after(project.id, PAGE_SIZE, after).await?;
            let lines = items.iter().map(|report| {
                let mut line = typed("report", report.to_json());
                line["product"] = product.clone();
                (report.created_at, line)
            });
            Ok(Paged { items: lines.collect(), next })
        }
    })
}

fn paged<'a, C: 'a, F>(start: C, page: impl Fn(C) -> F + 'a) -> Source<'a>
where
    F: Future<Output = askback_store::Result<Paged<(Timestamp, Value), C>>> + 'a,
{
    let pages = stream::try_unfold(Some(start), move |after| {
        let page = after.map(&page);
        async move {
            let Some(page) = page else { return askback_store::Result::Ok(None) };
            let Paged { items, next } = page.await?;
            Ok(Some((stream::iter(items.into_iter().map(Ok)), next)))
        }
    });
    Box::pin(pages.try_flatten())
}

fn typed(kind: &str, mut fields: Value) -> Value {
    if let Value::Object(fields) = &mut fields {
        fields.shift_insert(0, "type".into(), kind.into());
    }
    fields
}

fn moment(text: &str, is_an_end: bool) -> Result<Timestamp, &'static str> {
    let text = text.trim();
    let of_a_day = format!("{text}T00:00:00Z")
        .parse()
        .and_then(|start: Timestamp| start.checked_add(DAY * i32::from(is_an_end)));
    of_a_day
        .or_else(|_| text.parse())
        .map_err(|_| "expected a day such as 2030-03-01, or a time such as 2030-03-01T09:00:00Z")
}
