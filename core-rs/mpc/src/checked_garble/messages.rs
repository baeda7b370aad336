use jurat_channel::message;
use jurat_primitives::Block;
use serde::{Deserialize, Serialize};

use crate::shared::BitDifferences;

/// The prover's part in the challenges for the products.
#[derive(Serialize, Deserialize)]
pub struct ProductNonce(pub [u8; 32]);
message!(ProductNonce, 32);

/// What the check needs for the AND gates of one instance of a component.
#[derive(Serialize, Deserialize)]
pub struct GateRows {
    /// For each gate, λz and then λx·λy.
    pub commitments: BitDifferences,
    /// For each gate, Tx and then Ty.
    #[serde(with = "serde_bytes")]
    pub rows: Vec<u8>,
}
message!(GateRows, 2 << 20);

#[derive(Serialize, Deserialize)]
pub struct GatesEnd {
    /// The two masked sums that prove the products.
    pub sums: [Block; 2],
    /// For each stage, the hash of its gates' `c`.
    pub stages: Vec<[u8; 32]>,
}
message!(GatesEnd, 4 << 10);

#[derive(Serialize, Deserialize)]
pub struct ShareLabels {
    /// For each bit of the prover's share, its labels of zero and one, each under a pad.
    pub prover: Vec<[Block; 2]>,
    /// The active labels of the verifier's share.
    pub verifier: Vec<Block>,
}
message!(ShareLabels, 32 << 10);
