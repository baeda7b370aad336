//! Whole proofs in memory, against real TLS servers on loopback.

mod account;
pub(crate) mod cheat;
mod compatibility;
mod conditions;
mod connection;
mod content;
mod hosts;
mod http;
mod limits;
mod probing;
mod proofs;
mod requests;
mod retries;
mod tls;
mod trial;
