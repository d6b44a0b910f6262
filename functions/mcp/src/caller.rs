//! Who is calling. Every tool takes a [`Caller`], and finds questions only through it.

use std::sync::Arc;
use std::time::Duration;

use askback_core::access::{Connection, Holder, Purpose, Token};
use askback_core::asking::Question;
use askback_core::id::{GrantId, QuestionId};
use askback_core::people::Standing;
use askback_core::teams::Owner;
use askback_store::Result;
use axum::extract::FromRequestParts;
use axum::http::header::{AUTHORIZATION, WWW_AUTHENTICATE};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::Api;
use crate::batch::Batched;
use crate::error::CallError;
use crate::issuer::{Issuer, Resource};
use crate::problem::Problem;

/// What a call can do without may not delay it past the client's patience, or the function's timeout.
pub(crate) const TIDYING: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub(crate) struct Caller {
    pub(crate) api: Arc<Api>,
    pub(crate) connection: Connection,
    pub(crate) owner: Owner,
    pub(crate) standing: Standing,
    /// A wait counts from here, so that slow reads cannot push it past the client's timeout.
    pub(crate) arrived: Timestamp,
    /// Cancelled when an MCP client hangs up. Lambda never tells.
    pub(crate) hung_up: CancellationToken,
    pub(crate) may_wait: bool,
    /// The question that the call is about, if finding the caller took reading it.
    pub(crate) already_read: Option<Arc<Question>>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Denial {
    #[error("This server needs `Authorization: Bearer`. Sign in with OAuth, or use an agent key.")]
    NoCredential,
    #[error("This key or token is not known here, or has expired. Refresh it, or get a new one.")]
    Unknown,
    #[error(
        "This connection was revoked, or its account deleted. The person must connect it again."
    )]
    Revoked,
    #[error("The person behind this connection may no longer use this server. Tell its operator.")]
    NotAMember,
}

pub(crate) enum Refusal {
    Denied(Denial, Option<Resource>),
    /// The credential could not be checked.
    Fault(CallError),
}

impl Caller {
    /// `about` is the question that the request seems to name. It can only spare a read.
    pub(crate) async fn identify(
        api: &Arc<Api>,
        parts: &Parts,
        about: Option<&str>,
    ) -> Result<Self, Refusal> {
        let arrived = api.store.now();
        let resource = askback_lambda::own_origin(&parts.headers)
            .map(|origin| Issuer(origin).guarding(parts.uri.path()));
        let (already_read, asker) = own_question(api, bearer(parts), about).await.unzip();
        let check = async {
            if let Some(connection) = asker {
                return admit_connection(api, Some(connection), None).await;
            }
            match holder(api, bearer(parts), resource.as_ref()).await? {
                Ok((holder, grant)) => admit(api, holder, grant).await,
                Err(denial) => Ok(Err(denial)),
            }
        };
        let checked = check.await.map_err(|error| Refusal::Fault(error.into()))?;
        let (connection, owner, standing) =
            checked.map_err(|denial| Refusal::Denied(denial, resource))?;
        let (store, holder) = (api.store.clone(), connection.holder());
        askback_lambda::after_the_response(async move {
            _ = timeout(TIDYING, store.note_use(holder)).await;
        })
        .await;
        Ok(Self {
            api: api.clone(),
            connection,
            owner,
            standing,
            arrived,
            hung_up: CancellationToken::new(),
            may_wait: parts.extensions.get::<Batched>().is_none(),
            already_read: already_read.map(Arc::new),
        })
    }

    /// For the end of a wait. If the table cannot say, the check at its start stands.
    pub(crate) async fn was_revoked(&self) -> bool {
        matches!(
            admit(&self.api, self.connection.holder(), self.connection.grant()).await,
            Ok(Err(_))
        )
    }

    /// A team's connection outlives its maker, who may still hold it, and must learn nothing else by it.
    pub(crate) fn sees_its_account(&self) -> bool {
        self.owner.team().is_none_or(|team| team.seat(self.connection.person).is_some())
    }

    /// To another account, a question does not exist.
    pub(crate) async fn question(&self, id: QuestionId) -> Result<Question, CallError> {
        let store = &self.api.store;
        let stored = match self.already_read.as_deref().filter(|it| it.id == id) {
            Some(question) => Some(question.clone()),
            None => store.stored_question(id).await?,
        };
        let own = stored.filter(|it| {
            it.account == self.connection.account
                && (self.sees_its_account() || it.connection == self.connection.id)
        });
        Ok(store.settle(own.ok_or(CallError::UnknownQuestion)?).await?)
    }
}

impl FromRequestParts<Arc<Api>> for Caller {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, api: &Arc<Api>) -> Result<Self, Refusal> {
        Self::identify(api, parts, parts.uri.path().strip_prefix("/v1/questions/")).await
    }
}

pub(crate) fn bearer(parts: &Parts) -> Option<&str> {
    let (scheme, token) =
        parts.headers.get(AUTHORIZATION)?.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then_some(token)
}

/// Most calls are a key's looks at a question that it asked. That question names its connection,
/// which has the key's digest, so the key's own item need not be read. For any other call, and after
/// any fault, this gives `None` and the credential is looked up.
async fn own_question(
    api: &Api,
    bearer: Option<&str>,
    id: Option<&str>,
) -> Option<(Question, Connection)> {
    let key = Token::parse(Purpose::AgentKey, bearer?)?;
    let question = api.store.stored_question(id?.parse().ok()?).await.ok()??;
    let connection = api.store.connection(question.account, question.connection).await.ok()??;
    (connection.key == Some(key.digest())).then_some((question, connection))
}

/// Whom an agent key or an access token stands for.
async fn holder(
    api: &Api,
    bearer: Option<&str>,
    resource: Option<&Resource>,
) -> Result<Result<(Holder, Option<GrantId>), Denial>> {
    let Some(bearer) = bearer else { return Ok(Err(Denial::NoCredential)) };
    if let Some(key) = Token::parse(Purpose::AgentKey, bearer) {
        return Ok(api
            .store
            .key_holder(&key)
            .await?
            .map(|holder| (holder, None))
            .ok_or(Denial::Unknown));
    }
    if let Some(token) = Token::parse(Purpose::AccessToken, bearer)
        && let Some(issued) = api.store.issued(&token).await?
        && resource.is_some_and(|resource| resource.url() == issued.resource)
    {
        let grant = api.store.grant(issued.grant).await?;
        return Ok(grant
            .filter(|grant| !grant.revoked)
            .map(|grant| (issued.holder, Some(grant.id)))
            .ok_or(Denial::Revoked));
    }
    Ok(Err(Denial::Unknown))
}

/// Checked on every use of every credential, so that a revocation or a removal is immediate.
pub(crate) async fn admit(
    api: &Api,
    holder: Holder,
    grant: Option<GrantId>,
) -> Result<Result<(Connection, Owner, Standing), Denial>> {
    let connection = api.store.connection(holder.account, holder.connection).await?;
    admit_connection(api, connection, grant).await
}

async fn admit_connection(
    api: &Api,
    connection: Option<Connection>,
    grant: Option<GrantId>,
) -> Result<Result<(Connection, Owner, Standing), Denial>> {
    let Some(connection) = connection.filter(|connection| connection.grant() == grant) else {
        return Ok(Err(Denial::Revoked));
    };
    let Some(owner) = api.store.owner_behind(&connection).await? else {
        return Ok(Err(Denial::Revoked));
    };
    let standing = owner.standing(&api.members);
    Ok(standing.map(|standing| (connection, owner, standing)).ok_or(Denial::NotAMember))
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (denial, resource) = match self {
            Self::Fault(error) => return Problem::from(error).into_response(),
            // Signing in again would not help.
            Self::Denied(denial @ Denial::NotAMember, _) => {
                return Problem::new(StatusCode::FORBIDDEN, denial).into_response();
            }
            Self::Denied(denial, resource) => (denial, resource),
        };
        let (metadata, scope) =
            resource.map(|it| (it.metadata_url(), it.scope)).unwrap_or_default();
        let mut challenge = format!(r#"Bearer resource_metadata="{metadata}", scope="{scope}""#);
        if !matches!(denial, Denial::NoCredential) {
            challenge += &format!(r#", error="invalid_token", error_description="{denial}""#);
        }
        let challenge =
            HeaderValue::try_from(challenge).expect("an origin and these messages are ASCII");
        Problem::new(StatusCode::UNAUTHORIZED, denial)
            .with_header(WWW_AUTHENTICATE, challenge)
            .into_response()
    }
}
