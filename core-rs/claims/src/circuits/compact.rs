//! Closing the gaps in a sequence, without showing where they were.

use super::words::{gather, mask};
use jurat_circuits::{Bit, Builder};

/// A word, or a gap. The word of a gap is all zeros.
#[derive(Clone, Copy)]
pub(super) struct Slot<const N: usize> {
    pub full: Bit,
    pub word: [Bit; N],
}

impl<const N: usize> Slot<N> {
    pub const GAP: Self = Self { full: Bit::ZERO, word: [Bit::ZERO; N] };

    pub fn new(b: &mut Builder, full: Bit, word: [Bit; N]) -> Self {
        Self { full, word: mask(b, full, word) }
    }

    /// Takes the content of `other` if `condition` is set, in which case this slot must be a gap.
    pub fn fill(&mut self, b: &mut Builder, condition: Bit, other: Self) {
        gather(b, std::slice::from_mut(&mut self.full), condition, &[other.full]);
        gather(b, &mut self.word, condition, &other.word);
    }
}

/// Whether there are at most `len` words, and the first `len` of them, padded with zeros.
///
/// Each word moves left by the count of gaps before it, one bit of that count at a time. Taking the least
/// significant bit first keeps two words from ever meeting.
pub(super) fn compact<const N: usize>(
    b: &mut Builder,
    slots: &[Slot<N>],
    len: usize,
) -> (Bit, Vec<[Bit; N]>) {
    let width = (usize::BITS - slots.len().leading_zeros()) as usize;
    let mut gaps = vec![Bit::ZERO; width];
    let mut rows = Vec::new();
    for slot in slots {
        // The distance is stored backwards, so that each round pops the bit that it needs.
        let distance = gaps.iter().rev().map(|&bit| b.and(slot.full, bit));
        rows.push(slot.word.into_iter().chain(distance).collect::<Vec<Bit>>());
        gaps = increment(b, &gaps, !slot.full);
    }
    for round in 0..width {
        for from in 0..rows.len() {
            let (moves, Some(to)) = (rows[from].pop(), from.checked_sub(1 << round)) else {
                continue;
            };
            let moves = moves.unwrap_or(Bit::ZERO);
            let moving: Vec<Bit> = rows[from].iter().map(|&bit| b.and(moves, bit)).collect();
            rows[from] = b.xor_words(&rows[from], &moving);
            rows[to] = b.xor_words(&rows[to], &moving);
        }
    }
    let fewest_gaps = Bit::number(slots.len().saturating_sub(len) as u128, width);
    let word =
        |at: usize| std::array::from_fn(|bit| rows.get(at).map_or(Bit::ZERO, |row| row[bit]));
    (!b.less_than(&gaps, &fewest_gaps), (0..len).map(word).collect())
}

pub(super) fn increment(b: &mut Builder, counter: &[Bit], by: Bit) -> Vec<Bit> {
    b.add_with_carry(counter, &vec![Bit::ZERO; counter.len()], by).0
}
