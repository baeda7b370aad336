//! The messages, in the order in which they are first sent. The receiver checks every length.

use jurat_channel::{Error, Message, message};
use jurat_primitives::Block;
use serde::{Deserialize, Serialize};

use crate::bundle::{Commitments, Seed};
use crate::{Digest, MAX_BITS, MAX_EXECUTIONS, raw};

/// Circuits in one [`BundleDigests`].
pub const DIGESTS_AT_ONCE: usize = 16;
pub const TABLE_PIECE: usize = 256 << 10;
/// Room for the lengths and small fields of a message.
const SLACK: usize = 64;

/// The digest of the batch's spec, and the evaluator's commitments to its cut and its challenge.
#[derive(Serialize, Deserialize)]
pub struct BatchStart {
    pub spec: Digest,
    pub cut: Digest,
    pub challenge: Digest,
}
message!(BatchStart, 96);

#[derive(Serialize, Deserialize)]
pub struct BundleDigests(#[serde(with = "raw")] pub Vec<Digest>);
message!(BundleDigests, SLACK + 32 * DIGESTS_AT_ONCE);

/// Shows a garbler that is still at work that the evaluator is there, and ends the preparation.
#[derive(Serialize, Deserialize)]
pub struct Receipt;
message!(Receipt, 0);

#[derive(Serialize, Deserialize)]
pub struct CutSeed(pub [u8; 32]);
message!(CutSeed, 32);

/// For each bucket, the hash of what the garbler claims of its signals.
#[derive(Serialize, Deserialize)]
pub struct ClaimDigests(#[serde(with = "raw")] pub Vec<Digest>);
message!(ClaimDigests, SLACK + 32 * MAX_EXECUTIONS);

#[derive(Serialize, Deserialize)]
pub struct ChallengeSeed(pub [u8; 32]);
message!(ChallengeSeed, 32);

#[derive(Serialize, Deserialize)]
pub struct CheckedSeeds(#[serde(with = "raw")] pub Vec<Seed>);
message!(CheckedSeeds, 16 << 10);

/// A circuit of a bucket. Its tables follow.
#[derive(Serialize, Deserialize)]
pub struct KeptBundle {
    pub commitments: Commitments,
    /// Its signals plus those of the bucket's first circuit.
    #[serde(with = "serde_bytes")]
    pub difference: Vec<u8>,
    /// The challenged half of each split.
    #[serde(with = "serde_bytes")]
    pub opening: Vec<u8>,
    /// Both labels of each transferred wire, under the keys of its transfer.
    #[serde(with = "raw")]
    pub transfers: Vec<[Block; 2]>,
}
message!(KeptBundle, 320 * MAX_BITS);

#[derive(Serialize, Deserialize)]
pub struct TablePiece(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(TablePiece, SLACK + TABLE_PIECE);

/// The evaluator's input plus its mask.
#[derive(Serialize, Deserialize)]
pub struct MaskedInput {
    pub bucket: usize,
    #[serde(with = "serde_bytes")]
    pub bits: Vec<u8>,
}
message!(MaskedInput, SLACK + MAX_BITS / 8);

/// The garbler's input plus the first circuit's signals, and the tags of the tokens.
#[derive(Serialize, Deserialize)]
pub struct SignalledInput {
    #[serde(with = "serde_bytes")]
    pub bits: Vec<u8>,
    #[serde(with = "raw")]
    pub tags: Vec<[Digest; 2]>,
}
message!(SignalledInput, SLACK + 65 * MAX_BITS);

/// One circuit's gate key, input labels and locks. A recovery circuit has no locks.
#[derive(Serialize, Deserialize)]
pub struct Release {
    pub gate_key: Block,
    #[serde(with = "raw")]
    pub labels: Vec<Block>,
    #[serde(with = "raw")]
    pub locks: Vec<[Block; 2]>,
}
message!(Release, SLACK + 64 * MAX_BITS);

/// The trapdoor or zero, plus the evaluator's mask.
#[derive(Serialize, Deserialize)]
pub struct MaskedGuess(pub Block);
message!(MaskedGuess, 16);

#[derive(Serialize, Deserialize)]
pub struct Trapdoor(pub Block);
message!(Trapdoor, 16);

pub fn well_formed<M: Message>(holds: bool) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Malformed(M::NAME)) }
}

pub fn check(holds: bool, what: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Cheating(what)) }
}
