//! Tests on the byte that an automaton reads.

use std::collections::BTreeMap;

use super::{Signal, Step};

/// A hidden byte. Its nibbles are decoded once (22 ANDs), after which a test for one byte, or for a
/// letter in either case, costs one AND.
#[derive(Clone)]
pub struct Symbol<'a> {
    step: &'a Step,
    /// Least significant first.
    pub bits: [Signal<'a>; 8],
    low: Vec<Signal<'a>>,
    high: Vec<Signal<'a>>,
}

impl<'a> Symbol<'a> {
    /// The byte with these bits.
    pub fn new(step: &'a Step, bits: [Signal<'a>; 8]) -> Self {
        Self { step, bits, low: step.one_hot(&bits[..4]), high: step.one_hot(&bits[4..]) }
    }

    /// Whether this is `byte`.
    pub fn is(&self, byte: u8) -> Signal<'a> {
        self.high[usize::from(byte >> 4)] & self.low[usize::from(byte & 15)]
    }

    /// Whether this is `byte`, ignoring the case of an ASCII letter.
    pub fn is_any_case(&self, byte: u8) -> Signal<'a> {
        self.is_in([byte.to_ascii_lowercase(), byte.to_ascii_uppercase()])
    }

    /// Whether this is one of `bytes`. High nibbles that go with the same low ones share an AND.
    pub fn is_in(&self, bytes: impl IntoIterator<Item = u8>) -> Signal<'a> {
        let mut columns_of_row = [0u16; 16];
        for byte in bytes {
            columns_of_row[usize::from(byte >> 4)] |= 1 << (byte & 15);
        }
        let mut rows_of_columns = BTreeMap::<u16, u16>::new();
        for (row, &columns) in columns_of_row.iter().enumerate().filter(|(_, it)| **it != 0) {
            *rows_of_columns.entry(columns).or_default() |= 1 << row;
        }
        let rectangles = rows_of_columns.into_iter();
        self.step.one_of(
            rectangles.map(|(columns, rows)| {
                self.among(&self.high, rows) & self.among(&self.low, columns)
            }),
        )
    }

    /// Whether a one-hot nibble is in `set`, by the shorter of the two sums that say so.
    fn among(&self, hot: &[Signal<'a>], set: u16) -> Signal<'a> {
        if set.count_ones() > 8 {
            return !self.among(hot, !set);
        }
        self.step.one_of((0..16).filter(|at| set >> at & 1 == 1).map(|at| hot[at]))
    }
}
