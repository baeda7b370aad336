//! The one way in which shared bits become an output, in one round trip.
//!
//! The prover sends `p + a`, where `a` is what it adds: a mask, the plaintext, or nothing. The
//! verifier records `p + a + λ`, and only then opens λ. So all that the prover learns is a value
//! that the verifier has recorded, and that the proof must later explain.

use jurat_channel::{Error, Lane, Message, message};
use jurat_primitives::Block;
use serde::{Deserialize, Serialize};

use super::{Delta, OpenedBits, low_bits};

/// The prover's shares of an output, plus what it adds.
#[derive(Serialize, Deserialize)]
pub struct OutputShares(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(OutputShares, (128 << 10) + 8);

/// Returns what the verifier recorded: the bytes of `shared` plus `added`. Every check of the
/// verifier's part in `shared` must have passed.
pub async fn as_prover(
    lane: &mut Lane,
    delta: &Delta,
    shared: &[Block],
    added: &[u8],
) -> Result<Vec<u8>, Error> {
    assert_eq!(shared.len(), 8 * added.len(), "a bit to add for each shared bit");
    let shares = OutputShares(sum(low_bits(shared), added));
    lane.send(&shares).await?;
    let opened = lane.recv::<OpenedBits>().await?.check(delta, shared)?;
    Ok(sum(shares.0, &opened))
}

/// Returns the recorded bytes, which the caller must have proven before it signs. It must already
/// hold the prover's commitments to all that went into them, and to what the prover adds.
pub async fn as_verifier(lane: &mut Lane, shared: &[Block]) -> Result<Vec<u8>, Error> {
    let OutputShares(shares) = lane.recv().await?;
    if 8 * shares.len() != shared.len() {
        return Err(Error::Malformed(OutputShares::NAME));
    }
    let opened = OpenedBits::new(shared);
    let recorded = sum(shares, &opened.bits);
    lane.send(&opened).await?;
    Ok(recorded)
}

fn sum(mut bytes: Vec<u8>, other: &[u8]) -> Vec<u8> {
    bytes.iter_mut().zip(other).for_each(|(byte, other)| *byte ^= other);
    bytes
}
