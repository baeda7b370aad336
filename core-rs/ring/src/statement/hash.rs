//! SHA-2 and HMAC on wires, for public lengths. One compression runs at a time.

use jurat_circuits::{Hash, Machine, bits};
use jurat_tls::Cipher;

const HMAC_PADS: [u8; 2] = [0x36, 0x5c];

#[derive(Clone, Copy)]
pub(super) struct Hasher {
    pub hash: Hash,
}

impl Hasher {
    pub fn new(cipher: Cipher) -> Self {
        match cipher {
            Cipher::Aes128 => Self { hash: Hash::Sha256 },
            Cipher::Aes256 => Self { hash: Hash::Sha384 },
        }
    }

    /// How many blocks hold the end of any message of at most `len` bytes.
    pub fn blocks(self, len: usize) -> usize {
        len / self.hash.block_len() + 1
    }

    pub fn initial_state<M: Machine>(self, m: &M) -> Vec<M::Wire> {
        m.constant_bytes(&self.hash.initial_state())
    }

    pub async fn absorb<M: Machine>(
        self,
        m: &mut M,
        mut state: Vec<M::Wire>,
        blocks: &[M::Wire],
    ) -> Result<Vec<M::Wire>, M::Error> {
        let compression = self.hash.compression();
        for block in blocks.chunks(8 * self.hash.block_len()) {
            state = m.run(&compression, &[&state, block].concat()).await?;
        }
        Ok(state)
    }

    /// The digest of a message of `len` bytes, of which `state` has absorbed all but `rest`.
    pub async fn finish<M: Machine>(
        self,
        m: &mut M,
        state: Vec<M::Wire>,
        rest: &[M::Wire],
        len: usize,
    ) -> Result<Vec<M::Wire>, M::Error> {
        let blocks = [rest, &m.constant_bytes(&self.hash.padding(len))].concat();
        Ok(self.absorb(m, state, &blocks).await?[..8 * self.hash.digest_len()].to_vec())
    }

    /// `key` is no longer than a block.
    pub async fn hmac<M: Machine>(
        self,
        m: &mut M,
        key: &[M::Wire],
        message: &[M::Wire],
    ) -> Result<Vec<M::Wire>, M::Error> {
        let (mut key, mut message) = (key.to_vec(), message.to_vec());
        key.resize(8 * self.hash.block_len(), M::Wire::default());
        for pad in HMAC_PADS {
            let pad = m.constant_bytes(&vec![pad; self.hash.block_len()]);
            let padded = [bits::xor(&key, &pad), message].concat();
            message = self.finish(m, self.initial_state(m), &padded, padded.len() / 8).await?;
        }
        Ok(message)
    }
}
