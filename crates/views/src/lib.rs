//! What every page and mail shares: the frame, the styles, and the wording in both languages.

mod context;
mod feedback;
mod fields;
mod headers;
mod notices;
mod page;
mod reader;
mod reasons;
mod released;
mod spans;
mod teams;
mod votes;
mod wording;

pub use context::Context;
pub use headers::{forms_may_leave, script_may_run, secure_headers};
pub use page::Page;
pub use reader::{Reader, browser_language};
pub use spans::{Span, spans};
pub use wording::Wording;
