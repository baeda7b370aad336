//! AES-128 with the processor's round instruction.

use super::vectors::{Wide, Xmm};
use crate::Block;

#[inline(always)]
pub fn encrypt<V: Wide>(keys: &[Block; 11], blocks: &mut [Block]) {
    let rest = encrypt_batches::<V, 8>(keys, blocks);
    let rest = encrypt_batches::<V, 1>(keys, rest);
    encrypt_batches::<Xmm, 1>(keys, rest);
}

/// Encrypts `N` vectors at a time, to hide the instruction's latency, and returns what is left.
#[inline(always)]
fn encrypt_batches<'a, V: Wide, const N: usize>(
    keys: &[Block; 11],
    blocks: &'a mut [Block],
) -> &'a mut [Block] {
    let mut batches = blocks.chunks_exact_mut(N * V::BLOCKS);
    for batch in &mut batches {
        let mut states = [V::broadcast(keys[0]); N];
        for (i, state) in states.iter_mut().enumerate() {
            *state = state.xor(V::load(&batch[i * V::BLOCKS..]));
        }
        for key in &keys[1..10] {
            for state in &mut states {
                *state = state.aes_round(V::broadcast(*key));
            }
        }
        for (i, state) in states.iter().enumerate() {
            state.aes_last_round(V::broadcast(keys[10])).store(&mut batch[i * V::BLOCKS..]);
        }
    }
    batches.into_remainder()
}
