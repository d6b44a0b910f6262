//! What the four functions need from Lambda: settings, logs, the SDK, and HTTP and stream events.

mod afterwards;
mod body;
mod domain;
mod http;
mod logs;
mod request;
mod roots;
mod sdk;
pub mod settings;
mod signpost;
pub mod stream;

pub use afterwards::{after_the_response, outlasting_the_response};
pub use body::{TooLarge, buffer_body};
pub use http::{serve, serve_with_records};
pub use logs::start_logs;
pub use request::{function_origin, own_origin, source};
pub use sdk::{aws, store};
pub use signpost::with_signpost;
