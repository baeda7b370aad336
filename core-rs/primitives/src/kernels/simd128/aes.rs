//! AES-128 bitsliced over eight blocks, in the layout of Käsper and Schwabe (CHES 2009): slice `i`
//! holds bit `i` of every byte, and each 32-bit lane holds one row of the state.

use std::arch::wasm32::*;
use std::sync::Arc;

use super::sbox::sub_bytes_without_constant;
use crate::Block;
use crate::kernels::round_keys::round_keys;
use crate::kernels::{Aes, Word};
use crate::transpose::transpose_bits;
use crate::unrolled::unrolled;

type State = [Block; 8];

/// Batches that go through a round together, so that the processor can overlap them.
const GROUP: usize = 32;

struct Round {
    /// ShiftRows as byte indexes. The first round's also turns columns into rows, and the last
    /// round's turns them back.
    shift_rows: Block,
    key: State,
}

pub fn new(key: Block) -> Aes {
    let keys = round_keys(key);
    let rounds: [Round; 10] = std::array::from_fn(|i| Round::new(i + 1, keys[i + 1]));
    Arc::new(move |blocks| {
        let (batches, rest) = blocks.as_chunks_mut();
        batches.chunks_mut(GROUP).for_each(|group| encrypt(keys[0], &rounds, group));
        if !rest.is_empty() {
            let mut padded = [Block::ZERO; 8];
            padded[..rest.len()].copy_from_slice(rest);
            encrypt(keys[0], &rounds, std::slice::from_mut(&mut padded));
            rest.copy_from_slice(&padded[..rest.len()]);
        }
    })
}

impl Round {
    fn new(number: usize, key: Block) -> Self {
        let at = |by_rows, row: usize, column: usize| {
            if by_rows { 4 * row + column } else { 4 * column + row }
        };
        let (mut shift_rows, mut key_bytes) = ([0; 16], [0; 16]);
        for row in 0..4 {
            for column in 0..4 {
                let to = at(number < 10, row, column);
                shift_rows[to] = at(number > 1, row, (column + row) % 4) as u8;
                // The S-box's constant passes through MixColumns unchanged, so it joins the key.
                key_bytes[to] = key.to_bytes()[at(false, row, column)] ^ 0x63;
            }
        }
        Self { shift_rows: shift_rows.into(), key: transpose_bits([key_bytes.into(); 8]) }
    }

    #[inline(always)]
    fn substitute_and_shift(&self, state: State) -> State {
        let state = sub_bytes_without_constant(state);
        unrolled!(8, |bit| Block(Word(u8x16_swizzle(state[bit].0.0, self.shift_rows.0.0))))
    }

    #[inline(always)]
    fn add_key(&self, state: State) -> State {
        unrolled!(8, |bit| state[bit] ^ self.key[bit])
    }
}

#[inline(never)]
fn encrypt(first_key: Block, [rounds @ .., last]: &[Round; 10], states: &mut [State]) {
    for state in &mut *states {
        *state = transpose_bits(unrolled!(8, |i| state[i] ^ first_key));
    }
    for round in rounds {
        for state in &mut *states {
            *state = round.add_key(mix_columns(round.substitute_and_shift(*state)));
        }
    }
    for state in states {
        *state = transpose_bits(last.add_key(last.substitute_and_shift(*state)));
    }
}

/// Row `r` becomes `2 * (s[r] + s[r + 1]) + s[r + 1] + (s[r + 2] + s[r + 3])`.
#[inline(always)]
fn mix_columns(state: State) -> State {
    let next = state.map(|Block(Word(rows))| Block(Word(u32x4_shuffle::<1, 2, 3, 0>(rows, rows))));
    let pair: State = std::array::from_fn(|bit| state[bit] ^ next[bit]);
    let far = pair.map(|Block(Word(rows))| Block(Word(u32x4_shuffle::<2, 3, 0, 1>(rows, rows))));
    let [p0, p1, p2, p3, p4, p5, p6, p7] = pair;
    let doubled = [p7, p0 ^ p7, p1, p2 ^ p7, p3 ^ p7, p4, p5, p6];
    std::array::from_fn(|bit| doubled[bit] ^ next[bit] ^ far[bit])
}
