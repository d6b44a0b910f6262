//! `--feedback`: adding `send_feedback` to a server that has no tool of that name.

use askback_core::origin::Origin;
use askback_feedback::{Destination, Receipt, Submission, tool};
use serde_json::{Map, Value, json};

use crate::catalogue::Identity;
use crate::json::{Object, items};
use crate::reply::Request;

const CLIENT_INFO: &str = "io.modelcontextprotocol/clientInfo";

/// A response to `initialize` or `server/discover`, if it must be changed to say that there are tools.
pub(crate) fn with_the_capability(response: &Object<'_>) -> Option<String> {
    let result = Object::parse(response.get("result")?).ok()?;
    let capabilities = result.object("capabilities");
    let capabilities =
        capabilities.get("tools").is_none().then(|| capabilities.with("tools", "{}"))?;
    Some(response.with("result", &result.with("capabilities", &capabilities)))
}

/// The last page of `tools/list`. A server with no tools may have refused to give one.
pub(crate) fn with_the_tool(
    response: &Object<'_>,
    request: &Request,
    product: &str,
) -> Option<String> {
    let ours = json!(tool::definition(product));
    if lacks_the_method(response) {
        return Some(request.result(json!({"tools": [ours], "ttlMs": 0, "cacheScope": "private"})));
    }
    let (result, ours) = (response.object("result"), ours.to_string());
    let tools = [items(result.get("tools")?)?, vec![&ours]].concat();
    Some(response.with("result", &result.with("tools", &format!("[{}]", tools.join(",")))))
}

pub(crate) fn lacks_the_method(response: &Object<'_>) -> bool {
    response.object("error").read("code") == Some(-32601)
}

/// Gives the tool's result, which is never an error.
pub(crate) async fn report(
    askback: &Result<(Origin, String), String>,
    params: &Object<'_>,
    server: Identity,
    client: Identity,
) -> Value {
    let send = async {
        let arguments: Map<_, _> = params.read("arguments").unwrap_or_default();
        let submission = Submission::read(&arguments).map_err(Receipt::not_recorded)?;
        let (api, key) = askback.as_ref().map_err(Receipt::not_recorded)?;
        let destination =
            Destination::askback(&api.to_string(), key).map_err(Receipt::not_recorded)?;
        let client = params.object("_meta").read(CLIENT_INFO).unwrap_or(client);
        let details = [
            ("surface", Some("mcp")),
            ("client", client.name.as_deref()),
            ("workspace", server.name.as_deref()),
            ("server_version", server.version.as_deref()),
        ];
        Ok(destination.send("", &submission, &details).await)
    };
    let receipt = json!(send.await.unwrap_or_else(|failure: Receipt| failure));
    json!({"content": [{"type": "text", "text": receipt.to_string()}], "structuredContent": receipt})
}
