mod agent;
mod app;
mod authenticator;
mod browser;
mod lag;
mod leaks;
pub(crate) mod logs;
mod oauth_client;
mod phones;
mod receiver;
mod reports;
mod slack;
mod team;
mod telegram;
mod wire;

use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) use agent::{Agent, Reply};
pub(crate) use app::{App, Mail};
pub(crate) use authenticator::Authenticator;
pub(crate) use browser::{Browser, Page};
pub(crate) use lag::LaggingIndexes;
pub(crate) use oauth_client::{OAuthClient, callback};
pub(crate) use phones::{OWNER_CHAT, PHONE};
pub(crate) use receiver::Receiver;
pub(crate) use reports::{about, report, saying};
pub(crate) use slack::{Slack, SlackFault};
pub(crate) use team::{A, B, C, OWNER};
pub(crate) use telegram::{BOT_TOKEN, Telegram};
pub(crate) use wire::Fault;

/// Checks the listed fields of a JSON object. `null` means that the field is absent.
macro_rules! assert_fields {
    ($value:expr, $fields:tt) => {{
        let value: &serde_json::Value = &$value;
        for (name, expected) in serde_json::json!($fields).as_object().unwrap() {
            let expected = Some(expected).filter(|expected| !expected.is_null());
            assert_eq!(value.get(name), expected, "`{name}` in {value:#}");
        }
    }};
}
pub(crate) use assert_fields;

#[track_caller]
pub(crate) fn assert_says(text: impl ToString, phrase: &str) {
    let text = text.to_string();
    assert!(text.contains(phrase), "expected {phrase:?} in: {text}");
}

/// Makes a question differ from the last. A random number could repeat, or pass for a leaked code.
pub(crate) fn serial() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Lets other tasks run until the condition holds. The bound only turns a hang into a failure.
pub(crate) async fn until(condition: impl Fn() -> bool) {
    for _ in 0..6_000 {
        if condition() {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(10)).await;
    }
    panic!("the condition never held");
}
