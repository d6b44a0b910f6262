//! From a Function URL's event to a router, and back.

use axum::Router;
use axum::http::HeaderValue;
use lambda_http::aws_lambda_events::apigw::ApiGatewayV2httpRequest;
use lambda_http::request::LambdaRequest;
use lambda_http::{Adapter, LambdaEvent, service_fn};
use lambda_runtime::Runtime;
use lambda_runtime::layers::TracingLayer;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower::ServiceExt;
use tower::util::ThenLayer;

use crate::afterwards;
use crate::domain::Domain;
use crate::request::{FUNCTION_HOST, SOURCE};

const NOT_IN_A_URI: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'#').add(b'<').add(b'>').add(b'`');

pub async fn serve(router: Router) -> anyhow::Result<()> {
    let domain = Domain::from_settings()?;
    run(async |event| respond(router.clone(), domain.as_ref(), event).await).await
}

/// For a function that SNS invokes too. A caller of the URL cannot pass for SNS: whatever they send
/// stays inside their event's `body`.
pub async fn serve_with_records(
    router: Router,
    on_records: impl AsyncFn(Value) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let domain = Domain::from_settings()?;
    run(async |event: LambdaEvent<Value>| {
        let (payload, context) = event.into_parts();
        if payload.get("Records").is_some() {
            on_records(payload).await?;
            return Ok(Value::Null);
        }
        let event = LambdaEvent::new(serde_json::from_value(payload)?, context);
        respond(router.clone(), domain.as_ref(), event).await
    })
    .await
}

async fn run<Event: DeserializeOwned>(
    handler: impl AsyncFn(LambdaEvent<Event>) -> Result<Value, lambda_runtime::Error>,
) -> anyhow::Result<()> {
    // A layer of the runtime ends after the response has been sent.
    let finish = ThenLayer::new(async |result: Result<(), lambda_runtime::Error>| {
        afterwards::finish().await;
        result
    });
    let runtime =
        Runtime::new(service_fn(|event| handler(event))).layer(TracingLayer::new()).layer(finish);
    afterwards::allowed_in(runtime.run()).await.map_err(anyhow::Error::from_boxed)
}

async fn respond(
    router: Router,
    domain: Option<&Domain>,
    event: LambdaEvent<ApiGatewayV2httpRequest>,
) -> Result<Value, lambda_runtime::Error> {
    let (mut request, context) = event.into_parts();
    // lambda_http panics on a URI that it cannot parse, and builds that URI from these four.
    for part in [&mut request.raw_path, &mut request.raw_query_string].into_iter().flatten() {
        *part = utf8_percent_encode(part, NOT_IN_A_URI).to_string();
    }
    request.headers.remove("x-forwarded-proto");
    if let Some(Ok(host)) =
        request.request_context.domain_name.as_deref().map(HeaderValue::from_str)
    {
        request.headers.insert(FUNCTION_HOST, host.clone());
        request.headers.insert("host", host);
    }
    if let Some(Ok(source)) = request.request_context.http.source_ip.as_deref().map(str::parse) {
        request.headers.insert(SOURCE, source);
    }
    domain.inspect(|domain| domain.restore(&mut request.headers));

    let event = LambdaEvent::new(LambdaRequest::ApiGatewayV2(request), context);
    Ok(serde_json::to_value(Adapter::from(router).oneshot(event).await?)?)
}

#[cfg(test)]
mod tests {
    use axum::http::Uri;
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn no_address_makes_the_function_panic() {
        let router = Router::new().fallback(async |uri: Uri| uri.to_string());
        for character in ('\0'..='\u{7f}').chain(['é', '聊']) {
            let event = json!({
                "version": "2.0",
                "rawPath": format!("/a/x{character}y"),
                "rawQueryString": format!("o={character}"),
                "headers": {"host": "not a host", "x-forwarded-proto": "not a scheme"},
                "requestContext": {"domainName": "example.com", "http": {"method": "GET"}, "timeEpoch": 0},
                "isBase64Encoded": false,
            });
            let event =
                LambdaEvent::new(serde_json::from_value(event).unwrap(), Default::default());
            let response = respond(router.clone(), None, event).await.unwrap();
            assert_eq!(response["statusCode"], 200, "{character:?}");
            assert!(response["body"].as_str().unwrap().starts_with("https://example.com/a/x"));
        }
    }
}
