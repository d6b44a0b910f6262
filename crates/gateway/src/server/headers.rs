//! The headers that MCP's HTTP transport adds to a message.

use std::collections::HashMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use reqwest::RequestBuilder;
use reqwest::header::{HeaderName, HeaderValue};
use serde_json::Value;

use crate::json::{Object, items};
use crate::message::{Message, REVISION};

pub(super) const SESSION: &str = "mcp-session-id";
const VERSION: &str = "mcp-protocol-version";

/// What they depend on, from the server's earlier responses.
#[derive(Default)]
pub(super) struct Headers {
    pub(super) session: Option<HeaderValue>,
    revision: Option<String>,
    /// For each tool, the arguments that it wants in a header too: a path, and the header's name.
    mirrored: HashMap<String, Vec<(Vec<String>, String)>>,
}

impl Headers {
    pub(super) fn note(&mut self, method: &str, response: &Object<'_>) {
        match method {
            "initialize" => self.revision = response.object("result").read("protocolVersion"),
            "tools/list" => {
                let tools =
                    response.object("result").get("tools").and_then(items).unwrap_or_default();
                for tool in tools.into_iter().flat_map(serde_json::from_str::<Value>) {
                    let name = tool["name"].as_str().unwrap_or_default().into();
                    self.mirrored.insert(name, mirrored(&tool["inputSchema"], &[]));
                }
            }
            _ => {}
        }
    }

    pub(super) fn add_to(
        &self,
        request: RequestBuilder,
        message: Option<&Message<'_>>,
    ) -> RequestBuilder {
        let headers = match message.and_then(|it| Some((it, it.stateless_meta()?))) {
            Some((message, meta)) => self.of_a_stateless(message, &meta),
            None => Vec::from_iter(self.revision.clone().map(|it| (VERSION.into(), it))),
        };
        let headers = headers.into_iter().filter_map(|(name, value)| {
            HeaderName::try_from(name).ok().zip(HeaderValue::try_from(encoded(value)).ok())
        });
        let session = self.session.clone().map(|id| (HeaderName::from_static(SESSION), id));
        request.headers(headers.chain(session).collect())
    }

    /// From revision 2026-07-28 on, a proxy can route a request without reading its body.
    fn of_a_stateless(&self, message: &Message<'_>, meta: &Value) -> Vec<(String, String)> {
        let (method, params) = (message.method.clone().unwrap_or_default(), &message.params);
        let name = match method.split('/').next() {
            Some("resources") => params.read("uri"),
            Some("tasks") => params.read("taskId"),
            _ => params.read("name"),
        };
        let revision = meta[REVISION].as_str().map(String::from);
        let own = [(VERSION, revision), ("mcp-method", Some(method)), ("mcp-name", name)];
        let own = own.into_iter().filter_map(|(header, value)| Some((header.into(), value?)));

        let mirrored = message.tool.as_ref().and_then(|tool| self.mirrored.get(tool));
        let mirrored = mirrored.into_iter().flatten().filter_map(|(path, header)| {
            let step = |json, name: &String| Object::parse(json).ok()?.get(name);
            let json =
                path.iter().try_fold(params.get("arguments")?, step).filter(|it| *it != "null")?;
            Some((
                format!("mcp-param-{header}"),
                serde_json::from_str(json).unwrap_or_else(|_| json.into()),
            ))
        });
        own.chain(mirrored).collect()
    }
}

fn mirrored(schema: &Value, path: &[String]) -> Vec<(Vec<String>, String)> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let within =
        properties.flat_map(|(name, it)| mirrored(it, &[path, &[name.to_owned()]].concat()));
    let own = schema["x-mcp-header"].as_str().map(|header| (path.to_vec(), header.to_owned()));
    own.into_iter().chain(within).collect()
}

fn encoded(value: String) -> String {
    let is_plain = value.trim() == value
        && value.bytes().all(|byte| (b' '..=b'~').contains(&byte))
        && !value.starts_with("=?base64?");
    if is_plain { value } else { format!("=?base64?{}?=", BASE64_STANDARD.encode(value)) }
}
