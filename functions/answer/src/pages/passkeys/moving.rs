//! A passkey cannot follow the stack to a new domain. It can confirm its person at the old address,
//! who then gets a link that lets them add one at the new.

use askback_core::origin::Origin;
use axum::response::Response;

use super::{PATH, Shown, page};
use crate::Web;
use crate::http::{PageError, RelyingParty, SignedIn, WithWeb};

pub(super) async fn new_address(
    web: &Web,
    party: &RelyingParty,
) -> Result<Option<Origin>, PageError> {
    let is_another =
        |it: &Origin| it.host_name().is_some() && it.host_name() != party.origin.host_name();
    Ok(web.store.stack().await?.map(|stack| stack.web).filter(is_another))
}

pub(super) async fn offer_a_link(
    web: WithWeb,
    me: SignedIn,
    party: RelyingParty,
) -> Result<Response, PageError> {
    me.must_be_confirmed(&web.store).await?;
    let mut shown = Shown::default();
    if let Some(origin) = new_address(&web, &party).await? {
        let token = web.store.invite(me.person()).await?;
        shown.link = Some(format!("{origin}/sign-in/link/{}?next={PATH}", token.expose()));
    }
    page(&web, &me, &party, shown).await
}
