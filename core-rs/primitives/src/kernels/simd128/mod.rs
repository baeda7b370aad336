//! WebAssembly's 128-bit vectors, which have neither AES nor a carry-less multiplier.

use std::arch::wasm32::*;

use super::chacha::{self, Lanes};
use super::{Kernels, Word, soft};
use crate::Block;

mod aes;
mod sbox;

pub const KERNELS: Kernels = Kernels {
    name: "simd128",
    aes: aes::new,
    chacha_stream: chacha::stream::<v128>,
    expand2: chacha::expand::<v128, 2>,
    ..soft::KERNELS
};

impl Lanes for v128 {
    const BLOCKS: usize = 1;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        u32x4_splat(word)
    }

    #[inline(always)]
    fn gather(blocks: &[Block], _stride: usize) -> Self {
        blocks[0].0.0
    }

    #[inline(always)]
    fn block(self, _index: usize) -> Block {
        Block(Word(self))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        u32x4_add(self, other)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        v128_xor(self, other)
    }

    #[inline(always)]
    fn rotate<const BITS: i32>(self) -> Self {
        match BITS {
            16 => u16x8_shuffle::<1, 0, 3, 2, 5, 4, 7, 6>(self, self),
            _ => v128_or(u32x4_shl(self, BITS as u32), u32x4_shr(self, 32 - BITS as u32)),
        }
    }

    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let (low, high) = (u32x4_shuffle::<0, 4, 1, 5>, u32x4_shuffle::<2, 6, 3, 7>);
        let [a, b, c, d] = [low(a, c), high(a, c), low(b, d), high(b, d)];
        [low(a, c), high(a, c), low(b, d), high(b, d)]
    }
}
