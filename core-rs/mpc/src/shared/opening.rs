//! Opening committed bits: the verifier sends them with one hash of the top 63 bits of their MACs.
//! To open a wrong bit it would have to guess the top 63 bits of Δ. No other bit of a key
//! or a MAC is read, so those 63 and the share can be kept in one word.

use jurat_channel::{Error, Message, message};
use jurat_primitives::Block;
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::{Delta, bit_at, holds_bits, low_bits};

/// A running hash of MACs. How they are cut into calls does not matter.
pub struct MacHash(blake3::Hasher);

impl Default for MacHash {
    fn default() -> Self {
        Self(blake3::Hasher::new_derive_key("jurat 1 MACs of the verifier's bits"))
    }
}

impl MacHash {
    /// The verifier adds its MACs.
    pub fn add_macs(&mut self, macs: &[Block]) {
        self.add(macs.len(), |i| macs[i]);
    }

    /// The prover adds the MACs that the verifier has if its bits are `claimed`, which are packed,
    /// one for each key. A key's lowest bit is ignored, so it may be a shared bit.
    pub fn add_keys(&mut self, delta: &Delta, keys: &[Block], claimed: &[u8]) {
        self.add(keys.len(), |i| keys[i] ^ delta.block().times_bit(bit_at(claimed, i)));
    }

    /// Comparing the result, also with 32 bytes, takes constant time.
    pub fn finish(&self) -> blake3::Hash {
        self.0.finalize()
    }

    fn add(&mut self, count: usize, mac: impl Fn(usize) -> Block) {
        // BLAKE3 is several times as fast on pieces of this size.
        const PIECE: usize = 2048;
        let mut tops = Zeroizing::new(Vec::<u64>::with_capacity(count.min(PIECE)));
        for first in (0..count).step_by(PIECE) {
            tops.clear();
            tops.extend((first..count.min(first + PIECE)).map(|i| mac(i).halves()[1] >> 1));
            self.0.update(bytemuck::cast_slice(&tops));
        }
    }
}

/// Committed bits, packed, and the hash of their MACs.
#[derive(Serialize, Deserialize)]
pub struct OpenedBits {
    #[serde(with = "serde_bytes")]
    pub bits: Vec<u8>,
    pub macs: [u8; 32],
}
message!(OpenedBits, (128 << 10) + 40);

impl OpenedBits {
    pub fn new(macs: &[Block]) -> Self {
        let mut hash = MacHash::default();
        hash.add_macs(macs);
        Self { bits: low_bits(macs), macs: hash.finish().into() }
    }

    /// The packed bits, if they are those committed under `keys`. A key's lowest bit is ignored.
    pub fn check(self, delta: &Delta, keys: &[Block]) -> Result<Vec<u8>, Error> {
        if !holds_bits(&self.bits, keys.len()) {
            return Err(Error::Malformed(Self::NAME));
        }
        let mut hash = MacHash::default();
        hash.add_keys(delta, keys, &self.bits);
        if hash.finish() == self.macs {
            Ok(self.bits)
        } else {
            Err(Error::Cheating("the MACs of the verifier's opened bits"))
        }
    }
}
