//! What the parties send about kits, in the order in which each is first sent. Bits are packed.

use jurat_channel::message;
use jurat_primitives::Block;
use serde::{Deserialize, Serialize};

use crate::shared::OpenedBits;

/// The bytes of bits in any one message.
const BITS: usize = 128 << 10;

/// The prover's `t` for some groups of raw kits, and the seed of their hash.
#[derive(Serialize, Deserialize)]
pub struct KitTerms {
    pub seed: Block,
    #[serde(with = "serde_bytes")]
    pub terms: Vec<u8>,
}
message!(KitTerms, BITS + 24);

/// The verifier's commitment to a batch's σ: each bit's difference from a random committed bit.
#[derive(Serialize, Deserialize)]
pub struct KitProducts(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(KitProducts, BITS + 8);

/// The seed of a batch's test, and the prover's shares of what that opens.
#[derive(Serialize, Deserialize)]
pub struct KitChallenge {
    pub seed: [u8; 32],
    #[serde(with = "serde_bytes")]
    pub shares: Vec<u8>,
}
message!(KitChallenge, BITS + 40);

/// The verifier's shares of the same.
#[derive(Serialize, Deserialize)]
pub struct KitOpenings(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(KitOpenings, BITS + 8);

/// The verifier's salted commitment to the hash of its MACs in all tests.
#[derive(Serialize, Deserialize)]
pub struct KitCommitment(pub [u8; 32]);
message!(KitCommitment, 32);

/// The hash that the prover expects.
#[derive(Serialize, Deserialize)]
pub struct KitExpectation(pub [u8; 32]);
message!(KitExpectation, 32);

/// What opens the commitment.
#[derive(Serialize, Deserialize)]
pub struct KitSalt(pub [u8; 32]);
message!(KitSalt, 32);

/// The prover's shares of a layer's `x + r`.
#[derive(Serialize, Deserialize)]
pub struct LayerShares(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(LayerShares, BITS + 8);

/// The verifier's shares of the same, sent at the same time.
#[derive(Serialize, Deserialize)]
pub struct LayerOpening(pub OpenedBits);
message!(LayerOpening, BITS + 40);
