//! The verifier's committed bits, and bits that the two parties share. All sums are XOR.
//!
//! The prover holds a global key Δ. For a committed bit `[λ]`, the verifier holds λ and the MAC
//! `m = k + λΔ`, and the prover holds the key `k`. Δ is odd and keys are even, so λ is the MAC's
//! lowest bit.
//!
//! A shared bit is `p + λ`, and is one block on each side:
//!
//! | | prover | verifier |
//! |---|---|---|
//! | a shared bit | `k`, with `p` as its lowest bit | `m`, whose lowest bit is λ |
//! | the constant one | `Block::ONE` | `Block::ZERO` |
//!
//! So the sum of shared bits is the sum of their blocks. Only the verifier's share has a MAC. The
//! prover's is checked afterwards, by the proof of every value that left through [`output`].

mod opening;
pub mod output;
mod supply;

pub use opening::{MacHash, OpenedBits};
pub use supply::{BitDifferences, Delta, ProverKeys, VerifierBits};

use jurat_primitives::Block;

/// The blocks' lowest bits, packed from the lowest bit of the first byte up.
pub fn low_bits(blocks: &[Block]) -> Vec<u8> {
    let byte = |blocks: &[Block]| blocks.iter().rfold(0, |byte, b| byte << 1 | u8::from(b.lsb()));
    blocks.chunks(8).map(byte).collect()
}

/// Bit `index` of packed bits.
#[inline(always)]
pub fn bit_at(bytes: &[u8], index: usize) -> bool {
    bytes[index / 8] >> (index % 8) & 1 == 1
}

/// Whether these are exactly `count` packed bits, padded with zeros.
pub fn holds_bits(bytes: &[u8], count: usize) -> bool {
    bytes.len() == count.div_ceil(8) && !(count..8 * bytes.len()).any(|i| bit_at(bytes, i))
}

#[cfg(test)]
mod tests;
