//! The SHA-2 compression function (FIPS 180-4, sections 6.2.2 and 6.4.2).

use std::sync::Arc;

use sha2::block_api::{compress256, compress512};

use crate::bits::swap_bytes;
use crate::cache::component;
use crate::{Bit, Builder, Circuit};

/// Cube roots of the first primes. SHA-256 takes the high halves.
#[rustfmt::skip]
const ROUND_CONSTANTS: [u64; 80] = [
    0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc,
    0x3956c25bf348b538, 0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118,
    0xd807aa98a3030242, 0x12835b0145706fbe, 0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2,
    0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235, 0xc19bf174cf692694,
    0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
    0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5,
    0x983e5152ee66dfab, 0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4,
    0xc6e00bf33da88fc2, 0xd5a79147930aa725, 0x06ca6351e003826f, 0x142929670a0e6e70,
    0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed, 0x53380d139d95b3df,
    0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
    0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30,
    0xd192e819d6ef5218, 0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8,
    0x19a4c116b8d2d0c8, 0x1e376c085141ab53, 0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8,
    0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373, 0x682e6ff3d6b2b8a3,
    0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
    0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b,
    0xca273eceea26619c, 0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178,
    0x06f067aa72176fba, 0x0a637dc5a2c898a6, 0x113f9804bef90dae, 0x1b710b35131c471b,
    0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc, 0x431d67c49c100d4c,
    0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
];

/// Square roots of the first primes. SHA-256 starts from the high halves of the first eight, and
/// SHA-384 from the last eight.
#[rustfmt::skip]
const INITIAL_WORDS: [u64; 16] = [
    0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
    0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
    0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
    0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4,
];

/// The hash of a TLS cipher suite. Its lengths are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hash {
    Sha256,
    Sha384,
}

/// An integer's bits, the least significant first.
pub(crate) type Word = Vec<Bit>;

impl Hash {
    pub const fn digest_len(self) -> usize {
        match self {
            Self::Sha256 => 32,
            Self::Sha384 => 48,
        }
    }

    pub const fn state_len(self) -> usize {
        8 * self.word_len()
    }

    pub const fn block_len(self) -> usize {
        16 * self.word_len()
    }

    pub(crate) const fn word_len(self) -> usize {
        match self {
            Self::Sha256 => 4,
            Self::Sha384 => 8,
        }
    }

    pub(crate) const fn rounds(self) -> usize {
        match self {
            Self::Sha256 => 64,
            Self::Sha384 => 80,
        }
    }

    pub fn initial_state(self) -> Vec<u8> {
        let (sha256, sha384) = INITIAL_WORDS.split_at(8);
        let words = if self == Self::Sha256 { sha256 } else { sha384 };
        words.iter().flat_map(|word| word.to_be_bytes().into_iter().take(self.word_len())).collect()
    }

    /// What follows a message of `length` bytes to fill its last block.
    pub fn padding(self, length: usize) -> Vec<u8> {
        let least = length + 1 + 2 * self.word_len();
        let mut padding = vec![0; least.next_multiple_of(self.block_len()) - length];
        padding[0] = 0x80;
        let end = padding.len();
        padding[end - 8..].copy_from_slice(&(8 * length as u64).to_be_bytes());
        padding
    }

    /// From a state and a block to the next state.
    pub fn compression(self) -> Arc<Circuit> {
        component(format!("compression {self:?}"), |b| {
            let (state, block) = (b.inputs(8 * self.state_len()), b.inputs(8 * self.block_len()));
            compress(b, self, &state, &block)
        })
    }

    /// Compresses whole blocks in the clear, from any state.
    pub(crate) fn compress_bytes(self, state: &[u8], blocks: &[u8]) -> Vec<u8> {
        match self {
            Self::Sha256 => {
                let mut words = std::array::from_fn(|i| u32::from_be_bytes(state.as_chunks().0[i]));
                compress256(&mut words, blocks.as_chunks().0);
                words.iter().flat_map(|word| word.to_be_bytes()).collect()
            }
            Self::Sha384 => {
                let mut words = std::array::from_fn(|i| u64::from_be_bytes(state.as_chunks().0[i]));
                compress512(&mut words, blocks.as_chunks().0);
                words.iter().flat_map(|word| word.to_be_bytes()).collect()
            }
        }
    }

    /// The rotations of sigma 0, sigma 1, Sigma 0 and Sigma 1. The small sigmas' last is a shift.
    const fn rotations(self) -> [[usize; 3]; 4] {
        match self {
            Self::Sha256 => [[7, 18, 3], [17, 19, 10], [2, 13, 22], [6, 11, 25]],
            Self::Sha384 => [[1, 8, 7], [19, 61, 6], [28, 34, 39], [14, 18, 41]],
        }
    }

    pub(crate) fn words(self, bytes: &[Bit]) -> Vec<Word> {
        bytes.chunks(8 * self.word_len()).map(swap_bytes).collect()
    }

    fn round_constant(self, round: usize) -> Word {
        let width = 8 * self.word_len();
        Bit::number(u128::from(ROUND_CONSTANTS[round] >> (64 - width)), width)
    }
}

/// For SHA-256, at most 22,696 ANDs.
pub(crate) fn compress(b: &mut Builder, hash: Hash, state: &[Bit], block: &[Bit]) -> Vec<Bit> {
    let schedule = message_schedule(b, hash, block).into_iter().enumerate();
    let addends: Vec<_> =
        schedule.map(|(round, word)| vec![hash.round_constant(round), word]).collect();
    rounds(b, hash, state, &addends)
}

/// K + W for each round: all of a compression that depends on the block alone.
pub(crate) fn round_inputs(b: &mut Builder, hash: Hash, block: &[Bit]) -> Vec<Word> {
    let schedule = message_schedule(b, hash, block).into_iter().enumerate();
    schedule.map(|(round, word)| b.add(&hash.round_constant(round), &word)).collect()
}

/// The rest, given the words that make up K + W in each round. For SHA-256 and one word a round,
/// 16,248 ANDs.
pub(crate) fn rounds(
    b: &mut Builder,
    hash: Hash,
    state: &[Bit],
    addends: &[Vec<Word>],
) -> Vec<Bit> {
    let [.., big_sigma0, big_sigma1] = hash.rotations();
    let start = hash.words(state);
    let mut v = start.clone();
    for addends in addends {
        let width = v[0].len();
        let choice = (0..width).map(|i| b.select(v[4][i], v[5][i], v[6][i])).collect();
        let majority = (0..width).map(|i| b.majority(v[0][i], v[1][i], v[2][i])).collect();
        let mut terms = addends.clone();
        terms.extend([v[7].clone(), choice, sigma(b, &v[4], big_sigma1, false)]);
        let t1 = sum(b, terms);
        let terms = vec![majority, sigma(b, &v[0], big_sigma0, false)];
        let t2 = sum(b, terms);
        v.rotate_right(1);
        v[4] = b.add(&v[4], &t1);
        v[0] = b.add(&t1, &t2);
    }
    start.iter().zip(&v).flat_map(|(start, end)| swap_bytes(&b.add(start, end))).collect()
}

fn message_schedule(b: &mut Builder, hash: Hash, block: &[Bit]) -> Vec<Word> {
    let [sigma0, sigma1, ..] = hash.rotations();
    let mut w = hash.words(block);
    for t in 16..hash.rounds() {
        let (s0, s1) = (sigma(b, &w[t - 15], sigma0, true), sigma(b, &w[t - 2], sigma1, true));
        w.push(sum(b, vec![w[t - 16].clone(), w[t - 7].clone(), s0, s1]));
    }
    w
}

fn sigma(b: &mut Builder, word: &[Bit], [first, second, third]: [usize; 3], shift: bool) -> Word {
    let width = word.len();
    (0..width)
        .map(|i| {
            let pair = b.xor(word[(i + first) % width], word[(i + second) % width]);
            if shift && i + third >= width { pair } else { b.xor(pair, word[(i + third) % width]) }
        })
        .collect()
}

/// Constants go first, so that they fold into one addend.
fn sum(b: &mut Builder, mut terms: Vec<Word>) -> Word {
    terms.sort_by_key(|word| !word.iter().all(|bit| bit.is_constant()));
    terms.into_iter().reduce(|total, word| b.add(&total, &word)).unwrap_or_default()
}
