//! AES-128 as a public random permutation, and the hash that OT builds on it.

use crate::{Block, kernels};

/// AES-128 under one public key, in constant time. Software backends work on eight blocks at once.
#[derive(Clone)]
pub struct FixedKeyAes(kernels::Aes);

impl FixedKeyAes {
    /// Expands `key`. It is taken to be public, and is not wiped.
    pub fn new(key: Block) -> Self {
        Self((kernels::best().aes)(key))
    }

    /// Encrypts each block in place.
    #[inline]
    pub fn encrypt_many(&self, blocks: &mut [Block]) {
        (self.0)(blocks);
    }
}

/// The tweakable circular correlation robust hash `H(x, i) = π(π(x) ^ i) ^ π(x)` of Guo, Katz, Wang
/// and Yu (ePrint 2019/074), where `π` is [`FixedKeyAes`].
#[derive(Clone)]
pub struct GateHash(FixedKeyAes);

impl GateHash {
    /// `key` is public, and should be new in each session.
    pub fn new(key: Block) -> Self {
        Self(FixedKeyAes::new(key))
    }

    /// Replaces each block with its hash under the tweak of the same index.
    pub fn hash_many(&self, blocks: &mut [Block], tweaks: &[Block]) {
        const BATCH: usize = 64;
        assert_eq!(blocks.len(), tweaks.len());
        let mut outer = [Block::ZERO; BATCH];
        for (inner, tweaks) in blocks.chunks_mut(BATCH).zip(tweaks.chunks(BATCH)) {
            let outer = &mut outer[..inner.len()];
            self.0.encrypt_many(inner);
            for ((outer, inner), tweak) in outer.iter_mut().zip(&*inner).zip(tweaks) {
                *outer = *inner ^ *tweak;
            }
            self.0.encrypt_many(outer);
            for (inner, outer) in inner.iter_mut().zip(outer) {
                *inner ^= *outer;
            }
        }
    }
}
