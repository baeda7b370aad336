//! Oblivious transfer (OT), in two kinds that share nothing but code. Sums of blocks are XOR.
//!
//! - Random OT: the prover gets two keys, and the verifier a bit and that bit's key.
//! - Correlated OT (COT): the verifier has one Δ (`delta`) and gets a key `K`. The prover gets a
//!   random bit `x` and its MAC `M = K + x·Δ`.
//!
//! `base` makes 128 random OTs, `softspoken` extends them to thousands of COTs, and `ferret` those
//! to millions. `random` hashes SoftSpoken's COTs into random OTs.

mod base;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod batches;
mod domain;
mod ferret;
mod random;
mod softspoken;
mod supply;
mod trees;

pub use domain::Domain;
pub use ferret::{CotReceiver, CotSender};
pub use random::{Answer, Choices, Pending, RandomOtReceiver, RandomOtSender};

/// Values that are wiped when dropped. Fill one to its first capacity, or growing leaves a copy.
pub type Secrets<T> = zeroize::Zeroizing<Vec<T>>;

#[cfg(test)]
mod tests;
