//! Cheating recovery (figure B.5).
//!
//! For each output the garbler has two tokens, `R` for zero and `R ^ D` for one, and locks them
//! under the output's keys in every circuit of the bucket. Circuits that disagree so give the
//! evaluator the trapdoor `D`, and the recovery circuit trades `D` for the garbler's input.
//!
//! The evaluator cannot object to a lock that did not open, because which locks it tried depends on
//! its input. It checks all of them at the end, when the garbler has revealed `D`.

use jurat_circuits::bits;
use jurat_primitives::Block;
use subtle::{Choice, ConditionallySelectable, ConstantTimeEq, ConstantTimeGreater};
use zeroize::Zeroizing;

use crate::bundle::is_chosen;
use crate::spec::BatchSpec;
use crate::{Digest, Domain, Secrets};

pub fn bits_of(block: Block) -> Secrets<bool> {
    bits::from_bytes(&block.to_bytes()).into()
}

/// Both tokens of each output. They follow from the trapdoor, so revealing it opens them all.
pub struct Tokens {
    oracle: Domain,
    pairs: Secrets<[Block; 2]>,
}

impl Tokens {
    pub fn new(spec: &BatchSpec, bucket: usize, trapdoor: Block) -> Self {
        let mut prg = spec.oracle("tokens", bucket).prg(&trapdoor.to_bytes());
        let zeros = Secrets::new(prg.blocks(spec.main.outputs));
        let pairs = Secrets::new(zeros.iter().map(|&zero| [zero, zero ^ trapdoor]).collect());
        Self { oracle: spec.oracle("tags", bucket), pairs }
    }

    /// Hashes by which the evaluator knows a token when it has one.
    pub fn tags(&self) -> Vec<[Digest; 2]> {
        let pairs = self.pairs.iter().enumerate();
        pairs.map(|(wire, pair)| pair.map(|token| self.oracle.of_label(wire, token))).collect()
    }

    /// Turns a circuit's output keys into locks, and back.
    pub fn add_to(&self, pairs: &[[Block; 2]]) -> Vec<[Block; 2]> {
        pairs.iter().zip(self.pairs.iter()).map(|(a, b)| [a[0] ^ b[0], a[1] ^ b[1]]).collect()
    }
}

/// The tokens that the evaluator has found. Nothing here branches on them.
pub struct FoundTokens {
    oracle: Domain,
    tokens: Secrets<[Block; 2]>,
    found: Secrets<[u8; 2]>,
}

impl FoundTokens {
    pub fn new(spec: &BatchSpec, bucket: usize) -> Self {
        Self {
            oracle: spec.oracle("tags", bucket),
            tokens: vec![[Block::ZERO; 2]; spec.main.outputs].into(),
            found: vec![[0; 2]; spec.main.outputs].into(),
        }
    }

    /// Tries one circuit's keys. A key that yields no token is passed over.
    pub fn add(&mut self, keys: &[Block], locks: &[[Block; 2]], tags: &[[Digest; 2]]) {
        for (wire, &key) in keys.iter().enumerate() {
            let bit = key.lsb();
            let token = key ^ Block::select(locks[wire], bit);
            let valid = is_chosen(self.oracle.of_label(wire, token), tags[wire], bit).unwrap_u8();
            for (side, hit) in
                [valid & u8::from(!bit), valid & u8::from(bit)].into_iter().enumerate()
            {
                self.tokens[wire][side] = Block::select([self.tokens[wire][side], token], hit == 1);
                self.found[wire][side] |= hit;
            }
        }
    }

    /// The trapdoor if two circuits disagreed, and otherwise zero.
    pub fn trapdoor(&self) -> Zeroizing<Block> {
        let wires = self.tokens.iter().zip(self.found.iter());
        Zeroizing::new(wires.fold(Block::ZERO, |guess, (&[zero, one], found)| {
            Block::select([guess, zero ^ one], found[0] & found[1] == 1)
        }))
    }

    /// What the circuits agreed on, or else `recomputed`. A good circuit finds the right token of
    /// every output, so where only one was found it is that one.
    pub fn output(&self, recomputed: &[bool]) -> Secrets<bool> {
        let disagreed =
            Choice::from(self.found.iter().fold(0, |any, found| any | found[0] & found[1]));
        let outputs = self.found.iter().zip(recomputed).map(|(found, &bit)| {
            u8::conditional_select(&found[1], &u8::from(bit), disagreed).ct_eq(&1).into()
        });
        Secrets::new(outputs.collect())
    }
}

/// The majority of the recovery circuits' outputs, bit by bit.
pub fn majority(outputs: &[Secrets<Block>], bits: usize) -> Secrets<bool> {
    let ones = |bit: usize| outputs.iter().map(|keys| u32::from(keys[bit].lsb())).sum::<u32>();
    Secrets::new((0..bits).map(|bit| ones(bit).ct_gt(&(outputs.len() as u32 / 2)).into()).collect())
}
