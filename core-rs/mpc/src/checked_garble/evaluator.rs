//! The prover on the live connection. It evaluates a stage, computes each gate's `c`, and compares
//! their hash with the verifier's once, at the stage's end. Only then do colours become shares `p`.
//!
//! The check covers colours only. The verifier can make a label's other bits depend on secret
//! wires and still pass, so no label, and nothing made from one but its colour, leaves this module.

use std::ops::BitXor;

use jurat_channel::{Error, Lane, Message};
use jurat_circuits::{Backend, Byte, Circuit, Machine};
use jurat_primitives::Block;
use jurat_primitives::gates::{GateEvaluator, table_len};

use super::rows::{Checker, Gate, StageHash};
use super::{Checks, Finished, Inputs, NO_AES, ShareLabels, transfer_pad};
use crate::garble::{InputLabels, Joint, Output, TableChunk, Tables, concat, masks_of, split};
use crate::ot::Secrets;
use crate::shared::{low_bits, output};

const SAME_RUN: &str = "the live run repeats the prepared one";
const WRONG_COLOUR: Error = Error::Cheating("the colour of an input's label");

/// A wire's active label. No caller can read it.
#[derive(Clone, Copy, Default)]
pub struct Label(Block);

impl BitXor for Label {
    type Output = Self;
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

/// The prover's live machine.
pub struct Evaluator<'a> {
    lane: &'a mut Lane,
    tables: Tables,
    checks: Checks,
    stage: StageHash,
    masks: std::iter::Copied<std::slice::Iter<'a, Block>>,
    opened: Vec<Vec<u8>>,
}

impl<'a> Evaluator<'a> {
    /// Receives the labels of both shares. `own_share` and `masks` are the MACs, in the proof, of
    /// commitments that have been sent.
    pub async fn start(
        lane: &'a mut Lane,
        session: &[u8; 32],
        tables: Tables,
        checks: Checks,
        own_share: &[Block],
        masks: &'a [Block],
    ) -> Result<(Self, Inputs<Label>), Error> {
        assert_eq!(own_share.len(), checks.share_bits, "a commitment for each bit");
        let ShareLabels { prover, verifier } = lane.recv().await?;
        if prover.len() != checks.share_bits || verifier.len() != checks.share_bits {
            return Err(Error::Malformed(ShareLabels::NAME));
        }
        // Both labels of a pair are checked, so that a refusal says nothing of the share.
        if prover.iter().any(|[zero, one]| zero.lsb() || !one.lsb()) {
            return Err(WRONG_COLOUR);
        }
        let chosen = |(i, (&[zero, one], &mac)): (usize, (&[Block; 2], &Block))| {
            Label(zero ^ (zero ^ one).times_bit(mac.lsb()) ^ transfer_pad(session, i, mac))
        };
        let inputs = Inputs {
            prover: prover.iter().zip(own_share).enumerate().map(chosen).collect(),
            verifier: verifier.into_iter().map(Label).collect(),
        };
        let (stage, masks) = (StageHash::new(), masks.iter().copied());
        Ok((Self { lane, tables, checks, stage, masks, opened: Vec::new() }, inputs))
    }

    /// Checks the last stage. `wires` are those that the program returns. It sends nothing.
    pub fn finish(mut self, wires: &[Label]) -> Result<Finished, Error> {
        let shared = self.end_stage(wires)?;
        assert!(self.checks.stages.is_empty(), "{SAME_RUN}");
        if !self.tables.is_used_up() {
            return Err(Error::Malformed(TableChunk::NAME));
        }
        Ok(Finished { shared, opened: self.opened })
    }

    /// The only way from labels to shared bits. After one failure no stage passes.
    fn end_stage(&mut self, wires: &[Label]) -> Result<Secrets<Block>, Error> {
        let hash = self.stage.end();
        let Some(stage) = self.checks.stages.pop_front().filter(|stage| hash == stage.hash) else {
            self.checks.stages.clear();
            return Err(Error::Cheating("the gates that the verifier garbled"));
        };
        let mut shared = stage.outputs;
        assert_eq!(shared.len(), wires.len(), "{SAME_RUN}");
        shared.iter_mut().zip(wires).for_each(|(key, wire)| *key = key.with_lsb(wire.0.lsb()));
        Ok(shared)
    }
}

impl Machine for Evaluator<'_> {
    type Wire = Label;
    type Error = Error;

    /// Both constants have the label zero, and differ in their λ.
    fn one(&self) -> Label {
        Label::default()
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Label]) -> Result<Vec<Label>, Error> {
        let mut outputs = Vec::new();
        for inputs in inputs.chunks(circuit.input_count()) {
            let mut instance = Instance {
                evaluator: GateEvaluator::new(self.tables.shards.key()),
                tables: &mut self.tables,
                checker: Checker::new(&self.checks.delta),
                gates: self.checks.gates.pop_front().expect(SAME_RUN),
                values: Secrets::new(vec![0; circuit.and_count()]),
                done: 0,
            };
            let inputs = Secrets::new(inputs.iter().map(|label| label.0).collect());
            outputs.extend(circuit.run(&mut instance, &inputs).into_iter().map(Label));
            self.stage.add(&instance.values);
            if instance.done < circuit.and_count() {
                return Err(Error::Malformed(TableChunk::NAME));
            }
        }
        Ok(outputs)
    }

    async fn sub_bytes(&mut self, _: &mut [Byte<Label>]) -> Result<(), Error> {
        Err(NO_AES)
    }
}

impl Joint for Evaluator<'_> {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<Label>, Error> {
        let InputLabels(labels) = self.lane.recv().await?;
        if labels.len() != bits.len() {
            return Err(Error::Malformed(InputLabels::NAME));
        }
        if labels.iter().zip(bits).any(|(label, &bit)| label.lsb() != bit) {
            return Err(WRONG_COLOUR);
        }
        Ok(labels.into_iter().map(Label).collect())
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, Label>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        let shared = self.end_stage(&concat(&outputs))?;
        let mut masks = Secrets::new(low_bits(&Secrets::new(masks_of(&outputs, &mut self.masks))));
        let recorded = output::as_prover(self.lane, &self.checks.delta, &shared, &masks).await?;
        masks.iter_mut().zip(&recorded).for_each(|(mask, recorded)| *mask ^= recorded);
        self.opened.push(recorded);
        Ok(split(&outputs, &masks))
    }
}

struct Instance<'a> {
    evaluator: GateEvaluator,
    tables: &'a mut Tables,
    checker: Checker,
    gates: Secrets<Gate>,
    /// Each gate's `c`.
    values: Secrets<u64>,
    /// The gates that had a table.
    done: usize,
}

impl Backend for Instance<'_> {
    type Wire = Block;

    fn one(&self) -> Block {
        Block::ZERO
    }

    fn and_many(&mut self, x: &[Block], y: &[Block], z: &mut [Block]) {
        let Some(tables) = self.tables.next(table_len(z.len())) else { return };
        let range = self.done..self.done + z.len();
        self.done = range.end;
        let (gates, values) = (&self.gates[range.clone()], &mut self.values[range]);
        self.evaluator.and_many_with_spare(x, y, z, tables, values);
        for (i, value) in values.iter_mut().enumerate() {
            *value = self.checker.value(gates[i], [x[i], y[i], z[i]], *value);
        }
    }
}
