//! Oblivious transfer: a few chosen-message transfers towards the verifier, and correlated ones in
//! bulk towards the prover. The two directions share nothing but code.

mod base;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod batches;
mod domain;
mod ferret;
mod random;
mod softspoken;
mod supply;
mod trees;

pub(crate) use domain::Domain;
pub use ferret::{CotReceiver, CotSender};
pub use random::{Answer, Choices, Pending, RandomOtReceiver, RandomOtSender};

/// Values that are wiped when dropped. Fill one to its first capacity, or growing leaves a copy.
pub(crate) type Secrets<T> = zeroize::Zeroizing<Vec<T>>;

#[cfg(test)]
mod tests;
