//! A proof by privacy-free garbling, with Janus's unilateral validation (section 4.2). The verifier
//! garbles the statement under the delta of the transfers, so a wire's MAC is its active label.
//!
//! 1. The prover runs the statement in the clear, and sends all its committed and revealed bits.
//! 2. The verifier streams a row for each AND. The prover runs the statement again, on labels.
//! 3. The prover commits to the labels of the required wires, and to the conversion's answer.
//! 4. The verifier opens delta. It is the whole seed, since the garbling draws no randomness.
//! 5. The prover tests delta, runs the statement a third time to garble it itself, and compares a
//!    hash of the rows. It checks the conversion's messages, and only then opens.
//!
//! A false row spoils a label for one value of a hidden wire and not for the other. So no row can
//! change a value, and nothing made from a label leaves the prover unhidden before step 5 has passed.
//! That step looks at keys alone, so it ends the same way whatever the hidden bits are.

mod passes;
mod prover;
mod verifier;

use jurat_channel::{Error, message};
use jurat_primitives::Block;
use jurat_primitives::privacy_free::ROW_LEN;
pub(super) use prover::{Prover, Proving};
use serde::{Deserialize, Serialize};
pub(super) use verifier::{Verifier, Verifying};

use super::ProofBits;
use super::pedersen::CombinedOpening;

/// The most bits that a statement may commit to and reveal, in all.
const MAX_INPUT_BITS: usize = 1 << 23;
/// Every message of rows but the last has this length, which fits one frame.
const CHUNK_LEN: usize = 4095 * ROW_LEN;

/// The most AND gates in a statement: 4 GiB of rows.
const MAX_GATES: u64 = 1 << 28;

const TOO_MANY_GATES: Error = Error::Unsupported("a garbled proof of over 4 GiB");
const GATES_TOO_EARLY: Error = Error::Unsupported("gates ahead of a garbled proof");

/// All that the statement commits to and reveals, in its order.
#[derive(Serialize, Deserialize)]
pub struct ProofInputs {
    pub bits: ProofBits,
    /// How many batches of transfers follow.
    pub batches: u32,
}
message!(ProofInputs, MAX_INPUT_BITS / 8 + 32);

/// The next rows of the garbled statement, 16 bytes for each AND.
#[derive(Serialize, Deserialize)]
pub struct GarbledRows(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(GarbledRows, CHUNK_LEN + 8);

/// A commitment to the [`OutputOpening`].
#[derive(Serialize, Deserialize)]
pub struct OutputDigest(pub [u8; 32]);
message!(OutputDigest, 32);

/// The prover's output labels, hashed, which it opens once it has checked the garbling.
#[derive(Serialize, Deserialize)]
pub struct OutputOpening {
    /// A hash of the labels under each kind of requirement.
    pub digests: Vec<[u8; 32]>,
    /// The conversion's answer, if the statement has limbs.
    pub answer: Option<CombinedOpening>,
    pub salt: [u8; 32],
}
message!(OutputOpening, 8 << 10);

impl OutputOpening {
    pub(super) fn digest(&self) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new_derive_key("jurat 1 output labels");
        hasher.update(&self.salt).update(&(self.digests.len() as u64).to_le_bytes());
        hasher.update(self.digests.as_flattened());
        if let Some(answer) = &self.answer {
            hasher.update(&answer.digest());
        }
        hasher.finalize().into()
    }
}

/// The public key of the gates' hash.
fn hash_key(session: &[u8; 32], nonce: &[u8; 32]) -> Block {
    let digest = blake3::derive_key("jurat 1 proof gates", [*session, *nonce].as_flattened());
    bytemuck::cast::<_, [Block; 2]>(digest)[0]
}
