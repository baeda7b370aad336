//! 128 products in GF(2^128) at once. After a transposition, block `i` holds the coefficient of
//! x^i of every operand, and Karatsuba's method needs about 90 block operations a product.

use super::scalar;
use crate::Block;
use crate::transpose::transpose_square;

/// Fewer products than this are faster one by one.
const MIN_BATCH: usize = 24;

type Square = [Block; 128];

pub fn mul_many(a: &mut [Block], b: &[Block]) {
    if a.len() < MIN_BATCH {
        return a.iter_mut().zip(b).for_each(|(a, b)| *a = scalar::mul(*a, *b));
    }
    let mut multiplier = Multiplier::new();
    for (a, b) in a.chunks_mut(128).zip(b.chunks(128)) {
        let products = multiplier.products(a, b);
        a.copy_from_slice(products);
    }
}

pub fn dot(a: &[Block], b: &[Block]) -> Block {
    if a.len() < MIN_BATCH {
        return a.iter().zip(b).fold(Block::ZERO, |sum, (a, b)| sum ^ scalar::mul(*a, *b));
    }
    let mut multiplier = Multiplier::new();
    let mut sums = [Block::ZERO; 256];
    for (a, b) in a.chunks(128).zip(b.chunks(128)) {
        multiplier.multiply(a, b);
        sums.iter_mut().zip(&multiplier.wide).for_each(|(sum, slice)| *sum ^= *slice);
    }
    transpose_square(reduce(&mut sums), &mut multiplier.a);
    multiplier.a.iter().fold(Block::ZERO, |sum, lane| sum ^ *lane)
}

/// The working memory of a batch.
pub struct Multiplier {
    a: Square,
    b: Square,
    wide: [Block; 256],
    scratch: [Block; 512],
}

impl Multiplier {
    #[inline(always)]
    pub fn new() -> Self {
        let zero = Block::ZERO;
        Self { a: [zero; 128], b: [zero; 128], wide: [zero; 256], scratch: [zero; 512] }
    }

    /// `a[i] * b[i]`, for at most 128 pairs.
    pub fn products(&mut self, a: &[Block], b: &[Block]) -> &[Block] {
        self.multiply(a, b);
        transpose_square(reduce(&mut self.wide), &mut self.a);
        &self.a[..a.len()]
    }

    /// Leaves the sliced, unreduced products in `wide`.
    fn multiply(&mut self, a: &[Block], b: &[Block]) {
        slice(a, &mut self.a);
        slice(b, &mut self.b);
        mul128(&self.a, &self.b, &mut self.wide, &mut self.scratch);
    }
}

fn slice(values: &[Block], slices: &mut Square) {
    if let Ok(square) = values.try_into() {
        return transpose_square(square, slices);
    }
    let mut padded = [Block::ZERO; 128];
    padded[..values.len()].copy_from_slice(values);
    transpose_square(&padded, slices);
}

fn reduce(wide: &mut [Block; 256]) -> &Square {
    // Fold first the few terms that land above x^127 again; the rest is then one pass.
    for i in 121..128 {
        for shift in [1, 2, 7] {
            if i + shift >= 128 {
                wide[i + shift] ^= wide[128 + i];
            }
        }
    }
    let [low, high] = bytemuck::cast_mut::<_, [Square; 2]>(wide);
    let term = |i: usize, shift: usize| if i >= shift { high[i - shift] } else { Block::ZERO };
    for i in 0..7 {
        low[i] ^= high[i] ^ term(i, 1) ^ term(i, 2);
    }
    for i in 7..128 {
        low[i] ^= high[i] ^ high[i - 1] ^ high[i - 2] ^ high[i - 7];
    }
    low
}

/// Defines the product of polynomials of `2 * $half` coefficients from that of `$half`.
macro_rules! level {
    ($inline:meta, $name:ident, $half:literal, $inner:ident) => {
        #[$inline]
        fn $name(a: &[Block], b: &[Block], out: &mut [Block], scratch: &mut [Block]) {
            karatsuba::<$half>(a, b, out, scratch, $inner);
        }
    };
}

level!(inline(never), mul128, 64, mul64);
level!(inline(never), mul64, 32, mul32);
level!(inline(never), mul32, 16, mul16);
level!(inline(never), mul16, 8, mul8);

/// `a` and `b` have `2 * HALF` coefficients and `out` twice that; `scratch` has room for `8 * HALF`.
#[inline(always)]
fn karatsuba<const HALF: usize>(
    a: &[Block],
    b: &[Block],
    out: &mut [Block],
    scratch: &mut [Block],
    inner: impl Fn(&[Block], &[Block], &mut [Block], &mut [Block]),
) {
    let (a, b, out) = (&a[..2 * HALF], &b[..2 * HALF], &mut out[..4 * HALF]);
    let (sums, scratch) = scratch.split_at_mut(2 * HALF);
    let (middle, scratch) = scratch.split_at_mut(2 * HALF);
    for i in 0..HALF {
        (sums[i], sums[HALF + i]) = (a[i] ^ a[HALF + i], b[i] ^ b[HALF + i]);
    }
    inner(&sums[..HALF], &sums[HALF..], middle, scratch);
    inner(&a[..HALF], &b[..HALF], &mut out[..2 * HALF], scratch);
    inner(&a[HALF..], &b[HALF..], &mut out[2 * HALF..], scratch);
    for i in 0..HALF {
        let shared = out[HALF + i] ^ out[2 * HALF + i];
        out[HALF + i] = shared ^ out[i] ^ middle[i];
        out[2 * HALF + i] = shared ^ out[3 * HALF + i] ^ middle[HALF + i];
    }
}

/// The last level has its own scratch, so that it stays in registers.
#[inline(never)]
fn mul8(a: &[Block], b: &[Block], out: &mut [Block], _scratch: &mut [Block]) {
    karatsuba::<4>(a, b, out, &mut [Block::ZERO; 16], mul4);
}

#[inline(always)]
fn mul4(a: &[Block], b: &[Block], out: &mut [Block], _scratch: &mut [Block]) {
    let mut product = [Block::ZERO; 8];
    for i in 0..4 {
        for j in 0..4 {
            product[i + j] ^= a[i] & b[j];
        }
    }
    out.copy_from_slice(&product);
}
