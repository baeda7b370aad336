//! Whole proofs in memory, against real TLS servers on loopback.

pub(crate) mod cheat;
mod hosts;
mod proofs;
mod trial;
