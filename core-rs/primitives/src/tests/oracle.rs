//! The primitives by other people's code.

use aes::cipher::{BlockCipherEncrypt, KeyInit};
use ghash::universal_hash::UniversalHash;
use rand_core::{Rng, SeedableRng};

use crate::Block;

pub fn aes(key: Block, block: Block) -> Block {
    let mut bytes = block.to_bytes().into();
    aes::Aes128::new(&key.to_bytes().into()).encrypt_block(&mut bytes);
    Block::from_bytes(bytes.into())
}

/// GHASH of one block is a product in the same field, with each byte's bits reversed.
pub fn mul(a: Block, b: Block) -> Block {
    let reflect = |bytes: [u8; 16]| bytes.map(u8::reverse_bits);
    let mut ghash = ghash::GHash::new(&reflect(a.to_bytes()).into());
    ghash.update(&[reflect(b.to_bytes()).into()]);
    Block::from_bytes(reflect(ghash.finalize().into()))
}

pub fn dot(a: &[Block], b: &[Block]) -> Block {
    a.iter().zip(b).fold(Block::ZERO, |sum, (a, b)| sum ^ mul(*a, *b))
}

pub fn chacha8(key: [[u8; 16]; 2], stream: u64, counter: u64, len: usize) -> Vec<u8> {
    let mut rng = chacha20::ChaCha8Rng::from_seed(bytemuck::cast(key));
    rng.set_stream(stream);
    rng.set_word_pos(16 * u128::from(counter));
    take(rng, len)
}

pub fn chacha20(key: [u8; 32], len: usize) -> Vec<u8> {
    take(chacha20::ChaCha20Rng::from_seed(key), len)
}

fn take(mut rng: impl Rng, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    rng.fill_bytes(&mut bytes);
    bytes
}
