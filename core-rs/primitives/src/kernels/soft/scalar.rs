//! One product in GF(2^128), from integer multiplications.

use crate::Block;

pub fn mul(a: Block, b: Block) -> Block {
    let ([a0, a1], [b0, b1]) = (a.halves(), b.halves());
    let (low, high) = (clmul64(a0, b0), clmul64(a1, b1));
    let middle = clmul64(a0 ^ a1, b0 ^ b1) ^ low ^ high;
    reduce(Block::from_u128(low ^ middle << 64), Block::from_u128(high ^ middle >> 64))
}

/// `low + x^128 * high` in the field.
#[inline(always)]
pub fn reduce(low: Block, high: Block) -> Block {
    let [carry, overflow] =
        (high.halves_shr(63) ^ high.halves_shr(62) ^ high.halves_shr(57)).halves();
    // The overflow has seven bits, so it causes no carry of its own.
    let high = high ^ Block::from_halves([overflow, 0]);
    let folded = high ^ high.halves_shl(1) ^ high.halves_shl(2) ^ high.halves_shl(7);
    low ^ folded ^ Block::from_halves([0, carry])
}

#[inline(always)]
fn clmul64(a: u64, b: u64) -> u128 {
    let (low, high) = (clmul32(a as u32, b as u32), clmul32((a >> 32) as u32, (b >> 32) as u32));
    let middle = clmul32((a ^ a >> 32) as u32, (b ^ b >> 32) as u32) ^ low ^ high;
    u128::from(low) ^ u128::from(middle) << 32 ^ u128::from(high) << 64
}

/// Multiplies every fourth bit at a time. At most eight ones meet in a column, so the carries end
/// in the three bits between.
#[inline(always)]
fn clmul32(a: u32, b: u32) -> u64 {
    const COMB: u64 = 0x1111_1111_1111_1111;
    let teeth = |word: u32, offset: usize| u64::from(word) & COMB << (offset % 4);
    (0..4).fold(0, |product, k| {
        let sum = (0..4).fold(0, |sum, i| sum ^ (teeth(a, i) * teeth(b, 4 + k - i)));
        product | sum & COMB << k
    })
}
