//! DynamoDB on SQLite, called in process. Its own HTTP server has no authentication, so no port
//! is opened for it.

use std::path::Path;
use std::sync::Arc;

use dynoxide::Database;
use dynoxide::errors::DynoxideError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{Mutex, watch};

use crate::{Error, Result};

#[derive(Clone)]
pub(crate) struct Engine {
    database: Database,
    /// A second connection to the file. It sees every commit, and never waits for one to reach the disk.
    reader: Database,
    /// Calls queue here, not on blocked threads.
    turn: Arc<Mutex<()>>,
    written: watch::Sender<()>,
}

impl Engine {
    pub(crate) fn open(file: &Path) -> Result<Self> {
        let connect = || {
            Database::new(&file.to_string_lossy())
                .map_err(|cause| Error::engine(format_args!("{}: {cause}", file.display())))
        };
        Ok(Self {
            database: connect()?,
            reader: connect()?,
            turn: Arc::default(),
            written: watch::Sender::new(()),
        })
    }

    /// Does nothing to a table that exists.
    pub(crate) fn create_table(&self, name: &str, definition: &str) -> Result<()> {
        let mut request: Value = serde_json::from_str(definition).map_err(Error::engine)?;
        request["TableName"] = name.into();
        match run(&request.to_string(), |request| self.database.create_table(request)) {
            Ok(_) | Err(DynoxideError::ResourceInUseException(_)) => Ok(()),
            Err(cause) => Err(Error::engine(cause)),
        }
    }

    /// Answers one request of DynamoDB's JSON protocol with a status and a body.
    pub(crate) async fn respond(&self, operation: String, body: String) -> (u16, String) {
        let result = match operation.as_str() {
            // Every waiting call makes five a second, and each takes less than a change of thread.
            "GetItem" => run(&body, |request| self.reader.get_item(request)),
            _ => self.on_its_own_thread(operation, body).await,
        };
        match result {
            Ok(body) => (200, body),
            Err(error) => (error.status_code(), error.to_json()),
        }
    }

    async fn on_its_own_thread(&self, operation: String, body: String) -> dynoxide::Result<String> {
        let written = self.written.clone();
        let result = self.with(move |database| {
            let result = match operation.as_str() {
                "Query" => return run(&body, |request| database.query(request)),
                "PutItem" => run(&body, |request| database.put_item(request)),
                "UpdateItem" => run(&body, |request| database.update_item(request)),
                "DeleteItem" => run(&body, |request| database.delete_item(request)),
                "TransactWriteItems" => {
                    run(&body, |request| database.transact_write_items(request))
                }
                _ => Err(DynoxideError::ValidationException(format!(
                    "local mode has no {operation}"
                ))),
            };
            // Here, because a write commits even if its caller has gone.
            written.send_replace(());
            result
        });
        result.await
    }

    /// Changes with every write.
    pub(crate) fn writes(&self) -> watch::Receiver<()> {
        self.written.subscribe()
    }

    pub(crate) async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Database) -> T + Send + 'static,
    ) -> T {
        let (turn, database) = (self.turn.clone().lock_owned().await, self.database.clone());
        let task = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            work(&database)
        });
        match task.await {
            Ok(done) => done,
            Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
            // The runtime is shutting down, and will drop this call too.
            Err(_) => std::future::pending().await,
        }
    }
}

fn run<Request: DeserializeOwned, Response: Serialize>(
    body: &str,
    operation: impl FnOnce(Request) -> dynoxide::Result<Response>,
) -> dynoxide::Result<String> {
    let unreadable =
        |error: serde_json::Error| DynoxideError::ValidationException(error.to_string());
    let response = operation(serde_json::from_str(body).map_err(unreadable)?)?;
    serde_json::to_string(&response).map_err(unreadable)
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn a_read_sees_the_last_write_and_does_not_wait_for_the_next() {
        let folder = tempfile::tempdir().unwrap();
        let engine = Engine::open(&folder.path().join("table.sqlite")).unwrap();
        engine.create_table("trial", askback_store::TABLE_DEFINITION).unwrap();
        let key = json!({"pk": {"S": "a"}, "sk": {"S": "b"}});
        for version in ["first", "second"] {
            let mut item = key.clone();
            item["version"] = json!({"S": version});
            let put = json!({"TableName": "trial", "Item": item});
            assert_eq!(engine.respond("PutItem".into(), put.to_string()).await.0, 200);

            let _a_slow_write = engine.turn.lock().await;
            let get = json!({"TableName": "trial", "Key": key});
            let (_, body) =
                engine.respond("GetItem".into(), get.to_string()).now_or_never().unwrap();
            assert_eq!(serde_json::from_str::<Value>(&body).unwrap()["Item"], item);
        }
    }
}
