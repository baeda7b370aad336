//! The portable backend. Its field kernels are written in block operations, so they are also the
//! vector code for targets without a carry-less multiplier.

use std::sync::Arc;

use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};

use super::chacha::{self, Lanes};
use super::{Aes, Kernels};
use crate::Block;

mod buckets;
mod lift;
mod scalar;
mod sliced;

pub const KERNELS: Kernels = Kernels {
    name: "portable",
    min_terms_a_task: 2048,
    aes,
    chacha_stream: chacha::stream::<[u32; 4]>,
    expand2: chacha::expand::<[u32; 4], 2>,
    mul: scalar::mul,
    mul_many: sliced::mul_many,
    dot: sliced::dot,
    fold_products: buckets::fold_products,
    lift_macs: lift::lift_macs,
};

fn aes(key: Block) -> Aes {
    let cipher = aes::Aes128Enc::new(&key.to_bytes().into());
    Arc::new(move |blocks| {
        cipher.encrypt_blocks(Array::cast_slice_from_core_mut(bytemuck::cast_slice_mut(blocks)));
    })
}

impl Lanes for [u32; 4] {
    const BLOCKS: usize = 1;

    #[inline(always)]
    fn splat(word: u32) -> Self {
        [word; 4]
    }

    #[inline(always)]
    fn gather(blocks: &[Block], _stride: usize) -> Self {
        bytemuck::cast(blocks[0])
    }

    #[inline(always)]
    fn block(self, _index: usize) -> Block {
        bytemuck::cast(self)
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i].wrapping_add(other[i]))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        std::array::from_fn(|i| self[i] ^ other[i])
    }

    #[inline(always)]
    fn rotate<const BITS: i32>(self) -> Self {
        self.map(|word| word.rotate_left(BITS as u32))
    }

    #[inline(always)]
    fn transpose(rows: [Self; 4]) -> [Self; 4] {
        std::array::from_fn(|i| rows.map(|row| row[i]))
    }
}
