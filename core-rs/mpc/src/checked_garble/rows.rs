//! The check of one AND gate with inputs x, y and output z.
//!
//! X0 and X1 are x's labels of colour 0 and 1, and `G` is 40 spare bits of the gate's own hash of a
//! label. `m` is a MAC and `k` its key, each cut to bits 1 to 40, as Δ is here. The verifier sends
//!
//! ```text
//! Tx = G(X0) + G(X1) + m[λy]        Ty = G(Y0) + G(Y1) + m[λx]
//! ```
//!
//! and hashes `c = G(X0) + G(Y0) + m[λz] + m[λx·λy]`. From its labels X and Y the prover computes
//!
//! ```text
//! G(X) + G(Y) + px·(Tx + k[λy]) + py·(Ty + k[λx]) + k[λz] + k[λx·λy] + (px·py + pz)·Δ
//! ```
//!
//! That is `c` if the gate is right, and `c + Δ` if not. Bit 0 is left out since Δ's is known.

use jurat_primitives::Block;
use jurat_primitives::gates::SPARE_BITS;

use crate::shared::Delta;

/// Tx and Ty on the wire.
pub const BYTES: usize = 2 * SPARE_BITS as usize / 8;
const LOW: u64 = (1 << SPARE_BITS) - 1;

/// Three values of 40 bits, for x, for y and for the sum, and above them two single bits.
#[derive(Clone, Copy, Default)]
pub struct Gate(u128);

impl zeroize::DefaultIsZeroes for Gate {}

impl Gate {
    /// What the verifier keeps from garbling, given the labels of zero and `G` of X0, X1, Y0, Y1.
    #[inline]
    pub fn garbled([x, y, z]: [Block; 3], [x0, x1, y0, y1]: [u64; 4]) -> Self {
        let bits = u128::from(z.lsb()) | u128::from(x.lsb() & y.lsb()) << 1;
        Self(Self::pack([x0 ^ x1, y0 ^ y1, x0 ^ y0]).0 | bits << (3 * SPARE_BITS))
    }

    /// Of a garbled gate: λz for 0, and λx·λy for 1.
    #[inline]
    pub fn bit(self, index: usize) -> bool {
        self.0 >> (3 * SPARE_BITS as usize + index) & 1 == 1
    }

    /// Makes the verifier commit to the opposite of [`Self::bit`].
    #[cfg(test)]
    pub fn flip(&mut self, index: usize) {
        self.0 ^= 1 << (3 * SPARE_BITS as usize + index);
    }

    /// Of a garbled gate: its rows and its `c`, given the MACs of λx, λy, λz and λx·λy.
    #[inline]
    pub fn rows(self, macs: [Block; 4]) -> ([u8; BYTES], u64) {
        let sum = Self(self.0 ^ Self::of_committed(macs).0);
        let bytes = sum.0.to_le_bytes();
        (std::array::from_fn(|i| bytes[i]), sum.unpack()[2])
    }

    /// What the prover keeps, given the rows and the keys of λx, λy, λz and λx·λy.
    #[inline]
    pub fn received(rows: &[u8; BYTES], keys: [Block; 4]) -> Self {
        let mut bytes = [0; 16];
        bytes[..BYTES].copy_from_slice(rows);
        Self(u128::from_le_bytes(bytes) ^ Self::of_committed(keys).0)
    }

    #[inline]
    fn of_committed([x, y, z, product]: [Block; 4]) -> Self {
        Self::pack([cut(y), cut(x), cut(z ^ product)])
    }

    #[inline]
    fn pack([x, y, sum]: [u64; 3]) -> Self {
        Self(u128::from(x) | u128::from(y) << SPARE_BITS | u128::from(sum) << (2 * SPARE_BITS))
    }

    #[inline]
    fn unpack(self) -> [u64; 3] {
        [0, 1, 2].map(|i| (self.0 >> (i * SPARE_BITS)) as u64 & LOW)
    }
}

/// The prover's side of the check. It never branches on a colour.
pub struct Checker {
    delta: zeroize::Zeroizing<u64>,
    /// A 1 that the compiler cannot see, so that it cannot turn a mask into a branch.
    one: u64,
}

impl Checker {
    pub fn new(delta: &Delta) -> Self {
        Self { delta: cut(delta.block()).into(), one: std::hint::black_box(1) }
    }

    /// The prover's value for `c`, from a received gate, its active labels and `G(X) + G(Y)`.
    #[inline]
    pub fn value(&self, gate: Gate, labels: [Block; 3], spare: u64) -> u64 {
        let [px, py, pz] = labels.map(|label| (label.halves()[0] & self.one).wrapping_neg());
        let [x, y, sum] = gate.unpack();
        spare ^ (px & x) ^ (py & y) ^ sum ^ ((px & py ^ pz) & *self.delta)
    }
}

/// The hash of the `c` of a stage's gates, in their order.
pub struct StageHash(blake3::Hasher);

impl StageHash {
    pub fn new() -> Self {
        Self(blake3::Hasher::new_derive_key("jurat 1 checks of a garbled stage"))
    }

    pub fn add(&mut self, values: &[u64]) {
        self.0.update(bytemuck::cast_slice(values));
    }

    /// Ends a stage and starts the next. Comparing the result takes constant time.
    pub fn end(&mut self) -> blake3::Hash {
        let hash = self.0.finalize();
        self.0.reset();
        hash
    }
}

#[inline]
fn cut(block: Block) -> u64 {
    block.halves()[0] >> 1 & LOW
}
