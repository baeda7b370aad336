//! Sums of values times public coefficients, with no multiplication: each byte of a coefficient
//! picks a bucket for the value, and the buckets are weighted once at the end.

use super::sliced::Multiplier;
use crate::gf128::pack;
use crate::{Block, Prg};

/// Terms handled at once.
const BATCH: usize = 512;

/// Bytes of the coefficients handled in one pass over a batch, so that their buckets stay cached.
const BYTES_A_PASS: usize = 4;

pub fn fold_products(prg: &mut Prg, a: &[Block], b: &[Block], c: &[Block]) -> (Block, Block) {
    let mut chi = [Block::ZERO; BATCH];
    let mut pairs = [[Block::ZERO; 2]; BATCH];
    let mut multiplier = Multiplier::new();
    let mut buckets = PartialSums::new();
    for ((a, b), c) in a.chunks(BATCH).zip(b.chunks(BATCH)).zip(c.chunks(BATCH)) {
        for start in (0..a.len()).step_by(128) {
            let part = start..a.len().min(start + 128);
            let products = multiplier.products(&a[part.clone()], &b[part.clone()]);
            for ((pair, product), c) in pairs[start..].iter_mut().zip(products).zip(&c[part]) {
                *pair = [*product, *c];
            }
        }
        let chi = &mut chi[..a.len()];
        prg.fill_blocks(chi);
        buckets.add(chi, &pairs);
    }
    buckets.sums().into()
}

/// The partial sums of both results: 256 buckets for each of a coefficient's 16 bytes.
struct PartialSums(Vec<[[Block; 2]; 256]>);

impl PartialSums {
    fn new() -> Self {
        Self(vec![[[Block::ZERO; 2]; 256]; 16])
    }

    fn add(&mut self, chi: &[Block], values: &[[Block; 2]]) {
        let chi: &[[u8; 16]] = bytemuck::cast_slice(chi);
        let passes = &mut self.0.as_chunks_mut::<BYTES_A_PASS>().0[..16 / BYTES_A_PASS];
        for (pass, tables) in passes.iter_mut().enumerate() {
            for (chi, &value) in chi.iter().zip(values) {
                for (table, &byte) in tables.iter_mut().zip(&chi[pass * BYTES_A_PASS..]) {
                    add_to(&mut table[usize::from(byte)], value);
                }
            }
        }
    }

    fn sums(mut self) -> [Block; 2] {
        // Entry `i` is the sum of the values whose coefficient has bit `i` set.
        let mut by_bit = [[Block::ZERO; 2]; 128];
        for (table, by_bit) in self.0.iter_mut().zip(by_bit.as_chunks_mut::<8>().0) {
            for bit in (0..8).rev() {
                let (clear, set) = table.split_at_mut(1 << bit);
                for (clear, set) in clear.iter_mut().zip(set) {
                    add_to(clear, *set);
                    add_to(&mut by_bit[bit], *set);
                }
            }
        }
        std::array::from_fn(|sum| pack(&by_bit.map(|entry| entry[sum])))
    }
}

#[inline(always)]
fn add_to(sums: &mut [Block; 2], values: [Block; 2]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum ^= value);
}
