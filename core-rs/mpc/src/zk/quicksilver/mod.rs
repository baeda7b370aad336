//! QuickSilver (Yang, Sarkar, Weng and Wang, CCS 2021) over bits. The prover commits to the output
//! `c` of each AND of `a` and `b`. In GF(2^128), `B = A0 + A1·Δ` exactly if `c = a·b`, where
//!
//! ```text
//! prover:  A0 = Ma·Mb,  A1 = a·Mb + b·Ma + Mc        verifier:  B = Ka·Kb + Kc·Δ
//! ```
//!
//! With random `χ` and a mask `B* = A0* + A1*·Δ`, the prover sends `U = Σχ·A0 + A0*` and
//! `V = Σχ·A1 + A1*`, and the verifier checks `Σχ·B + B* = U + V·Δ`.
//!
//! The bits go in batches, each folded into the sums once it is sent, so memory stays flat and
//! nothing waits for the verifier. `χ` comes from a hash of a nonce of the verifier's and of all
//! that the prover has sent, that batch included. The hash must cover the earlier batches: if each
//! stood alone, errors in many could be made to cancel (Wagner's algorithm).

mod constraints;
mod prover;
mod verifier;

use jurat_channel::message;
use jurat_primitives::Block;
pub(super) use prover::{Prover, Proving};
use serde::{Deserialize, Serialize};
pub(super) use verifier::{Verifier, Verifying};

/// A batch is sent once it has this many bits.
const BATCH_BITS: usize = 1 << 16;
/// One call adds at most 2^20 bits to a batch.
pub(super) const MAX_BATCH_BITS: usize = BATCH_BITS + (1 << 20);

/// The prover's last message of a QuickSilver proof.
#[derive(Serialize, Deserialize)]
pub struct ProofEnd {
    /// `U` and `V`.
    pub sums: [Block; 2],
    /// A hash of the MACs under each kind of requirement.
    pub digests: Vec<[u8; 32]>,
}
message!(ProofEnd, 8 << 10);

/// The seed of a batch's coefficients.
fn challenge(nonce: &[u8; 32], transcript: blake3::Hash) -> Block {
    let mut seed = [0; 16];
    let mut hasher = blake3::Hasher::new_derive_key("jurat 1 proof challenge");
    hasher.update(nonce).update(transcript.as_bytes()).finalize_xof().fill(&mut seed);
    Block::from_bytes(seed)
}

/// How many more correlations to ask for, given an estimate of the whole proof's need.
fn still_wanted(expected: usize, used: usize, now: usize) -> usize {
    // Past the estimate, grow with what has been used, so that windows stay few.
    expected.checked_sub(used).unwrap_or(used / 4).max(now)
}
