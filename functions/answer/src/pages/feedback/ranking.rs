//! A project's groups, with the most pressing first.

use askama::Template;
use askback_core::feedback::{Group, GroupStatus, Project, Sort, WhyEmpty};
use askback_core::text::Text;
use askback_store::Paged;
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;
use serde::Deserialize;

use super::Maker;
use super::figures::{Chart, Part, Split, commonest};
use super::view::{ANY, Listed, View};
use crate::Web;
use crate::http::{Account, Fields, PageError, Problem, SignedIn, WithWeb};

const VERSIONS: usize = 3;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct NewProject {
    name: String,
    /// The project whose page the form was on.
    from: String,
}

#[derive(Template)]
#[template(path = "feedback/ranking.html")]
struct RankingPage<'a> {
    me: &'a SignedIn,
    account: &'a Account,
    project: Project,
    projects: Vec<Project>,
    view: View,
    groups: Paged<Group, String>,
    why_empty: Option<WhyEmpty>,
    new_project: NewProject,
    problem: Option<Problem>,
    now: Timestamp,
}

pub(super) async fn show_first(
    web: WithWeb,
    me: SignedIn,
    Fields(view): Fields<View>,
) -> Result<Response, PageError> {
    page(&web, &me, &me.own_account(), None, view, NewProject::default(), None).await
}

pub(super) async fn show(
    web: WithWeb,
    Maker { me, account, project }: Maker,
    Fields(view): Fields<View>,
) -> Result<Response, PageError> {
    page(&web, &me, &account, Some(project), view, NewProject::default(), None).await
}

pub(super) async fn create_project(
    web: WithWeb,
    me: SignedIn,
    Fields(form): Fields<NewProject>,
) -> Result<Response, PageError> {
    me.must_be_a_member()?;
    let (account, from) = match form.from.parse() {
        Ok(id) => me.project(&web.store, id).await.map(|(account, from)| (account, Some(from)))?,
        Err(_) => (me.own_account(), None),
    };
    account.must_manage()?;
    let has_room = web.store.projects(account.id()).await?.len() < Project::MOST;
    let problem = match Text::line(&form.name, Project::NAME_LIMIT) {
        Ok(name) if has_room => {
            let project = Project::new(account.id(), name);
            web.store.save_project(&project).await?;
            return Ok(
                Redirect::to(&format!("/feedback/projects/{}/setup", project.id)).into_response()
            );
        }
        Ok(_) => me.words().too_many_projects(Project::MOST).into(),
        Err(_) => Problem::at("name", me.words().bad_name(Project::NAME_LIMIT)),
    };
    page(&web, &me, &account, from, View::default(), form, Some(problem)).await
}

async fn page(
    web: &Web,
    me: &SignedIn,
    account: &Account,
    project: Option<Project>,
    view: View,
    new_project: NewProject,
    problem: Option<Problem>,
) -> Result<Response, PageError> {
    let id = project.as_ref().map_or(Project::first(account.id()).id, |project| project.id);
    let words = me.words();
    let (projects, Listed { groups, why_empty, problem: with_the_view }) =
        tokio::try_join!(web.store.projects(account.id()), view.list(&web.store, id, words))?;
    let none_ticked = (view.done == "none-ticked").then(|| words.tick_some_groups().into());
    let problem = problem.or(with_the_view).or(none_ticked);

    let (project, has_problem) =
        (project.unwrap_or_else(|| projects[0].clone()), problem.is_some());
    let main = RankingPage {
        me,
        account,
        project,
        projects,
        view,
        groups,
        why_empty,
        new_project,
        problem,
        now: web.store.now(),
    };
    Ok(me.page(me.words().feedback(), main).refusing(has_problem).into_response())
}

impl RankingPage<'_> {
    /// Another group of this page that may be about the same tool.
    fn lookalike(&self, group: &Group) -> Option<&Group> {
        self.groups.items.iter().find(|other| other.resembles(group))
    }

    /// A model or a harness that nearly all of its reports come from.
    fn standing_out(&self, group: &Group) -> Vec<String> {
        let (words, version) = (self.me.words(), self.me.words().version_label());
        let splits =
            Split::all(group, &words, 1).into_iter().filter(|split| split.label != version);
        splits.flat_map(|split| split.parts).filter(|it| it.stands_out).map(|it| it.name).collect()
    }

    fn versions(&self, group: &Group) -> Vec<Part> {
        commonest(&group.versions, group.total(), VERSIONS)
    }

    fn tabs(&self) -> Vec<(&'static str, String)> {
        let statuses =
            GroupStatus::NAMED.iter().map(|(name, status)| (*name, self.me.reader.status(status)));
        statuses.chain([(ANY, self.me.words().status_any())]).collect()
    }
}
