//! What every page relies on: extractors, cookies, forms and the error page.

mod accounts;
mod cookies;
mod error;
mod error_page;
mod fields;
mod forms;
mod next;
mod problem;
mod relying_party;
mod same_origin;
mod signed_in;
mod with_web;

pub(crate) use self::accounts::Account;
pub(crate) use self::cookies::{Cookie, Cookies};
pub(crate) use self::error::PageError;
pub(crate) use self::error_page::explain_errors;
pub(crate) use self::fields::{FIELD, Fields, Id, Pairs, path_part};
pub(crate) use self::forms::{ONCE, handle_once, token};
pub(crate) use self::next::{Next, to_its_page};
pub(crate) use self::problem::Problem;
pub(crate) use self::relying_party::{Prompt, RelyingParty, Signed, passkey_script};
pub(crate) use self::same_origin::require_same_origin;
pub(crate) use self::signed_in::{SignedIn, identify};
pub(crate) use self::with_web::{WithWeb, repeat_if_outdated};
