//! Whole proofs in memory, against real TLS servers on loopback.

mod account;
pub(crate) mod cheat;
mod compatibility;
mod conditions;
mod connection;
mod content;
mod costs;
mod false_content;
mod false_garbling;
mod false_records;
mod hosts;
mod http;
mod key_schedule;
mod leaks;
mod limits;
mod open_key;
mod probing;
mod proofs;
mod prying;
mod requests;
mod retries;
mod scene;
mod tls;
mod trial;
