//! Raw kits, which are right if both parties are honest.
//!
//! `Q(μ + λ) = Q(μ) + Q(λ) + Σ f(λ)·g(μ)·e`, where the sum takes each term both ways round. The
//! prover has the key `k` of each `f(λ)`, and the verifier has the MAC `m = k + f(λ)·Δ`. With `h` a
//! bit of their hash, the prover sends
//!
//! ```text
//! t = h(k) + h(k + Δ) + g(μ)
//! ```
//!
//! Then `h(k)` and `h(m) + f(λ)·t` are shares of `f(λ)·g(μ)`. Each bit of μ is chosen so that one
//! `t` is 0, and need not be sent.
//!
//! Kits are made in groups of up to 128, a multiple of 8. A group's committed bits are a row for
//! each bit of a kit: first λ, and then random bits that become σ. A `u128` has a bit of each kit.

use jurat_primitives::{BitHash, Block};

use super::shape::{Shape, Sum, Term};
use super::{Word, narrow};
use crate::ot::Secrets;

/// The most kits in a group.
pub const GROUP: usize = BitHash::ROW;

/// The prover's side: writes the group's kits, and returns each row of `t`.
pub fn offer(
    shape: &Shape,
    mut hash: BitHash,
    delta: Block,
    keys: &[Block],
    kits: &mut [Word],
) -> Vec<u8> {
    let mut group = Group::new(shape, keys);
    let mut pads = Secrets::new(Vec::with_capacity(2 * shape.sums.len()));
    for sum in &shape.sums {
        let [plain, shifted] = hash.both_rows(group.blocks_of(sum), delta);
        for (i, term) in sum.terms.iter().enumerate() {
            group.add(term, plain[i]);
            match term.defines {
                Some(bit) => group.shares[bit] = plain[i] ^ shifted[i],
                None => pads.push(plain[i] ^ shifted[i]),
            }
        }
    }
    let sums = group.add_own_products();
    let sent = shape.sums.iter().flat_map(|sum| &sum.terms).filter(|term| term.defines.is_none());
    group.write(kits);
    group.pack(sent.zip(pads.iter()).map(|(term, pad)| pad ^ sums[term.other]))
}

/// The verifier's side: writes the group's kits, and returns each row of σ plus the random bits
/// that commit to it.
pub fn answer(
    shape: &Shape,
    mut hash: BitHash,
    offered: &[u8],
    macs: &[Block],
    kits: &mut [Word],
) -> Vec<u8> {
    let mut group = Group::new(shape, macs);
    let committed = Secrets::new(macs.chunks(group.len).map(low_bits).collect());
    group.shares[..shape.operand_bits].copy_from_slice(&committed[..shape.operand_bits]);
    let sums = group.add_own_products();
    let mut offered = offered.chunks(group.len / 8).map(unpack);
    for (sum, own) in shape.sums.iter().zip(sums.iter()) {
        for (term, hashed) in sum.terms.iter().zip(hash.row(group.blocks_of(sum))) {
            let t = if term.defines.is_some() { 0 } else { offered.next().expect("a row of t") };
            group.add(term, hashed ^ own & t);
        }
    }
    group.write(kits);
    group.pack((shape.operand_bits..shape.width()).map(|i| group.shares[i] ^ committed[i]))
}

/// Turns the prover's keys of a group's random bits into those of σ, given what `answer` returned.
pub fn commit(shape: &Shape, delta: Block, differences: &[u8], kits: &mut [Word]) {
    let (delta, row_len) = (narrow(delta) & !1, differences.len() / shape.product_bits);
    for (place, kit) in kits.chunks_mut(shape.width()).enumerate() {
        for (row, key) in kit[shape.operand_bits..].iter_mut().enumerate() {
            let bit = differences[row * row_len + place / 8] >> (place % 8) & 1;
            *key ^= delta & Word::from(bit).wrapping_neg();
        }
    }
}

struct Group<'a> {
    shape: &'a Shape,
    /// How many kits it has.
    len: usize,
    blocks: &'a [Block],
    /// This party's shares: μ and π, or λ and σ.
    shares: Secrets<u128>,
    summed: Secrets<Block>,
}

impl<'a> Group<'a> {
    fn new(shape: &'a Shape, blocks: &'a [Block]) -> Self {
        let len = blocks.len() / shape.width();
        let (shares, summed) = (vec![0; shape.width()].into(), vec![Block::ZERO; len].into());
        Self { shape, len, blocks, shares, summed }
    }

    /// Each kit's key or MAC of `f(λ)`.
    fn blocks_of(&mut self, sum: &Sum) -> &[Block] {
        let row = |bit: usize| &self.blocks[bit * self.len..][..self.len];
        self.summed.copy_from_slice(row(sum.bits[0]));
        for &bit in &sum.bits[1..] {
            self.summed.iter_mut().zip(row(bit)).for_each(|(sum, &block)| *sum ^= block);
        }
        &self.summed
    }

    /// Adds `bits·e` to the shares of the products.
    fn add(&mut self, term: &Term, bits: u128) {
        let products = &mut self.shares[self.shape.operand_bits..];
        term.results.iter().for_each(|&result| products[result] ^= bits);
    }

    /// Adds Q of this party's shares of `r`, and returns each sum of those.
    fn add_own_products(&mut self) -> Secrets<u128> {
        let value = |sum: &Sum| sum.bits.iter().fold(0, |value, &bit| value ^ self.shares[bit]);
        let sums = Secrets::new(self.shape.sums.iter().map(value).collect());
        for (own, sum) in self.shape.sums.iter().enumerate() {
            for term in sum.terms.iter().filter(|term| own < term.other) {
                self.add(term, sums[own] & sums[term.other]);
            }
        }
        sums
    }

    fn write(&self, kits: &mut [Word]) {
        let width = self.shape.width();
        for (bit, (row, shares)) in self.blocks.chunks(self.len).zip(&*self.shares).enumerate() {
            let shares = Block::from_u128(*shares).halves();
            for (place, block) in row.iter().enumerate() {
                let share = shares[place / 64 % 2] >> (place % 64) & 1;
                kits[place * width + bit] = narrow(*block) & !1 | share;
            }
        }
    }

    fn pack(&self, rows: impl Iterator<Item = u128>) -> Vec<u8> {
        let mut bytes = Vec::new();
        rows.for_each(|row| bytes.extend_from_slice(&row.to_le_bytes()[..self.len / 8]));
        bytes
    }
}

fn unpack(row: &[u8]) -> u128 {
    row.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte))
}

fn low_bits(row: &[Block]) -> u128 {
    row.iter().rfold(0, |bits, block| bits << 1 | u128::from(block.lsb()))
}
