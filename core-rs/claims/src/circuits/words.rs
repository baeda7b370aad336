//! Small gadgets on words of hidden bits.

use jurat_circuits::{Bit, Builder};

/// A hidden byte, least significant bit first.
pub type Byte = [Bit; 8];

/// `word` if `condition` is set, and zeros if not.
pub(super) fn mask<const N: usize>(b: &mut Builder, condition: Bit, word: [Bit; N]) -> [Bit; N] {
    word.map(|bit| b.and(condition, bit))
}

/// XORs `word` into `sum` if `condition` is set. With a one-hot condition, this gathers one of many words.
pub(super) fn gather(b: &mut Builder, sum: &mut [Bit], condition: Bit, word: &[Bit]) {
    for (sum, &bit) in sum.iter_mut().zip(word) {
        let term = b.and(condition, bit);
        *sum = b.xor(*sum, term);
    }
}

/// `word`, cut or extended with zeros.
pub(super) fn resized(word: &[Bit], width: usize) -> Vec<Bit> {
    (0..width).map(|at| word.get(at).copied().unwrap_or(Bit::ZERO)).collect()
}

/// Whether any is set, of bits of which at most one can be. Free.
pub(super) fn one_of(b: &mut Builder, bits: impl IntoIterator<Item = Bit>) -> Bit {
    bits.into_iter().fold(Bit::ZERO, |sum, bit| b.xor(sum, bit))
}
