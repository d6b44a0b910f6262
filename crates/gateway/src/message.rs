//! What the client sends. The server will parse the same bytes in its own way, so whatever two
//! parsers could read differently is refused.

use serde_json::Value;

use crate::json::Object;

/// In each request's `_meta`, from revision 2026-07-28 on.
pub(crate) const REVISION: &str = "io.modelcontextprotocol/protocolVersion";

/// As it was written, so that a reply can give it back unchanged.
#[derive(Clone, Debug)]
pub(crate) struct Id(pub(crate) String);

pub(crate) struct Message<'a> {
    pub(crate) id: Option<Id>,
    /// Absent in a response.
    pub(crate) method: Option<String>,
    pub(crate) params: Object<'a>,
    /// Present in a `tools/call`.
    pub(crate) tool: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Unreadable {
    pub(crate) id: Option<Id>,
    pub(crate) why: String,
}

impl Id {
    pub(crate) fn of(object: &Object<'_>, name: &str) -> Option<Self> {
        object.get(name).filter(|id| *id != "null").map(|id| Self(id.into()))
    }

    /// The same for a string however it is escaped.
    pub(crate) fn key(&self) -> String {
        serde_json::from_str::<String>(&self.0).map_or(self.0.clone(), |text| format!("\"{text}"))
    }
}

impl<'a> Message<'a> {
    pub(crate) fn read(json: &'a str) -> Result<Self, Unreadable> {
        let envelope = Object::parse(json).map_err(|error| Unreadable {
            id: None,
            why: format!("it is not JSON-RPC: {error}"),
        })?;
        let id = Id::of(&envelope, "id");
        Self::check(json, &envelope).map_err(|why| Unreadable { id, why })
    }

    fn check(json: &str, envelope: &Object<'a>) -> Result<Self, String> {
        // Python ends a line there, so a whole call could hide between two.
        if json.trim_end().contains('\r') {
            return Err("it has a carriage return between its values".into());
        }
        names_each_once(envelope, &["id", "method", "params"])?;
        let method = envelope.get("method").map(serde_json::from_str::<String>).transpose();
        let method = method.map_err(|_| "its `method` is not a string")?;
        let params = envelope.object("params");
        let mut tool = None;
        if method.as_deref().is_some_and(|method| loosely(method) == "tools/call") {
            names_each_once(&params, &["name", "arguments"])?;
            let is_plain = |name: &String| name.trim() == name && !name.contains(char::is_control);
            tool = Some(params.read("name").filter(is_plain).ok_or("it has no plain `name`")?);
        }
        Ok(Self { id: Id::of(envelope, "id"), method, params, tool })
    }

    /// The id of a message that expects a response.
    pub(crate) fn request_id(&self) -> Option<&Id> {
        self.id.as_ref().filter(|_| self.method.is_some())
    }

    /// Its `_meta`, if that names its revision. The results for such a request name their type.
    pub(crate) fn stateless_meta(&self) -> Option<Value> {
        self.params.read::<Value>("_meta").filter(|meta| meta[REVISION].is_string())
    }
}

fn names_each_once(object: &Object<'_>, names: &[&str]) -> Result<(), String> {
    for name in names {
        match Vec::from_iter(object.0.iter().filter(|(own, _)| loosely(own) == *name))[..] {
            [] => {}
            [(own, _)] if own == name => {}
            [_] => return Err(format!("it spells the key `{name}` in another way")),
            _ => return Err(format!("it has the duplicate key `{name}`")),
        }
    }
    Ok(())
}

/// As the most lenient server would take it: Go ignores case, and C stops at a NUL.
fn loosely(name: &str) -> String {
    name.split('\0').next().unwrap_or_default().trim().to_uppercase().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_is_known_however_its_method_is_written() {
        for method in
            [r"tools/call", r"tools\/call", r"\u0074ools/call", "Tools/Call ", r"tools/call\u0000"]
        {
            let json = format!(r#"{{"id": 1, "method": "{method}", "params": {{"name": "pay"}}}}"#);
            assert_eq!(Message::read(&json).unwrap().tool.as_deref(), Some("pay"), "{method}");
        }
    }

    #[test]
    fn what_a_server_could_read_otherwise_is_refused() {
        for (json, why) in [
            (r#"{"method": "ping", "method": "tools/call"}"#, "duplicate key `method`"),
            (r#"{"method": "ping", "Method": "tools/call"}"#, "duplicate key `method`"),
            (r#"{"METHOD": "tools/call"}"#, "spells the key `method`"),
            (r#"{"method": "tools/call", "param\u017f": {}}"#, "spells the key `params`"),
            (r#"{"method": ["tools/call"]}"#, "not a string"),
            (
                r#"{"method": "tools/call", "params": {"name": "read", "n\u0061me": "pay"}}"#,
                "duplicate key `name`",
            ),
            (r#"{"method": "tools/call", "params": {"name": ["pay"]}}"#, "no plain `name`"),
            (r#"{"method": "tools/call", "params": {"name": "pay\u0000"}}"#, "no plain `name`"),
            (r#"{"method": "tools/call", "params": ["pay"]}"#, "no plain `name`"),
            ("{\"method\": \"ping\", \"a\":\r{\"method\": \"tools/call\"}\r}", "carriage return"),
            (r#"{"method": "ping"} {"method": "tools/call"}"#, "not JSON-RPC"),
            ("{method: 'tools/call'}", "not JSON-RPC"),
        ] {
            let refusal = Message::read(json).err().unwrap_or_else(|| panic!("{json}"));
            assert!(refusal.why.contains(why), "{json}: {refusal:?}");
        }
    }
}
