//! ChaCha with a 64-bit counter and nonce, written once for vectors of any width. Each 32-bit lane
//! computes a ChaCha block of its own.
//!
//! Loops stand where closures would read better, because a closure does not inherit the processor
//! features of the function that this code is inlined into.

use zeroize::Zeroize;

use crate::Block;

const CONSTANT: [u8; 16] = *b"expand 32-byte k";

/// The most 32-bit lanes that a vector has.
const MAX_LANES: usize = 16;

/// All of ChaCha's input but the counter.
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
}

/// A vector of `BLOCKS` blocks, each of four 32-bit lanes.
pub trait Lanes: Copy {
    const BLOCKS: usize;

    fn splat(word: u32) -> Self;
    /// Takes block `i` from `blocks[i * stride]`.
    fn gather(blocks: &[Block], stride: usize) -> Self;
    fn block(self, index: usize) -> Block;
    fn add(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `BITS` is 7, 8, 12 or 16.
    fn rotate<const BITS: i32>(self) -> Self;
    /// Transposes the 4 by 4 matrix of lanes in each block position.
    fn transpose(rows: [Self; 4]) -> [Self; 4];
}

/// Writes the key stream from block `counter` on.
#[inline(always)]
pub fn stream<V: Lanes>(key: &ChaChaKey, mut counter: u64, out: &mut [[u8; 64]]) {
    let mut input = template::<V>(key);
    for out in out.chunks_mut(4 * V::BLOCKS) {
        let mut counters = [[0; MAX_LANES]; 2];
        for (lane, counter) in (counter..).take(4 * V::BLOCKS).enumerate() {
            (counters[0][lane], counters[1][lane]) = (counter as u32, (counter >> 32) as u32);
        }
        let [low, high]: [[Block; MAX_LANES / 4]; 2] = bytemuck::cast(counters);
        (input[12], input[13]) = (V::gather(&low, 1), V::gather(&high, 1));
        scatter::<V, 4>(&permute(&input, key.rounds), bytemuck::cast_slice_mut(out));
        counter += out.len() as u64;
    }
}

/// Writes the first `N` blocks of the ChaCha8 stream whose key is each seed and `salt`.
#[inline(always)]
pub fn expand<V: Lanes, const N: usize>(salt: Block, seeds: &[Block], out: &mut [[Block; N]]) {
    let lanes = 4 * V::BLOCKS;
    let mut input = template::<V>(&ChaChaKey::new(&bytemuck::cast([Block::ZERO, salt]), 0, 8));
    let mut padded = [Block::ZERO; MAX_LANES];
    for (mut seeds, out) in seeds.chunks(lanes).zip(out.chunks_mut(lanes)) {
        if seeds.len() < lanes {
            padded[..seeds.len()].copy_from_slice(seeds);
            seeds = &padded;
        }
        [input[4], input[5], input[6], input[7]] = V::transpose([
            V::gather(seeds, 4),
            V::gather(&seeds[1..], 4),
            V::gather(&seeds[2..], 4),
            V::gather(&seeds[3..], 4),
        ]);
        scatter::<V, N>(&permute(&input, 8), bytemuck::cast_slice_mut(out.as_flattened_mut()));
    }
}

/// The input with a zero counter, in every lane.
#[inline(always)]
fn template<V: Lanes>(key: &ChaChaKey) -> [V; 16] {
    let mut words = [0; 16];
    words[..4].copy_from_slice(&bytemuck::cast::<_, [u32; 4]>(CONSTANT));
    words[4..12].copy_from_slice(&key.words);
    (words[14], words[15]) = (key.nonce as u32, (key.nonce >> 32) as u32);
    let mut input = [V::splat(0); 16];
    for i in 0..16 {
        input[i] = V::splat(words[i]);
    }
    input
}

#[inline(always)]
fn permute<V: Lanes>(input: &[V; 16], rounds: u32) -> [V; 16] {
    let mut x = *input;
    for _ in 0..rounds / 2 {
        quarter_round(&mut x, [0, 4, 8, 12]);
        quarter_round(&mut x, [1, 5, 9, 13]);
        quarter_round(&mut x, [2, 6, 10, 14]);
        quarter_round(&mut x, [3, 7, 11, 15]);
        quarter_round(&mut x, [0, 5, 10, 15]);
        quarter_round(&mut x, [1, 6, 11, 12]);
        quarter_round(&mut x, [2, 7, 8, 13]);
        quarter_round(&mut x, [3, 4, 9, 14]);
    }
    for i in 0..16 {
        x[i] = x[i].add(input[i]);
    }
    x
}

#[inline(always)]
fn quarter_round<V: Lanes>(x: &mut [V; 16], [a, b, c, d]: [usize; 4]) {
    x[a] = x[a].add(x[b]);
    x[d] = x[d].xor(x[a]).rotate::<16>();
    x[c] = x[c].add(x[d]);
    x[b] = x[b].xor(x[c]).rotate::<12>();
    x[a] = x[a].add(x[b]);
    x[d] = x[d].xor(x[a]).rotate::<8>();
    x[c] = x[c].add(x[d]);
    x[b] = x[b].xor(x[c]).rotate::<7>();
}

/// Writes the first `N` blocks of each lane's output, for as many lanes as `out` has room.
#[inline(always)]
fn scatter<V: Lanes, const N: usize>(x: &[V; 16], out: &mut [[u8; 16]]) {
    let len = 4 * V::BLOCKS * N;
    if out.len() == len {
        scatter_all::<V, N>(x, out);
    } else {
        let mut all = [[0; 16]; 4 * MAX_LANES];
        scatter_all::<V, N>(x, &mut all[..len]);
        out.copy_from_slice(&all[..out.len()]);
    }
}

#[inline(always)]
fn scatter_all<V: Lanes, const N: usize>(x: &[V; 16], out: &mut [[u8; 16]]) {
    for (part, words) in x.as_chunks::<4>().0[..N].iter().enumerate() {
        let rows = V::transpose(*words);
        for block in 0..V::BLOCKS {
            for lane in 0..4 {
                out[(4 * block + lane) * N + part] = rows[lane].block(block).to_bytes();
            }
        }
    }
}
