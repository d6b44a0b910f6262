//! Journeys through the whole product: the real handlers over HTTP, in local mode, with a clock
//! that the test moves and faults injected under the AWS SDK.
#![cfg(test)]

mod access;
mod answer_page;
mod arguments;
mod batches;
mod bounces;
mod channel_settings;
mod connect_page;
mod delivery;
mod fallback;
mod faults;
mod feedback;
mod fields;
mod forms;
mod fuzz;
mod http_api;
mod inbox;
mod index_lag;
mod limits;
mod listing;
mod load;
mod mail;
mod module_circles;
mod notices;
mod oauth;
mod promises;
mod protection;
mod protocol;
mod providers;
mod reaching;
mod reading;
mod reminders;
mod repeats;
mod settings;
mod sign_in;
mod slack;
mod sms;
mod stored;
mod support;
mod teams;
mod telegram;
mod tool_list;
mod waiting;
mod webhooks;
