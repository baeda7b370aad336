//! AES and GHASH on [shared bits](crate::shared), one layer of products a flight. Sums are XOR.
//!
//! An S-box, or a product in GHASH's field, is a quadratic map Q from operand bits to product bits.
//! Its cross part B is defined by `Q(n + r) = Q(n) + B(n, r) + Q(r)`, and is linear in `r`.
//!
//! A **kit** is a shared random `r = μ + λ` with shares `π + σ` of `Q(r)`. The prover holds μ and π,
//! and the verifier is committed to λ and σ. Once `n = x + r` is open, the shares of `Q(x)` are a
//! linear function of the kit. Kits depend on no input, so they are made and tested beforehand.
//!
//! | module | what it does |
//! |---|---|
//! | `tower`, `field` | Q for an S-box, and for GHASH |
//! | `shape`, `raw` | make raw kits from committed bits |
//! | `batch` | tests raw kits against each other |
//! | `prepare` | the messages of both steps, for many batches at once |
//! | `live` | spends kits |

mod batch;
mod count;
mod field;
mod live;
pub mod messages;
mod prepare;
mod raw;
mod shape;
#[cfg(test)]
mod tests;
mod tower;

pub use count::Count;
use jurat_primitives::Block;
pub use live::Live;
pub use prepare::{prepare_as_prover, prepare_as_verifier};

use crate::ot::Secrets;
use crate::shared::Delta;

/// One party's side of kits that have passed their test. [`Live`] spends them.
pub struct Kits {
    role: Role,
    /// Each kit is the words of `r`, and then those of `Q(r)`.
    sboxes: Secrets<Word>,
    products: Secrets<Word>,
}

enum Role {
    Prover(Delta),
    Verifier,
}

impl Role {
    /// This party's side of the constant one.
    fn one(&self) -> Word {
        Word::from(matches!(self, Self::Prover(_)))
    }
}

/// A shared bit in half the space: the 63 bits of the key or MAC that an opening reads, and below
/// them the share.
type Word = u64;

#[inline(always)]
fn narrow(bit: Block) -> Word {
    let [low, high] = bit.halves();
    high & !1 | low & 1
}

#[inline(always)]
fn widen(word: Word) -> Block {
    Block::from_halves([word & 1, word & !1])
}

fn sum(left: &[u8], right: &[u8]) -> Vec<u8> {
    left.iter().zip(right).map(|(left, right)| left ^ right).collect()
}

/// The `width` bits from bit `at` of packed bits. They must lie within four bytes.
#[inline(always)]
fn bits_at(bytes: &[u8], at: usize, width: usize) -> usize {
    let bytes = &bytes[at / 8..(at + width).div_ceil(8)];
    bytes.iter().rfold(0, |bits, &byte| bits << 8 | usize::from(byte)) >> (at % 8)
        & ((1 << width) - 1)
}
