//! Zero-knowledge proofs of statements on committed bits, by QuickSilver or by garbling.
//!
//! In both, a wire of value `x` is an IT-MAC: the prover holds `M = K + x·Δ` in GF(2^128), and the
//! verifier the key `K` and the global key Δ (`delta`). XOR is free. Δ's lowest bit is 1 and every
//! key's is 0, so the lowest bit of `M` is `x`. To commit to `x`, the prover takes a correlated OT
//! on a random bit `r`, and sends `x + r`.
//!
//! WebAssembly builds have QuickSilver alone, to stay small.

/// Evaluates `$body` for whichever system an enum holds.
macro_rules! each {
    ($enum:ident, $value:expr, $inner:ident => $body:expr) => {
        match $value {
            $enum::QuickSilver($inner) => $body,
            #[cfg(not(target_arch = "wasm32"))]
            $enum::Garbled($inner) => $body,
        }
    };
}

#[cfg(not(target_arch = "wasm32"))]
mod garbled;
mod pedersen;
mod prover;
mod quicksilver;
mod requirements;
mod verifier;

#[cfg(not(target_arch = "wasm32"))]
pub use garbled::{GarbledRows, OutputDigest, OutputOpening, ProofInputs};
use jurat_channel::{Error, message};
use jurat_circuits::{Proof, bits};
use jurat_primitives::Block;
pub use pedersen::{Generators, GlobalKeys, Limb};
pub use prover::{Prover, Proving};
pub use quicksilver::ProofEnd;
use serde::{Deserialize, Serialize};
pub use verifier::{Accepted, Verifier, Verifying};

/// How a statement is proven.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum System {
    /// The prover sends a bit for each AND.
    #[default]
    QuickSilver,
    /// The verifier sends 16 bytes for each AND. It needs no LPN assumption.
    Garbled,
}

/// A proof, in either role, in which the prover can open wires to the verifier.
#[allow(async_fn_in_trait, reason = "the futures never cross threads")]
pub trait Reveal: Proof<Wire = Block, Error = Error> {
    /// Tells the verifier what the wires hold, and requires it.
    async fn reveal(&mut self, what: &'static str, wires: &[Block]) -> Result<Vec<u8>, Error>;
}

/// Committed bits, each XORed with a random one, and revealed bits.
#[derive(Serialize, Deserialize)]
pub struct ProofBits {
    pub count: u32,
    #[serde(with = "serde_bytes")]
    pub bits: Vec<u8>,
}
message!(ProofBits, quicksilver::MAX_BATCH_BITS / 8 + 16);

impl ProofBits {
    fn new(bits: &[bool]) -> Self {
        Self { count: bits.len() as u32, bits: bits::to_bytes(bits) }
    }

    fn has_valid_len(&self) -> bool {
        self.bits.len() == self.count.div_ceil(8) as usize
    }
}

#[cfg(test)]
mod tests;
