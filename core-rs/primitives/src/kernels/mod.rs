//! The portable kernels.

use aes::cipher::{Array, BlockCipherEncrypt, KeyInit};
use zeroize::Zeroize;

use crate::gf128::times_x;
use crate::gf256::POWERS;
use crate::{Block, Prg};

pub const MIN_TERMS_A_TASK: usize = 2048;

#[derive(Clone, Zeroize)]
pub struct ChaChaKey {
    words: [u32; 8],
    nonce: u64,
    rounds: u32,
}

impl ChaChaKey {
    pub fn new(key: &[u8; 32], nonce: u64, rounds: u32) -> Self {
        Self { words: bytemuck::cast(*key), nonce, rounds }
    }

    fn block(&self, counter: u64) -> [u32; 16] {
        let mut input = [0; 16];
        input[..4].copy_from_slice(&bytemuck::cast::<_, [u32; 4]>(*b"expand 32-byte k"));
        input[4..12].copy_from_slice(&self.words);
        input[12..].copy_from_slice(&bytemuck::cast::<_, [u32; 4]>([counter, self.nonce]));
        let mut x = input;
        for _ in 0..self.rounds / 2 {
            for step in 0..2 {
                for a in 0..4 {
                    let [b, c, d] = [1, 2, 3].map(|row| 4 * row + (a + row * step) % 4);
                    for (p, q, r, bits) in
                        [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)]
                    {
                        x[p] = x[p].wrapping_add(x[q]);
                        x[r] = (x[r] ^ x[p]).rotate_left(bits);
                    }
                }
            }
        }
        std::array::from_fn(|i| x[i].wrapping_add(input[i]))
    }
}

pub fn chacha_stream(key: &ChaChaKey, counter: u64, out: &mut [[u8; 64]]) {
    for (out, counter) in out.iter_mut().zip(counter..) {
        *out = bytemuck::cast(key.block(counter));
    }
}

pub fn chacha_expand<const N: usize>(seeds: &[Block], out: &mut [[Block; N]]) {
    for (out, seed) in out.iter_mut().zip(seeds) {
        let key = ChaChaKey::new(&bytemuck::cast([seed.to_bytes(), *b"jurat ggm expand"]), 0, 8);
        out.copy_from_slice(&bytemuck::cast::<_, [Block; 4]>(key.block(0))[..N]);
    }
}

#[derive(Clone)]
pub struct Aes(aes::Aes128Enc);

impl Aes {
    pub fn new(key: Block) -> Self {
        Self(aes::Aes128Enc::new(&key.to_bytes().into()))
    }

    pub fn encrypt(&self, blocks: &mut [Block]) {
        self.0.encrypt_blocks(Array::cast_slice_from_core_mut(bytemuck::cast_slice_mut(blocks)));
    }
}

fn mul(a: Block, b: Block) -> Block {
    let (a, b) = (a.to_u128(), b.to_u128());
    Block::from_u128(
        (0..128).rev().fold(0, |sum, i| times_x(sum) ^ (a & (b >> i & 1).wrapping_neg())),
    )
}

pub fn dot(a: &[Block], b: &[Block]) -> Block {
    a.iter().zip(b).fold(Block::ZERO, |sum, (a, b)| sum ^ mul(*a, *b))
}

pub fn mul_many(a: &mut [Block], b: &[Block]) {
    a.iter_mut().zip(b).for_each(|(a, b)| *a = mul(*a, *b));
}

pub fn combine(prg: &mut Prg, values: &[Block]) -> Block {
    values.iter().fold(Block::ZERO, |sum, value| sum ^ mul(prg.block(), *value))
}

pub fn fold_products(prg: &mut Prg, a: &[Block], b: &[Block], c: &[Block]) -> (Block, Block) {
    (0..a.len()).fold(Default::default(), |sums, i| {
        let chi = prg.block();
        (sums.0 ^ mul(chi, mul(a[i], b[i])), sums.1 ^ mul(chi, c[i]))
    })
}

pub fn lift_macs(bytes: &[[Block; 8]], plain: &mut [Block], squared: &mut [Block]) {
    let even: [Block; 8] = std::array::from_fn(|i| POWERS[2 * i]);
    for ((macs, plain), squared) in bytes.iter().zip(plain).zip(squared) {
        (*plain, *squared) = (dot(macs, &POWERS[..8]), dot(macs, &even));
    }
}
