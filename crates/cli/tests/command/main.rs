//! The built command, run as a user would run it.
#![cfg(test)]

mod ask;
mod crashes;
mod doctor;
mod export;
mod feedback;
mod hook;
mod notify;
mod run;
mod serve;
mod server;
mod stand_in;
mod team;
mod wait;
mod wrap;
