//! AES-128 as a public random permutation.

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
