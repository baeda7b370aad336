//! The randomized tweakable circular correlation robust hash of Rosulek and Roy:
//!
//! `H(X, t) = AES_k(Y) ^ σ(Y)`, with `Y = X ^ U(t)`.
//!
//! A block is two elements of GF(2^64), modulo x^64 + x^4 + x^3 + x + 1. `U(t) = (u1 * t, u2 * t)`
//! is XOR-universal, and `σ` multiplies both halves by x. Since x lies outside GF(4), `σ ^ L` is
//! invertible for every 2 by 2 bit matrix `L` on the halves, and those are the functions of delta
//! that the tables encrypt. Gate `g` uses the tweaks `4g`, `4g + 1` and `4g + 2`.
//!
//! One AES call tests a guess of delta against every hash under its key (Guo, Katz, Wang, Weng and
//! Yu, ePrint 2019/1168). So `k` serves few gates, and the work does not fall as circuits grow.

use zeroize::Zeroize;

use super::{BATCH, SPARE_BITS};
use crate::{Block, FixedKeyAes, Prg};

/// The stream of the session's key that yields the first `k`, then `(u1, u2)`, then each later `k`.
pub const KEY_STREAM: u64 = u64::from_le_bytes(*b"and gate");

/// A run that would take a key past this many gates starts on a new one. With three hidden hashes
/// a gate, finding delta takes 2^127 / 96 AES calls, or over 2^120.
const GATES_A_KEY: usize = 32;
const _: () = assert!(BATCH <= GATES_A_KEY);

/// The 65 bits of a hash that a gate uses: its low half, and the lowest bit of its high half.
#[derive(Clone, Copy)]
pub struct Pad {
    pub half: u64,
    pub bit: u64,
}

/// Hashes `N` labels a gate: those of `A`, then `B`, then `A ^ B`, with a tweak for each third.
pub struct LabelHash<const N: usize> {
    keys: Prg,
    aes: FixedKeyAes,
    /// The gates that `aes` has served.
    served: usize,
    /// `U(0)`, `U(1)` and `U(2)`.
    offsets: [Block; 3],
    /// `U` is linear: entry `i` is its change when the gate counter's `i + 1` lowest bits flip.
    steps: [Block; 62],
    gate: u64,
    /// `U(4 * gate)`.
    base: Block,
    inputs: [[Block; N]; BATCH],
    outputs: [[Block; N]; BATCH],
}

impl<const N: usize> LabelHash<N> {
    pub fn new(key: Block) -> Self {
        let mut keys = Prg::from_block(key, KEY_STREAM);
        let (aes, u) = (FixedKeyAes::new(keys.block()), keys.block());
        let offsets = [Block::ZERO, u, sigma(u)];
        let (mut power, mut step) = (offsets[2], Block::ZERO);
        let steps = std::array::from_fn(|_| {
            power = sigma(power);
            step ^= power;
            step
        });
        let empty = [[Block::ZERO; N]; BATCH];
        let base = Block::ZERO;
        Self { keys, aes, served: 0, offsets, steps, gate: 0, base, inputs: empty, outputs: empty }
    }

    /// Hashes the labels of the next gates, at most `BATCH` of them.
    #[inline(always)]
    pub fn run(&mut self, gates: impl ExactSizeIterator<Item = [Block; N]>) {
        let count = gates.len();
        if self.served + count > GATES_A_KEY {
            (self.aes, self.served) = (FixedKeyAes::new(self.keys.block()), 0);
        }
        self.served += count;
        for (slot, labels) in gates.enumerate() {
            let tweaked = std::array::from_fn(|i| labels[i] ^ self.base ^ self.offsets[3 * i / N]);
            (self.inputs[slot], self.outputs[slot]) = (tweaked, tweaked);
            self.base ^= self.steps[self.gate.trailing_ones() as usize];
            self.gate += 1;
        }
        self.aes.encrypt_many(self.outputs[..count].as_flattened_mut());
    }

    /// The hashes of one gate of the last run.
    #[inline(always)]
    pub fn pads(&self, slot: usize) -> [Pad; N] {
        std::array::from_fn(|i| {
            let (input, output) = (self.inputs[slot][i].halves(), self.outputs[slot][i].halves());
            Pad { half: output[0] ^ times_x(input[0]), bit: (output[1] ^ times_x(input[1])) & 1 }
        })
    }

    /// Bits 65 to 104 of that gate's hash number `index`. No [`Pad`] has any of them.
    #[inline(always)]
    pub fn spare(&self, slot: usize, index: usize) -> u64 {
        let (input, output) = (self.inputs[slot][index], self.outputs[slot][index]);
        (output.halves()[1] ^ times_x(input.halves()[1])) >> 1 & ((1 << SPARE_BITS) - 1)
    }
}

impl<const N: usize> Drop for LabelHash<N> {
    fn drop(&mut self) {
        self.inputs.zeroize();
        self.outputs.zeroize();
    }
}

#[inline(always)]
fn times_x(half: u64) -> u64 {
    (half << 1) ^ (((half as i64) >> 63) as u64 & 0x1b)
}

fn sigma(block: Block) -> Block {
    Block::from_halves(block.halves().map(times_x))
}
