//! The random oracle behind every commitment, and constant-time helpers for its outputs.

use jurat_primitives::{Block, Prg};
use subtle::{Choice, ConstantTimeEq};

/// 256 bits, because the garbler must not find collisions.
pub type Digest = [Block; 2];

/// An oracle of its own for one purpose.
#[derive(Clone, Copy)]
pub struct Oracle([u8; 32]);

impl Oracle {
    pub fn new(session: &[u8; 32]) -> Self {
        Self(blake3::derive_key("jurat 1 batch", session))
    }

    pub fn child(&self, purpose: &str) -> Self {
        Self(self.bytes(u64::MAX, &[purpose.as_bytes()]))
    }

    /// The parts are simply joined, so their lengths must be fixed.
    pub fn digest(&self, index: usize, parts: &[&[u8]]) -> Digest {
        bytemuck::cast(self.bytes(index as u64, parts))
    }

    /// A label is unpredictable, so its hash hides it without a salt.
    pub fn of_label(&self, index: usize, label: Block) -> Digest {
        let input = [Block::from_u128(index as u128), label];
        bytemuck::cast(*blake3::keyed_hash(&self.0, bytemuck::bytes_of(&input)).as_bytes())
    }

    pub fn prg(&self, seed: &[u8]) -> Prg {
        Prg::new(self.bytes(0, &[seed]))
    }

    /// An oracle, or a session id, for one of many instances.
    pub fn nth(&self, index: usize) -> Self {
        Self(self.bytes(index as u64, &[]))
    }

    pub fn id(&self) -> &[u8; 32] {
        &self.0
    }

    fn bytes(&self, index: u64, parts: &[&[u8]]) -> [u8; 32] {
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher.update(&index.to_le_bytes());
        for part in parts {
            hasher.update(part);
        }
        hasher.finalize().into()
    }
}

pub fn select([zero, one]: [Block; 2], bit: bool) -> Block {
    zero ^ (zero ^ one).times_bit(bit)
}

/// Whether `digest` is the one of the pair that the secret `bit` names.
pub fn is_chosen(digest: Digest, [zero, one]: [Digest; 2], bit: bool) -> Choice {
    digest.ct_eq(&[0, 1].map(|half| select([zero[half], one[half]], bit)))
}

pub fn xor(a: &[u8], b: &[u8]) -> Vec<u8> {
    a.iter().zip(b).map(|(a, b)| a ^ b).collect()
}
