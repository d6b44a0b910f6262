//! What a standing approval of a wrapped tool covers, and how the person is told which server it is.

use std::collections::HashSet;

use axum::Router;
use serde_json::json;

use super::{Gateway, askback, call};
use crate::stand_in::listen;

#[tokio::test]
async fn another_folder_or_credential_is_another_scope_and_no_credential_is_shown() {
    let (askback, _folder) = askback().await;
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let url = format!("{}/s/Zk39dLq0Xw8Tn2Vb7Hy5Rc1Mp4/mcp", listen(Router::new()).await);
    let (local, mut scopes) = (["--", "/bin/cat"], Vec::new());
    let [test, live] = ["X-Key: test", "X-Key: live"].map(|it| ["--url", &url, "--header", it]);
    let servers = [(&local[..], 0), (&local, 0), (&local, 1), (&test, 0), (&live, 0)];
    for (number, (flags, folder)) in servers.into_iter().enumerate() {
        let mut command = askback.client("wrap", flags);
        command.current_dir(&folders[folder]);
        let mut gateway = Gateway::start(command);
        if flags == local {
            gateway.exchange("tools/list", json!({"result": {"tools": []}})).await;
        }
        gateway.send(call(1, "pay", "{}")).await;
        let page = askback.page(number).await;
        assert!(!page.contains("Zk39"));
        scopes.push(
            page.split(r#"id="scope">"#).nth(1).unwrap().split('<').next().unwrap().to_owned(),
        );
    }
    assert_eq!(scopes[0], scopes[1]);
    assert_eq!(HashSet::<_>::from_iter(&scopes).len(), 4, "{scopes:?}");
}
