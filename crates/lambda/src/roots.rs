//! The root certificates by which the table is known.
//!
//! Reading the system's 150 or so takes a seventh of a cold start, and AWS's own endpoints lead to
//! one of five. So those are tried first, and the system's are read only if a connection fails.

use std::sync::{Arc, OnceLock};

use aws_config::SdkConfig;
use aws_smithy_http_client::Connector;
use aws_smithy_http_client::proxy::ProxyConfig;
use aws_smithy_http_client::tls::rustls_provider::CryptoMode;
use aws_smithy_http_client::tls::{Provider, TlsContext, TrustStore};
use aws_smithy_runtime_api::client::http::{
    HttpConnector, HttpConnectorFuture, HttpConnectorSettings, SharedHttpClient,
    SharedHttpConnector, http_client_fn,
};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;

/// The roots of Amazon Trust Services, as Mozilla's list has them.
const AMAZONS: &str = include_str!("amazon_roots.pem");

/// It may send a request twice, as the SDK does with the table's. So it is not for mail.
pub(crate) fn client(aws: &SdkConfig, extra_root: Option<String>) -> SharedHttpClient {
    let roots = [AMAZONS.into()].into_iter().chain(extra_root);
    let first = connector(aws, roots.fold(TrustStore::empty(), TrustStore::with_pem_certificate));
    let aws = aws.clone();
    let with_the_systems = move || connector(&aws, TrustStore::empty().with_native_roots(true));
    let both = SharedHttpConnector::new(Fallback::new(first, with_the_systems));
    http_client_fn(move |_, _| both.clone())
}

/// The SDK's usual connector, but for its roots.
fn connector(aws: &SdkConfig, roots: TrustStore) -> SharedHttpConnector {
    let mut settings = HttpConnectorSettings::builder();
    settings.set_connect_timeout(aws.timeout_config().and_then(|it| it.connect_timeout()));
    let tls = TlsContext::builder().with_trust_store(roots).build().expect("it sets only roots");
    let mut builder = Connector::builder()
        .tls_provider(Provider::Rustls(CryptoMode::AwsLc))
        .tls_context(tls)
        .connector_settings(settings.build())
        .proxy_config(ProxyConfig::from_env());
    builder.set_sleep_impl(aws.sleep_impl());
    SharedHttpConnector::new(builder.build())
}

/// Once the first connector has failed, that request and every later one go to the second.
#[derive(Clone)]
struct Fallback {
    first: SharedHttpConnector,
    second: Arc<OnceLock<SharedHttpConnector>>,
    make_second: Arc<dyn Fn() -> SharedHttpConnector + Send + Sync>,
}

impl Fallback {
    fn new(
        first: SharedHttpConnector,
        make_second: impl Fn() -> SharedHttpConnector + Send + Sync + 'static,
    ) -> Self {
        Self { first, second: Arc::default(), make_second: Arc::new(make_second) }
    }
}

impl HttpConnector for Fallback {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        if let Some(second) = self.second.get() {
            return second.call(request);
        }
        let (this, copy) = (self.clone(), request.try_clone());
        HttpConnectorFuture::new(async move {
            match (this.first.call(request).await, copy) {
                // The SDK reports a refused certificate as it does any broken connection.
                (Err(error), Some(copy)) if !error.is_timeout() => {
                    this.second.get_or_init(&*this.make_second).call(copy).await
                }
                (result, _) => result,
            }
        })
    }
}

impl std::fmt::Debug for Fallback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Fallback")
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
    use aws_smithy_runtime_api::client::result::ConnectorError;

    use super::*;

    #[derive(Clone, Debug, Default)]
    struct Endpoint {
        fault: Option<fn() -> ConnectorError>,
        calls: Arc<AtomicUsize>,
    }

    impl HttpConnector for Endpoint {
        fn call(&self, _: HttpRequest) -> HttpConnectorFuture {
            self.calls.fetch_add(1, Ordering::Relaxed);
            let response = HttpResponse::new(200.try_into().unwrap(), "".into());
            HttpConnectorFuture::ready(self.fault.map_or(Ok(response), |fault| Err(fault())))
        }
    }

    /// Of three requests: how many were answered, and how many each connector got.
    async fn three_requests(fault: Option<fn() -> ConnectorError>) -> (usize, [usize; 2]) {
        let (first, second) = (Endpoint { fault, ..Endpoint::default() }, Endpoint::default());
        let calls = [first.calls.clone(), second.calls.clone()];
        let make_second = move || SharedHttpConnector::new(second.clone());
        let both = Fallback::new(SharedHttpConnector::new(first), make_second);
        let mut answered = 0;
        for _ in 0..3 {
            answered += usize::from(both.call(HttpRequest::new("{}".into())).await.is_ok());
        }
        (answered, calls.map(|calls| calls.load(Ordering::Relaxed)))
    }

    #[tokio::test]
    async fn the_systems_roots_take_over_after_a_refusal_and_only_then() {
        let refused = || ConnectorError::io("unknown issuer".into());
        let slow = || ConnectorError::timeout("no reply".into());
        assert_eq!(three_requests(None).await, (3, [3, 0]));
        assert_eq!(three_requests(Some(refused)).await, (3, [1, 3]));
        assert_eq!(three_requests(Some(slow)).await, (0, [3, 0]));
    }

    #[test]
    fn amazons_five_roots_can_be_read() {
        assert_eq!(AMAZONS.matches("BEGIN CERTIFICATE").count(), 5);
        // It panics on a certificate that it cannot parse.
        client(&SdkConfig::builder().build(), None);
    }
}
