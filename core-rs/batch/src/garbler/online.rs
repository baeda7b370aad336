//! The garbler's execution (figures B.4 and B.5).

use std::sync::Arc;

use jurat_channel::{Error, Lane};
use jurat_circuits::bits;
use jurat_primitives::Block;
use zeroize::Zeroizing;

use crate::Secrets;
use crate::bundle::{Bundle, Seed};
use crate::messages::{MaskedGuess, MaskedInput, Release, SignalledInput, Trapdoor, well_formed};
use crate::recovery::{self, Tokens};
use crate::spec::BatchSpec;

/// What the garbler needs for one execution.
pub struct GarblerBucket {
    pub(super) spec: Arc<BatchSpec>,
    pub(super) number: usize,
    pub(crate) indexes: Vec<usize>,
    pub(super) seeds: Secrets<Seed>,
    pub(crate) trapdoor: Zeroizing<Block>,
}

impl GarblerBucket {
    /// Lets the evaluator compute the function, in two round trips. The garbler learns nothing.
    pub async fn run(self, lane: &mut Lane, input: &[bool]) -> Result<(), Error> {
        let spec = &*self.spec;
        assert_eq!(input.len(), spec.main.garbler_bits, "the garbler's input has the wrong length");
        let MaskedInput { bucket, bits: masked } = lane.recv().await?;
        if bucket != self.number {
            return Err(Error::Malformed("the bucket's number"));
        }
        well_formed::<MaskedInput>(masked.len() == spec.main.evaluator_bits.div_ceil(8))?;

        let tokens = Tokens::new(spec, self.number, *self.trapdoor);
        let first = Bundle::splits(spec, self.indexes[0], &self.seeds[0]);
        let signalled = bits::xor(&Secrets::new(bits::to_bytes(input)), &first.signals);
        lane.send(&SignalledInput { bits: signalled, tags: tokens.tags() }).await?;
        let (size, masked) = (spec.parameters.main.size, bits::from_bytes(&masked));
        for bundle in (0..size).map(|place| self.bundle(place)) {
            let (labels, locks) =
                (bundle.release(input, &masked), tokens.add_to(&bundle.output_keys));
            lane.send(&Release { gate_key: *bundle.gate_key, labels, locks }).await?;
        }

        // The trapdoor is worthless once the evaluator's guess is fixed, and not before.
        let MaskedGuess(guess) = lane.recv().await?;
        lane.send(&Trapdoor(*self.trapdoor)).await?;
        let masked = recovery::bits_of(guess ^ *self.trapdoor);
        for bundle in (size..self.indexes.len()).map(|place| self.bundle(place)) {
            let labels = bundle.release(input, &masked);
            lane.send(&Release { gate_key: *bundle.gate_key, labels, locks: Vec::new() }).await?;
        }
        Ok(())
    }

    pub(crate) fn bundle(&self, place: usize) -> Bundle<'_> {
        Bundle::new(&self.spec, self.indexes[place], &self.seeds[place])
    }
}
