//! One three-halves gate, given its hashes. All sums are XOR.
//!
//! The evaluator holds labels `A` and `B` of colours `i` and `j`, each a left and a right half.
//! From ciphertexts `G` it computes the two halves
//!
//! ```text
//! H(A) + H(A + B) + i G0 + (i + j) G2        H(B) + H(A + B) + j G1 + (i + j) G2
//! ```
//!
//! and adds [`Masks::linear_part`], which depends on two control bits `r`. With `α` and `β` the
//! colours of the labels of zero, three ciphertexts can serve all four rows exactly if
//!
//! ```text
//! r(i, j) = dice + i (β, α + β) + j (α + β, α).
//! ```
//!
//! Two rows' control bits together would give away `α` and `β`, and so the inputs. One row's are
//! uniform, thanks to the dice. They are encrypted just as the halves are, under one more bit of
//! each hash, so that the evaluator can read its own row only.

use super::hash::Pad;
use crate::Block;

type Halves = [u64; 2];

/// One gate's share of the tables.
#[derive(Clone, Copy)]
pub struct Table {
    pub ciphertexts: [u64; 3],
    /// Bits 0 and 1 are the encrypted dice. Bits 2 to 4 are to `r` what `G` is to the halves.
    pub control: u64,
}

/// Multiplies by secret bits. It holds a 1 that the compiler cannot see, since a mask that is known
/// to be all ones or zero may be turned into a branch.
#[derive(Clone, Copy)]
pub struct Masks(u64);

impl Masks {
    pub fn new() -> Self {
        Self(std::hint::black_box(1))
    }

    /// All ones if the lowest bit is set, and otherwise zero.
    #[inline(always)]
    fn of(self, word: u64) -> u64 {
        (word & self.0).wrapping_neg()
    }

    #[inline(always)]
    fn colour_zero(self, label: Block, delta: Block) -> Block {
        label ^ (delta & Block::from_halves([self.of(label.halves()[0]); 2]))
    }

    /// What the garbler hashes: `A` of colours 0 and 1, then `B`, then `A + B`.
    #[inline(always)]
    pub fn both_colours(self, a: Block, b: Block, delta: Block) -> [Block; 6] {
        let (a, b) = (self.colour_zero(a, delta), self.colour_zero(b, delta));
        [a, a ^ delta, b, b ^ delta, a ^ b, a ^ b ^ delta]
    }

    /// The output's label of zero and the table, from the inputs' labels of zero, the hashes of
    /// [`Self::both_colours`] and two random bits.
    #[inline(always)]
    pub fn garble(
        self,
        a: Block,
        b: Block,
        delta: Block,
        [a0, a1, b0, b1, x0, x1]: [Pad; 6],
        dice: u64,
    ) -> (Block, Table) {
        let (a, b, delta) = (a.halves(), b.halves(), delta.halves());
        let (alpha, beta) = (self.of(a[0]), self.of(b[0]));
        let (a, b) = (plus(a, times(delta, alpha)), plus(b, times(delta, beta)));
        let r = [self.of(dice), self.of(dice >> 1)];

        // What the hashes and ciphertexts of row (i, j) must add up to, less the label of zero.
        let row = |i: u64, j: u64| {
            let r = plus(r, plus(times([beta, alpha ^ beta], i), times([alpha ^ beta, alpha], j)));
            let (a, b) = (plus(a, times(delta, i)), plus(b, times(delta, j)));
            plus(Self::linear_part(a, b, i, j, r), times(delta, (i ^ alpha) & (j ^ beta)))
        };
        let origin = row(0, 0);
        let (along_i, along_j) = (plus(row(!0, 0), origin), plus(row(0, !0), origin));

        let ciphertexts = [
            a0.half ^ a1.half ^ along_i[0] ^ along_j[0],
            b0.half ^ b1.half ^ along_j[1] ^ along_j[0],
            x0.half ^ x1.half ^ along_j[0],
        ];
        let control = [
            a0.bit ^ x0.bit ^ r[0],
            b0.bit ^ x0.bit ^ r[1],
            a0.bit ^ a1.bit ^ alpha,
            b0.bit ^ b1.bit ^ beta,
            x0.bit ^ x1.bit ^ alpha ^ beta,
        ];
        let control = control.iter().rev().fold(0, |bits, bit| bits << 1 | bit & 1);
        let zero = plus(origin, [a0.half ^ x0.half, b0.half ^ x0.half]);
        (Block::from_halves(zero), Table { ciphertexts, control })
    }

    /// The active output label, from the active inputs and the hashes of `A`, `B` and `A + B`.
    #[inline(always)]
    pub fn evaluate(self, a: Block, b: Block, pads: [Pad; 3], table: Table) -> Block {
        let (a, b) = (a.halves(), b.halves());
        let (i, j) = (self.of(a[0]), self.of(b[0]));
        let r = self.control_bits(i, j, pads, table.control);
        let decrypted = decrypt(i, j, pads.map(|pad| pad.half), table.ciphertexts);
        Block::from_halves(plus(decrypted, Self::linear_part(a, b, i, j, r)))
    }

    /// `r(i, j)`. The colours and the result are masks.
    #[inline(always)]
    pub fn control_bits(self, i: u64, j: u64, pads: [Pad; 3], z: u64) -> Halves {
        let decrypted = decrypt(i, j, pads.map(|pad| pad.bit), [z >> 2, z >> 3, z >> 4]);
        plus(decrypted, [z, z >> 1]).map(|bit| self.of(bit))
    }

    /// `(r0 S1 + r1 S2 + P(i, j)) (A, B)`, on the halves `(A_L, A_R, B_L, B_R)`, where
    ///
    /// ```text
    /// S1 = 1 1 1 0    S2 = 1 0 0 1    P = 0 0 i 0
    ///      1 0 0 1         0 1 1 1        0 j 0 0
    /// ```
    #[inline(always)]
    fn linear_part(a: Halves, b: Halves, i: u64, j: u64, r: Halves) -> Halves {
        let (outer, inner) = (a[0] ^ b[1], a[1] ^ b[0]);
        let diced = plus(times([a[0] ^ inner, outer], r[0]), times([outer, inner ^ b[1]], r[1]));
        plus(diced, [i & b[0], j & a[1]])
    }
}

#[inline(always)]
fn decrypt(i: u64, j: u64, [a, b, x]: [u64; 3], g: [u64; 3]) -> Halves {
    let shared = x ^ ((i ^ j) & g[2]);
    [a ^ (i & g[0]) ^ shared, b ^ (j & g[1]) ^ shared]
}

#[inline(always)]
fn plus(a: Halves, b: Halves) -> Halves {
    [a[0] ^ b[0], a[1] ^ b[1]]
}

#[inline(always)]
fn times(halves: Halves, mask: u64) -> Halves {
    [halves[0] & mask, halves[1] & mask]
}
