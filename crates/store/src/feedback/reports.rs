//! Accepting reports, and reading them.

use askback_core::cursor::Cursor;
use askback_core::feedback::Report;
use askback_core::id::{GroupId, ProjectId, ReportId};
use jiff::{SignedDuration, Timestamp};

use crate::table::{Attributes, Item, Key, Lane, Paged, Record, Shelf, Write, string, top};
use crate::{Result, Store};

/// How long the stream has to carry a report before the sweeper offers it again.
const STREAM_GRACE: SignedDuration = SignedDuration::from_mins(1);
const MOST_PAGES: usize = 15;

/// A report that its group had not counted when it was read.
#[derive(Debug)]
pub struct Unfiled(pub Report);

impl Unfiled {
    pub(crate) fn read(item: Attributes) -> Result<Option<Self>> {
        (string(&item, "state") == Some("ready"))
            .then(|| Report::from_item(item).map(Self))
            .transpose()
    }
}

impl Store {
    /// One write, which a retry cannot make twice. The announcer does the rest.
    pub async fn add_report(&self, report: &Report, retention: SignedDuration) -> Result<()> {
        let item = (report.to_item().with("state", "ready"))
            .kept_until(Report::kept_until(report.created_at, retention))
            .due(Lane::Background, report.id.as_bytes(), report.created_at + STREAM_GRACE);
        self.write(Write::put(item).only_if("attribute_not_exists(pk)")).await.map(drop)
    }

    pub async fn report(&self, group: GroupId, place: Cursor<ReportId>) -> Result<Option<Report>> {
        self.get(Key::report(group, place)).await
    }

    /// The same, also if a split has since moved it out of that group.
    pub async fn report_wherever(
        &self,
        group: GroupId,
        place: Cursor<ReportId>,
    ) -> Result<Option<Report>> {
        if let Some(report) = self.report(group, place).await? {
            return Ok(Some(report));
        }
        let Some(group) = self.group(group).await? else { return Ok(None) };
        let just_before = u128::from_be_bytes(*place.id.as_bytes()).saturating_sub(1);
        let after = Cursor { id: ReportId::from_bytes(just_before.to_be_bytes()), ..place };
        Ok(self
            .reports_after(group.project, 1, after)
            .await?
            .items
            .pop()
            .filter(|it| it.id == place.id))
    }

    /// Newest first.
    pub async fn reports(
        &self,
        group: GroupId,
        limit: usize,
        after: Option<Cursor<ReportId>>,
    ) -> Result<Paged<Report, Cursor<ReportId>>> {
        self.page(Shelf::in_table(Key::reports(group)), limit, after).await
    }

    /// The latest that its counts include, the newest first.
    pub(super) async fn filed_reports(&self, group: GroupId, most: usize) -> Result<Vec<Report>> {
        let (mut filed, mut rest) = (Vec::new(), Some(None::<Cursor<ReportId>>));
        // A burst can put any number of unfiled ones first.
        for _ in 0..MOST_PAGES {
            let Some(after) = rest.filter(|_| filed.len() < most) else { break };
            let shelf = Shelf::in_table(Key::reports(group));
            let Paged { mut items, next } =
                self.page_of_items(shelf, most.max(200), false, top(after)).await?;
            items.retain(|item| string(item, "state") == Some("filed"));
            filed.extend(self.read_list(items)?);
            rest = next.map(Some);
        }
        filed.truncate(most);
        Ok(filed)
    }

    /// Those of a whole project, oldest first.
    pub async fn reports_after(
        &self,
        project: ProjectId,
        limit: usize,
        after: Cursor<ReportId>,
    ) -> Result<Paged<Report, Cursor<ReportId>>> {
        self.read_page(Shelf::by_owner(project_partition(project)), limit, true, after.to_string())
            .await
    }

    /// Any write makes a stream record.
    pub(crate) async fn offer_report_again(&self, key: Key, now: Timestamp) -> Result<()> {
        let write =
            Write::update(key, "SET due_at = :later").only_if("#state = :ready AND due_at <= :now");
        let write = write
            .bind(":later", (now + STREAM_GRACE).as_millisecond())
            .bind(":now", now.as_millisecond());
        self.write(write.bind(":ready", "ready")).await.map(drop)
    }
}

/// A report in the group that counts it, with no lifetime of its own.
pub(super) fn filed_item(report: &Report) -> Item {
    (report.to_item().with("state", "filed"))
        .with("owner_pk", project_partition(report.project))
        .with("list_sk", report.place().to_string())
}

pub(super) fn project_partition(project: ProjectId) -> String {
    format!("REPORTS#{project}")
}
