//! The evaluator's labels for its encoded masks. They are transferred after the cut and for kept
//! circuits only, so a checked circuit's seed opens nothing that a transfer was used on. One
//! transfer serves a wire in all of a bucket's circuits, so the evaluator has one input in all.

use jurat_mpc::ot::RandomOtSender;
use jurat_primitives::Block;
use subtle::Choice;

use crate::bundle::{Bundle, is_chosen};
use crate::spec::BatchSpec;
use crate::{Digest, Secrets};

/// A run of the extension, which serves several buckets.
pub struct OtExtension {
    pub session: [u8; 32],
    pub count: usize,
}

/// The extension to run before this bucket, if the last one is used up.
pub fn extension_before(spec: &BatchSpec, bucket: usize) -> Option<OtExtension> {
    let each = spec.main.transferred() + spec.recovery.transferred();
    let buckets = RandomOtSender::MAX_COUNT / each;
    bucket.is_multiple_of(buckets).then(|| OtExtension {
        session: spec.oracle.child("extension").hash(bucket as u64, &[]),
        count: each * buckets.min(spec.parameters.executions - bucket),
    })
}

/// Encrypts both labels of each transferred wire under the keys of its OT.
pub fn encrypt(
    spec: &BatchSpec,
    index: usize,
    bundle: &Bundle<'_>,
    keys: &[[Block; 2]],
) -> Vec<[Block; 2]> {
    let oracle = spec.oracle("transfer", index);
    let wires = bundle.transferred_pairs().zip(keys).enumerate();
    let pair = |(wire, (labels, keys)): (usize, ([Block; 2], &[Block; 2]))| {
        [0, 1].map(|bit| labels[bit] ^ oracle.key(wire, keys[bit]))
    };
    wires.map(pair).collect()
}

/// Decrypts the chosen labels, or `None` if one differs from its commitment. Failing shows
/// something of `bits`, but they mask nothing yet, and the whole batch ends.
pub fn decrypt(
    spec: &BatchSpec,
    index: usize,
    (bits, keys): &(Secrets<bool>, Secrets<Block>),
    transfers: &[[Block; 2]],
    commitments: &[[Digest; 2]],
) -> Option<Secrets<Block>> {
    let (pads, labels) = (spec.oracle("transfer", index), spec.oracle("transferred", index));
    let mut valid = Choice::from(1);
    let chosen = bits.iter().enumerate().map(|(wire, &bit)| {
        let label = Block::select(transfers[wire], bit) ^ pads.key(wire, keys[wire]);
        valid &= is_chosen(labels.of_label(wire, label), commitments[wire], bit);
        label
    });
    let chosen = Secrets::new(chosen.collect());
    bool::from(valid).then_some(chosen)
}
