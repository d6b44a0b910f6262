//! People, their phones and chats, and the deletion of their accounts.

mod accounts;
mod contacts;
mod erasure;
mod passkeys;

pub(crate) use self::erasure::erasure_of;
