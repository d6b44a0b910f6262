//! Deliveries, and what is kept between a message and its reply.

mod advancing;
mod comments;
mod follow_up;
mod inbound;
mod plans;
mod sms_codes;

pub(crate) use self::advancing::{TRIES, delivery_item};
pub use self::comments::Comment;
pub use self::follow_up::FollowUp;
pub use self::sms_codes::Texted;
