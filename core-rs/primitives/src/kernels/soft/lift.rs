//! Sums of eight secret blocks times the public powers of alpha, sixteen sums at once.
//!
//! Each power of x in the constants selects a subset of the blocks, whose sum comes from a table.
//! The blocks are transposed by bytes, so that a shift by whole bytes is only a change of index.

use super::scalar::reduce;
use crate::Block;
use crate::gf256::POWERS;
use crate::transpose::transpose_bytes;
use crate::unrolled::unrolled;

/// Sixteen elements: block `i` holds byte `i` of each.
type Sliced = [Block; 16];

/// For the plain and the squared sum and each power of x, which of blocks 1 to 7 it multiplies.
/// Block 0 has the constant 1.
const SUBSETS: [[u8; 128]; 2] = {
    let mut subsets = [[0; 128]; 2];
    let mut entry = 0;
    while entry < 2 * 128 * 7 {
        let (sum, power, block) = (entry / (128 * 7), entry / 7 % 128, entry % 7);
        let constant = POWERS[(block + 1) * (sum + 1)].to_u128();
        subsets[sum][power] |= ((constant >> power & 1) as u8) << block;
        entry += 1;
    }
    subsets
};

pub fn lift_macs(bytes: &[[Block; 8]], plain: &mut [Block], squared: &mut [Block]) {
    let mut table = [[Block::ZERO; 16]; 128];
    for ((bytes, plain), squared) in
        bytes.chunks(16).zip(plain.chunks_mut(16)).zip(squared.chunks_mut(16))
    {
        fill_table(bytes, &mut table);
        for (subsets, out) in SUBSETS.iter().zip([plain, squared]) {
            let [low, high] = weighted_sum(&table, subsets);
            for (i, (out, macs)) in out.iter_mut().zip(bytes).enumerate() {
                *out = reduce(low[i], high[i]) ^ macs[0];
            }
        }
    }
}

#[inline(never)]
fn fill_table(bytes: &[[Block; 8]], table: &mut [Sliced; 128]) {
    let mut padded;
    let bytes: &[[Block; 8]; 16] = match bytes.try_into() {
        Ok(whole) => whole,
        Err(_) => {
            padded = [[Block::ZERO; 8]; 16];
            padded[..bytes.len()].copy_from_slice(bytes);
            &padded
        }
    };
    for block in 0..7 {
        let sliced = transpose_bytes(unrolled!(16, |i| bytes[i][block + 1]));
        let (without, with) = table.split_at_mut(1 << block);
        for (with, without) in with.iter_mut().zip(without) {
            unrolled!(16, |byte| with[byte] = without[byte] ^ sliced[byte]);
        }
    }
}

/// The low and high halves of the sixteen unreduced sums.
#[inline(never)]
fn weighted_sum(table: &[Sliced; 128], subsets: &[u8; 128]) -> [[Block; 16]; 2] {
    let mut sum = [Block::ZERO; 32];
    for bit in (0..8).rev() {
        let mut carry = Block::ZERO;
        for bytes in sum.as_chunks_mut::<8>().0 {
            unrolled!(8, |i| {
                let top = bytes[i] & Block::splat(0x80);
                bytes[i] = (bytes[i] ^ top).halves_shl(1) ^ carry;
                carry = top.halves_shr(7);
            });
        }
        for first in (0..16).step_by(4) {
            let row = |i: usize| &table[usize::from(subsets[8 * (first + i) + bit] & 127)];
            add_staggered(&mut sum[first..first + 19], [row(0), row(1), row(2), row(3)]);
        }
    }
    let [low, high] = bytemuck::cast::<_, [Sliced; 2]>(sum);
    [transpose_bytes(low), transpose_bytes(high)]
}

/// Adds row `i` at offset `i`.
#[inline(always)]
fn add_staggered(sum: &mut [Block], rows: [&Sliced; 4]) {
    unrolled!([0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18], |at| {
        let [a, b, c, d] =
            unrolled!([0 1 2 3], |i| rows[i].get(at.wrapping_sub(i)).copied().unwrap_or_default());
        sum[at] ^= a ^ b ^ c ^ d;
    });
}
