//! The evaluator's execution (figures B.4 and B.5).
//!
//! Every check here is on what the garbler sent and on masked values that it has seen, so it knows
//! the result beforehand. What comes out of a circuit is never checked, and never branched on.

use std::sync::Arc;

use jurat_channel::{Error, Lane};
use jurat_circuits::bits;
use jurat_primitives::{Block, parallel};
use zeroize::Zeroizing;

use super::stored::{StoredCircuit, StoredWires};
use crate::messages::{
    MaskedGuess, MaskedInput, Release, SignalledInput, Trapdoor, check, well_formed,
};
use crate::recovery::{self, FoundTokens, Tokens};
use crate::spec::BatchSpec;
use crate::{Digest, Function, Secrets, Store, bundle, gates, work};

/// What the evaluator needs for one execution.
pub struct EvaluatorBucket {
    pub(super) spec: Arc<BatchSpec>,
    pub(super) number: usize,
    pub(super) circuits: Vec<StoredCircuit>,
    pub(super) input_mask: Secrets<bool>,
    pub(super) guess_mask: Secrets<bool>,
}

impl EvaluatorBucket {
    /// The function's output, on `input` and on one input of the garbler's choice. `function` and
    /// `store` are those of the preparation.
    pub async fn run(
        self,
        lane: &mut Lane,
        function: Function<'_>,
        store: &dyn Store,
        input: &[bool],
    ) -> Result<Zeroizing<Vec<bool>>, Error> {
        let (spec, shape) = (&*self.spec, &self.spec.main);
        assert_eq!(input.len(), shape.evaluator_bits, "the evaluator's input has the wrong length");
        let masked = bits::xor(input, &self.input_mask);
        lane.send(&MaskedInput { bucket: self.number, bits: bits::to_bytes(&masked) }).await?;
        let SignalledInput { bits: signalled, tags } = lane.recv().await?;
        well_formed::<SignalledInput>(
            signalled.len() == shape.garbler_bytes() && tags.len() == shape.outputs,
        )?;

        let execution = Execution { spec, function, store, signalled };
        let (main, for_recovery) = self.circuits.split_at(spec.parameters.main.size);
        let (mut found, mut locked) = (FoundTokens::new(spec, self.number), Vec::new());
        for group in main.chunks(work::at_once()) {
            for (keys, circuit) in execution.evaluate(lane, group, &masked).await? {
                found.add(&keys, &circuit.locks, &tags);
                locked.push(circuit);
            }
            parallel::yield_now().await;
        }

        let guess = bits::xor(&recovery::bits_of(*found.trapdoor()), &self.guess_mask);
        let guess: Block = bytemuck::pod_read_unaligned(&bits::to_bytes(&guess));
        lane.send(&MaskedGuess(guess)).await?;
        let Trapdoor(trapdoor) = lane.recv().await?;
        let tokens = Tokens::new(spec, self.number, trapdoor);
        check(tokens.tags() == tags, "the tags of the outputs")?;
        for Locked { index, locks, output_keys } in &locked {
            let opened = bundle::commit_output_keys(spec, *index, &tokens.add_to(locks));
            check(opened == *output_keys, "the locks of the outputs")?;
        }

        let (masked, mut votes) = (recovery::bits_of(guess ^ trapdoor), Vec::new());
        for group in for_recovery.chunks(work::at_once()) {
            let evaluated = execution.evaluate(lane, group, &masked).await?;
            votes.extend(evaluated.into_iter().map(|(keys, _)| keys));
        }
        let recovered = recovery::majority(&votes, shape.garbler_bits);
        let inputs = Secrets::new([&recovered, input].concat());
        Ok(found.output(&Secrets::new(function.circuit.evaluate(&inputs))))
    }
}

/// A circuit's locks, and the commitment that they are checked against in the end.
struct Locked {
    index: usize,
    locks: Vec<[Block; 2]>,
    output_keys: Digest,
}

struct Execution<'a> {
    spec: &'a BatchSpec,
    function: Function<'a>,
    store: &'a dyn Store,
    signalled: Vec<u8>,
}

impl Execution<'_> {
    /// The output keys of the next circuits.
    async fn evaluate(
        &self,
        lane: &mut Lane,
        group: &[StoredCircuit],
        masked: &[bool],
    ) -> Result<Vec<(Secrets<Block>, Locked)>, Error> {
        let Self { spec, function, .. } = *self;
        let mut ready = Vec::with_capacity(group.len());
        for kept in group {
            let (record, tables) = kept.load(self.store)?;
            let release = lane.recv().await?;
            self.check_release(kept.index, &record, &release, masked)?;
            ready.push((kept.index, record, tables, release));
        }
        let keys = parallel::map(ready.len(), |place| {
            let (index, record, tables, release) = &ready[place];
            let inputs = bundle::add_mask(&release.labels, &record.mask);
            let circuit = spec.circuit(*index, function);
            let labels = gates::evaluate(circuit, release.gate_key, &inputs, tables);
            bundle::translate(spec, *index, &record.translation, &labels)
        });
        let locked = ready.into_iter().map(|(index, record, _, release)| Locked {
            index,
            locks: release.locks,
            output_keys: record.output_keys,
        });
        Ok(keys.into_iter().zip(locked).collect())
    }

    fn check_release(
        &self,
        index: usize,
        record: &StoredWires,
        release: &Release,
        masked: &[bool],
    ) -> Result<(), Error> {
        let (spec, shape) = (self.spec, self.spec.shape(index));
        let locks = if spec.is_main(index) { shape.outputs } else { 0 };
        well_formed::<Release>(
            release.labels.len() == shape.released() && release.locks.len() == locks,
        )?;
        let gate_key = bundle::commit_gate_key(spec, index, release.gate_key);
        check(gate_key == record.gate_key, "the key of a circuit's gates")?;

        // The proven difference makes these the labels of one input in every good circuit.
        let mut sides = bits::from_bytes(&bits::xor(&self.signalled, &record.difference));
        sides.truncate(shape.garbler_bits);
        sides.extend(masked);
        let oracle = spec.oracle("released", index);
        let committed =
            release.labels.iter().zip(sides).enumerate().all(|(wire, (&label, side))| {
                oracle.of_label(wire, label) == record.released[wire][usize::from(side)]
            });
        check(committed, "an input label")
    }
}
