//! What every agent pays for on each turn.

use serde_json::json;

use crate::support::App;

/// In bytes of JSON, as the first release had them.
const WHOLE: usize = 15_853;
/// Most clients keep the output schemas from their model.
const WITHOUT_OUTPUT_SCHEMAS: usize = 7_926;

#[tokio::test]
async fn it_has_grown_by_at_most_a_fifth() {
    let app = App::start().await;
    let mut tools = app.agent.rpc("tools/list", json!({})).await.json["result"]["tools"].take();
    let whole = tools.to_string().len();
    for tool in tools.as_array_mut().unwrap() {
        tool.as_object_mut().unwrap().remove("outputSchema");
    }
    let rest = tools.to_string().len();
    assert!(whole <= WHOLE * 6 / 5 && rest <= WITHOUT_OUTPUT_SCHEMAS * 6 / 5, "{whole}, {rest}");
}
