//! GF(2^128) with the carry-less multiplier. Each kernel runs on whole vectors, and then on single
//! blocks for what is left.

use super::vectors::{Wide, Xmm};
use crate::gf256::POWERS;
use crate::kernels::chacha::Lanes;
use crate::{Block, Prg};

/// Coefficients drawn at once.
const BATCH: usize = 256;

/// A sum of unreduced products, as Karatsuba's three parts.
#[derive(Clone, Copy)]
struct Sum<V> {
    low: V,
    mixed: V,
    high: V,
}

impl<V: Wide> Sum<V> {
    #[inline(always)]
    fn zero() -> Self {
        Self { low: V::splat(0), mixed: V::splat(0), high: V::splat(0) }
    }

    #[inline(always)]
    fn plus(self, a: V, b: V) -> Self {
        Self {
            low: self.low.xor(a.clmul::<0x00>(b)),
            mixed: self.mixed.xor(a.xor(a.swap_halves()).clmul::<0x00>(b.xor(b.swap_halves()))),
            high: self.high.xor(a.clmul::<0x11>(b)),
        }
    }

    #[inline(always)]
    fn reduce(self) -> V {
        let middle = self.mixed.xor(self.low).xor(self.high);
        self.low.xor(times_x64(middle.xor(times_x64(self.high))))
    }

    /// The sum over all of the vector's blocks.
    #[inline(always)]
    fn total(self) -> Block {
        let (sums, mut total) = (self.reduce(), Block::ZERO);
        for i in 0..V::BLOCKS {
            total ^= sums.block(i);
        }
        total
    }
}

/// The swap leaves the high half at x^0, which is the modulus's lowest term; the multiplication
/// adds the other three.
#[inline(always)]
fn times_x64<V: Wide>(a: V) -> V {
    a.swap_halves().xor(a.clmul::<0x01>(V::broadcast(Block::from_u128(0x86))))
}

#[inline(always)]
fn product<V: Wide>(a: V, b: V) -> V {
    Sum::zero().plus(a, b).reduce()
}

/// How many of `len` blocks fill whole vectors.
#[inline(always)]
fn whole<V: Wide>(len: usize) -> usize {
    len - len % V::BLOCKS
}

#[inline(always)]
pub fn mul(a: Block, b: Block) -> Block {
    product(Xmm::broadcast(a), Xmm::broadcast(b)).block(0)
}

#[inline(always)]
pub fn mul_many<V: Wide>(a: &mut [Block], b: &[Block]) {
    for (a, b) in a.chunks_exact_mut(V::BLOCKS).zip(b.chunks_exact(V::BLOCKS)) {
        product(V::load(a), V::load(b)).store(a);
    }
    for i in whole::<V>(a.len())..a.len() {
        a[i] = mul(a[i], b[i]);
    }
}

#[inline(always)]
pub fn dot<V: Wide>(a: &[Block], b: &[Block]) -> Block {
    let mut sum = Sum::zero();
    for (a, b) in a.chunks_exact(V::BLOCKS).zip(b.chunks_exact(V::BLOCKS)) {
        sum = sum.plus(V::load(a), V::load(b));
    }
    let mut total = sum.total();
    for i in whole::<V>(a.len())..a.len() {
        total ^= mul(a[i], b[i]);
    }
    total
}

#[inline(always)]
pub fn fold_products<V: Wide>(
    prg: &mut Prg,
    a: &[Block],
    b: &[Block],
    c: &[Block],
) -> (Block, Block) {
    let (mut chi, mut totals) = ([Block::ZERO; BATCH], (Block::ZERO, Block::ZERO));
    for ((a, b), c) in a.chunks(BATCH).zip(b.chunks(BATCH)).zip(c.chunks(BATCH)) {
        let chi = &mut chi[..a.len()];
        prg.fill_blocks(chi);
        totals.1 ^= dot::<V>(chi, c);
        mul_many::<V>(chi, a);
        totals.0 ^= dot::<V>(chi, b);
    }
    totals
}

#[inline(always)]
pub fn lift_macs<V: Wide>(bytes: &[[Block; 8]], plain: &mut [Block], squared: &mut [Block]) {
    let split = whole::<V>(bytes.len());
    lift_vectors::<V>(bytes, plain, squared);
    lift_vectors::<Xmm>(&bytes[split..], &mut plain[split..], &mut squared[split..]);
}

#[inline(always)]
fn lift_vectors<V: Wide>(bytes: &[[Block; 8]], plain: &mut [Block], squared: &mut [Block]) {
    let outputs = plain.chunks_exact_mut(V::BLOCKS).zip(squared.chunks_exact_mut(V::BLOCKS));
    for (bytes, (plain, squared)) in bytes.chunks_exact(V::BLOCKS).zip(outputs) {
        let macs = bytes.as_flattened();
        let mut sums = (Sum::zero(), Sum::zero());
        for i in 1..8 {
            let mac = V::gather(&macs[i..], 8);
            sums.0 = sums.0.plus(mac, V::broadcast(POWERS[i]));
            sums.1 = sums.1.plus(mac, V::broadcast(POWERS[2 * i]));
        }
        sums.0.reduce().xor(V::gather(macs, 8)).store(plain);
        sums.1.reduce().xor(V::gather(macs, 8)).store(squared);
    }
}
