//! Checks Jurat attestations offline, with no MPC code.

mod payload;

pub use payload::*;
