//! Storing a question or a notice, for whoever owns the connection.

use askback_core::asking::{Asker, Draft, Question, TeamAsker};
use askback_core::teams::Owner;
use askback_store::{Allowance, Asked};

use crate::caller::Caller;
use crate::error::CallError;

pub(super) enum Accepted {
    New(Question),
    /// A repeat, which notifies nobody.
    Before(Question),
}

pub(super) async fn accept(caller: &Caller, draft: &Draft) -> Result<Accepted, CallError> {
    let Caller { api, connection, owner, standing, .. } = caller;
    let (store, limits) = (&api.store, api.limits);
    let asked = match owner {
        Owner::Person(person) => {
            store.ask(&Asker { connection, person, standing: *standing, limits }, draft).await?
        }
        Owner::Team(team) => {
            store
                .ask_team(&TeamAsker { connection, team, stack: &api.members, limits }, draft)
                .await?
        }
    };
    match asked {
        Asked::New(question) => Ok(Accepted::New(question)),
        Asked::Before(question) => Ok(Accepted::Before(question)),
        Asked::PolicyOutOfReach => Err(CallError::PolicyOutOfReach),
        Asked::KeyReused => Err(CallError::KeyReused),
        Asked::OverGuestLimit(limit) => Err(CallError::GuestLimit(limit)),
        Asked::OverDailyLimit => {
            let daily = Allowance::daily_questions_of(connection.account, limits, store.now());
            let retry_after_seconds = daily.seconds_to_renewal(store.now());
            Err(CallError::DailyLimit { limit: daily.limit(), retry_after_seconds })
        }
    }
}
