//! Opening garbled outputs.
//!
//! The verifier returns nothing made from its labels, except the decoded value, until it knows that
//! the prover could have named those labels (rule S2). Otherwise a flawed table could make a label
//! depend on a secret wire, and the prover would read the secret from the label's hash. The prover,
//! in turn, uses no value before it has seen that hash (rule P3).

use jurat_channel::{Error, Lane, Message, message};
use jurat_circuits::bits;
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConstantTimeEq};

const MAX_SHORT_BITS: usize = 2048;
const MAX_LONG_BYTES: usize = 128 << 10;
const WRONG_LABELS: Error = Error::Cheating("the labels of a garbled output");

/// For each wire, the digests of its labels for zero and for one.
#[derive(Serialize, Deserialize)]
pub struct LabelDigests(pub Vec<[[u8; 32]; 2]>);
message!(LabelDigests, 64 * MAX_SHORT_BITS + 8);

/// A decoded value, with the hash of its labels or, for a long one, a commitment to that hash.
#[derive(Serialize, Deserialize)]
pub struct OpenedValue {
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    pub evidence: [u8; 32],
}
message!(OpenedValue, MAX_LONG_BYTES + 40);

/// The colours of the labels for zero.
#[derive(Serialize, Deserialize)]
pub struct Decoding(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(Decoding, MAX_LONG_BYTES + 8);

#[derive(Serialize, Deserialize)]
pub struct ExpectedLabels(pub [u8; 32]);
message!(ExpectedLabels, 32);

#[derive(Serialize, Deserialize)]
pub struct LabelSalt(pub [u8; 32]);
message!(LabelSalt, 32);

/// One round trip, and 64 bytes a wire.
pub(super) async fn short_as_prover(
    lane: &mut Lane,
    wires: &[Block],
    delta: Block,
) -> Result<Vec<u8>, Error> {
    let key = lane.sent_digest();
    let digests = (0..)
        .zip(wires)
        .map(|(i, &zero)| [digest(&key, i, zero), digest(&key, i, zero ^ delta)])
        .collect();
    lane.send(&LabelDigests(digests)).await?;
    let (opened, expected) = receive_value(lane, wires, delta).await?;
    if expected == opened.evidence { Ok(opened.bytes) } else { Err(WRONG_LABELS) }
}

pub(super) async fn short_as_verifier(lane: &mut Lane, labels: &[Block]) -> Result<Vec<u8>, Error> {
    let key = lane.received_digest();
    let LabelDigests(digests) = lane.recv().await?;
    if digests.len() != labels.len() {
        return Err(Error::Malformed(LabelDigests::NAME));
    }
    let mut all_named = Choice::from(1);
    let mut values = Vec::with_capacity(labels.len());
    for ((i, &label), pair) in (0..).zip(labels).zip(&digests) {
        let own = digest(&key, i, label);
        let [zero, one] = pair.map(|digest| digest.ct_eq(&own));
        all_named &= zero ^ one;
        values.push(one.into());
    }
    if !bool::from(all_named) {
        return Err(WRONG_LABELS);
    }
    let opened = OpenedValue { bytes: bits::to_bytes(&values), evidence: hash_all(labels).into() };
    lane.send(&opened).await?;
    Ok(opened.bytes)
}

/// Two round trips, and two bits a wire.
pub(super) async fn long_as_prover(
    lane: &mut Lane,
    wires: &[Block],
    delta: Block,
) -> Result<Vec<u8>, Error> {
    send_decoding(lane, wires).await?;
    let (opened, expected) = receive_value(lane, wires, delta).await?;
    lane.send(&ExpectedLabels(expected.into())).await?;
    let LabelSalt(salt) = lane.recv().await?;
    if commitment(&salt, expected) == opened.evidence {
        Ok(opened.bytes)
    } else {
        Err(WRONG_LABELS)
    }
}

pub async fn long_as_verifier(
    lane: &mut Lane,
    labels: &[Block],
    prg: &mut Prg,
) -> Result<Vec<u8>, Error> {
    let (hash, salt) = (hash_all(labels), prg.bytes());
    let opened = OpenedValue {
        bytes: decode(lane, labels).await?,
        evidence: commitment(&salt, hash).into(),
    };
    lane.send(&opened).await?;
    let ExpectedLabels(expected) = lane.recv().await?;
    if hash != expected {
        return Err(WRONG_LABELS);
    }
    lane.send(&LabelSalt(salt)).await?;
    Ok(opened.bytes)
}

/// Lets the verifier read these wires, and nothing else.
pub async fn send_decoding(lane: &mut Lane, wires: &[Block]) -> Result<(), Error> {
    lane.send(&Decoding(colours(wires))).await
}

pub async fn decode(lane: &mut Lane, labels: &[Block]) -> Result<Vec<u8>, Error> {
    let Decoding(decoding) = lane.recv().await?;
    if 8 * decoding.len() != labels.len() {
        return Err(Error::Malformed(Decoding::NAME));
    }
    Ok(colours(labels).iter().zip(decoding).map(|(colour, decoding)| colour ^ decoding).collect())
}

/// The labels for `bits`, given those for zero.
pub(crate) fn active(wires: &[Block], delta: Block, bits: &[bool]) -> Vec<Block> {
    assert_eq!(wires.len(), bits.len(), "a bit for each wire");
    wires.iter().zip(bits).map(|(&zero, &bit)| zero ^ delta.times_bit(bit)).collect()
}

/// The verifier's answer, and the hash that its labels must have if the answer is true.
async fn receive_value(
    lane: &mut Lane,
    wires: &[Block],
    delta: Block,
) -> Result<(OpenedValue, blake3::Hash), Error> {
    let opened: OpenedValue = lane.recv().await?;
    if 8 * opened.bytes.len() != wires.len() {
        return Err(Error::Malformed(OpenedValue::NAME));
    }
    let expected = hash_all(&active(wires, delta, &bits::from_bytes(&opened.bytes)));
    Ok((opened, expected))
}

fn colours(labels: &[Block]) -> Vec<u8> {
    bits::to_bytes(&labels.iter().map(|label| label.lsb()).collect::<Vec<_>>())
}

/// Keyed with the transcript, so that a guess of a label serves for one wire of one opening.
fn digest(key: &blake3::Hash, index: u128, label: Block) -> [u8; 32] {
    let input = [index.to_le_bytes(), label.to_bytes()];
    blake3::keyed_hash(key.as_bytes(), input.as_flattened()).into()
}

fn hash_all(labels: &[Block]) -> blake3::Hash {
    blake3::keyed_hash(b"jurat 1 hash of all of an output", bytemuck::cast_slice(labels))
}

fn commitment(salt: &[u8; 32], hash: blake3::Hash) -> blake3::Hash {
    let mut hasher = blake3::Hasher::new_derive_key("jurat 1 label commitment");
    hasher.update(salt).update(hash.as_bytes()).finalize()
}
