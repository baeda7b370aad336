//! Tests on hidden bytes.

use std::collections::HashMap;

use jurat_circuits::{Bit, Builder};

use super::words::{Byte, one_of};

pub(super) const DIGITS: &[u8] = b"0123456789";

/// Hidden bytes, followed by endless zeros. Each nibble is decoded once (22 ANDs a byte), after which a test
/// for a set of bytes costs one AND for each high nibble in the set. No test is built twice.
pub(super) struct Text {
    bytes: Vec<Byte>,
    nibbles: Vec<[Vec<Bit>; 2]>,
    tests: HashMap<(usize, [u16; 16]), Bit>,
    conjunctions: HashMap<(Bit, Bit), Bit>,
}

impl Text {
    pub fn new(b: &mut Builder, bytes: Vec<Byte>) -> Self {
        let nibbles = bytes.iter().map(|byte| [one_hot(b, &byte[..4]), one_hot(b, &byte[4..])]);
        Self {
            nibbles: nibbles.collect(),
            bytes,
            tests: HashMap::new(),
            conjunctions: HashMap::new(),
        }
    }

    /// The first `len` bytes of a window.
    pub fn of_window(b: &mut Builder, window: &[Byte], len: usize) -> Self {
        Self::new(b, window.iter().take(len).copied().collect())
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn byte(&self, at: usize) -> Byte {
        self.bytes.get(at).copied().unwrap_or([Bit::ZERO; 8])
    }

    /// The value of a decimal digit.
    pub fn digit(&self, at: usize) -> [Bit; 4] {
        let [a, b, c, d, ..] = self.byte(at);
        [a, b, c, d]
    }

    /// Whether the byte at `at` is one of `set`.
    pub fn is(&mut self, b: &mut Builder, at: usize, set: &[u8]) -> Bit {
        let Some([low, high]) = self.nibbles.get(at) else {
            return Bit::constant(set.contains(&0));
        };
        let mut rows = [0u16; 16];
        for byte in set {
            rows[usize::from(byte >> 4)] |= 1 << (byte & 15);
        }
        *self.tests.entry((at, rows)).or_insert_with(|| {
            let mut found = Bit::ZERO;
            for (&row, &in_row) in rows.iter().zip(high).filter(|(row, _)| **row != 0) {
                let columns = (0..16).filter(|column| row >> column & 1 == 1);
                let in_columns = one_of(b, columns.map(|column| low[column]));
                let hit = b.and(in_row, in_columns);
                found = b.xor(found, hit);
            }
            found
        })
    }

    /// Whether the bytes from `at` on are each in their set.
    pub fn fits<'a>(
        &mut self,
        b: &mut Builder,
        at: usize,
        sets: impl IntoIterator<Item = &'a [u8]>,
    ) -> Bit {
        let mut so_far = Bit::ONE;
        for (offset, set) in sets.into_iter().enumerate() {
            let next = self.is(b, at + offset, set);
            so_far =
                *self.conjunctions.entry((so_far, next)).or_insert_with(|| b.and(so_far, next));
            if so_far == Bit::ZERO {
                break;
            }
        }
        so_far
    }

    /// Whether `literal` stands at `at`.
    pub fn has(&mut self, b: &mut Builder, at: usize, literal: &[u8]) -> Bit {
        // Gates that are built and then dropped would escape every limit on a circuit's size.
        if literal.iter().skip(self.len().saturating_sub(at)).any(|&byte| byte != 0) {
            return Bit::ZERO;
        }
        self.fits(b, at, literal.chunks(1))
    }
}

/// Bit `n` is set if `bits` is the number `n`: 11 ANDs for four bits.
fn one_hot(b: &mut Builder, bits: &[Bit]) -> Vec<Bit> {
    let mut hot = vec![Bit::ONE];
    for &bit in bits {
        let mut upper: Vec<Bit> = hot[1..].iter().map(|&lower| b.and(lower, bit)).collect();
        // The upper half sums to `bit`, which gives its first entry for free.
        let first = one_of(b, upper.iter().copied().chain([bit]));
        upper.insert(0, first);
        hot = [b.xor_words(&hot, &upper), upper].concat();
    }
    hot
}
