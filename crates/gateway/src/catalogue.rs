//! What the server has said of itself and of its tools, noted as it passes.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;

use crate::json::{Object, items};

const SERVER_INFO: &str = "io.modelcontextprotocol/serverInfo";

#[derive(Default)]
pub(crate) struct Catalogue {
    pub(crate) server: Identity,
    pub(crate) client: Identity,
    /// Each with its description.
    tools: HashMap<String, Option<String>>,
    /// Whether the list's last page has been seen since it changed.
    pub(crate) is_whole: bool,
}

#[derive(Clone, Default, Deserialize)]
pub(crate) struct Identity {
    pub(crate) name: Option<String>,
    pub(crate) version: Option<String>,
}

impl Catalogue {
    /// From the result of `initialize` or `server/discover`, or of any stateless request.
    pub(crate) fn note_server(&mut self, result: &Object<'_>) {
        if let Some(server) = result.read("serverInfo").or(result.object("_meta").read(SERVER_INFO))
        {
            self.server = server;
        }
    }

    /// From a page of `tools/list`. Gives the next one's cursor.
    pub(crate) fn note_tools(&mut self, result: &Object<'_>) -> Option<Value> {
        self.note_server(result);
        let tools = result.get("tools").and_then(items).unwrap_or_default();
        let tools = tools.into_iter().filter_map(|tool| Object::parse(tool).ok());
        self.tools.extend(tools.filter_map(|it| Some((it.read("name")?, it.read("description")))));
        let next = result.read::<Value>("nextCursor").filter(|it| !it.is_null() && it != "");
        self.is_whole |= next.is_none();
        next
    }

    pub(crate) fn forget_tools(&mut self) {
        (self.tools, self.is_whole) = (HashMap::new(), false);
    }

    pub(crate) fn has(&self, tool: &str) -> bool {
        self.tools.contains_key(tool)
    }

    /// `None` while that is not known.
    pub(crate) fn description(&self, tool: &str) -> Option<Option<String>> {
        self.tools.get(tool).cloned().or(self.is_whole.then_some(None))
    }
}
