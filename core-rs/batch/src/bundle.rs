//! One garbled circuit with its commitments (figure B.2), all made from one seed.
//!
//! Garbling is adaptive: the evaluator holds the tables long before it picks its input. It can use
//! none of them until then, because each circuit's gate hash has a secret key, the paper's λ, which
//! is released together with the labels of the masked input.
//!
//! An output's label is translated into an independent key, whose lowest bit is the output. Both
//! keys are opened in the end, whereas both labels would give away delta and so the garbler's input.

use jurat_circuits::{Circuit, bits};
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use crate::difference::{SPLITS, Splits};
use crate::messages::raw;
use crate::oracle::{Digest, select};
use crate::plan::{Plan, Shape};
use crate::{Secrets, encoding, gates};

pub type Seed = [u8; 32];

/// All that the evaluator sees of a circuit in preparation, but for its tables.
#[derive(Serialize, Deserialize)]
pub struct Commitments {
    /// To both labels of each released wire. The garbler's own are in the order of the signals.
    #[serde(with = "raw")]
    pub released: Vec<[Digest; 2]>,
    #[serde(with = "raw")]
    pub transferred: Vec<[Digest; 2]>,
    #[serde(with = "raw")]
    pub splits: Vec<[Digest; 2]>,
    /// Each output's keys, encrypted under its labels and in the order of their colours.
    #[serde(with = "raw")]
    pub translation: Vec<[Block; 2]>,
    pub gate_key: Digest,
    pub output_keys: Digest,
}

impl Commitments {
    pub fn fit(&self, shape: &Shape) -> bool {
        [self.released.len(), self.transferred.len(), self.splits.len(), self.translation.len()]
            == [shape.released(), shape.transferred(), SPLITS, shape.outputs]
    }

    /// What the garbler sends of every circuit before the cut.
    pub fn digest(&self, plan: &Plan, index: usize, tables: &blake3::Hash) -> Digest {
        let parts = [
            tables.as_bytes(),
            bytemuck::cast_slice(&self.released),
            bytemuck::cast_slice(&self.transferred),
            bytemuck::cast_slice(&self.splits),
            bytemuck::cast_slice(&self.translation),
            bytemuck::bytes_of(&self.gate_key),
            bytemuck::bytes_of(&self.output_keys),
        ];
        plan.oracle.child("bundle").digest(index, &parts)
    }
}

pub fn commit_gate_key(plan: &Plan, index: usize, key: Block) -> Digest {
    plan.oracle.child("gate key").of_label(index, key)
}

pub fn commit_output_keys(plan: &Plan, index: usize, keys: &[[Block; 2]]) -> Digest {
    plan.oracle.child("output keys").digest(index, &[bytemuck::cast_slice(keys)])
}

/// The key of each output, from its active label.
pub fn translate(
    plan: &Plan,
    index: usize,
    translation: &[[Block; 2]],
    labels: &[Block],
) -> Secrets<Block> {
    let oracle = plan.oracle("output", index);
    let outputs = labels.iter().zip(translation).enumerate();
    let key = |(wire, (&label, &rows)): (usize, (&Block, &[Block; 2]))| {
        select(rows, label.lsb()) ^ oracle.of_label(wire, label)[0]
    };
    Secrets::new(outputs.map(key).collect())
}

/// A circuit's secrets. Expanding them garbles nothing, so an execution costs the garbler little.
pub struct Bundle<'a> {
    plan: &'a Plan,
    index: usize,
    seed: &'a Seed,
    delta: Zeroizing<Block>,
    pub gate_key: Zeroizing<Block>,
    /// The labels of zero.
    released: Secrets<Block>,
    transferred: Secrets<Block>,
    pub output_keys: Secrets<[Block; 2]>,
    pub splits: Splits,
}

impl<'a> Bundle<'a> {
    pub fn new(plan: &'a Plan, index: usize, seed: &'a Seed) -> Self {
        let shape = plan.shape(index);
        let mut prg = plan.oracle("labels", index).prg(seed);
        let keys = blocks(&mut prg, 2 * shape.outputs);
        let keys = keys.chunks(2).map(|pair| [pair[0].with_lsb(false), pair[1].with_lsb(true)]);
        Self {
            plan,
            index,
            seed,
            delta: prg.block().with_lsb(true).into(),
            gate_key: prg.block().into(),
            released: blocks(&mut prg, shape.released()),
            transferred: blocks(&mut prg, shape.transferred()),
            output_keys: Secrets::new(keys.collect()),
            splits: Self::splits(plan, index, seed),
        }
    }

    pub fn splits(plan: &Plan, index: usize, seed: &Seed) -> Splits {
        Splits::new(plan, plan.oracle("signals", index).prg(seed))
    }

    /// The labels of the garbler's input and of the evaluator's masked input.
    pub fn release(&self, input: &[bool], masked: &[bool]) -> Vec<Block> {
        let wires = self.released.iter().zip(input.iter().chain(masked));
        wires.map(|(&zero, &bit)| zero ^ self.delta.times_bit(bit)).collect()
    }

    pub fn transferred_pairs(&self) -> impl Iterator<Item = [Block; 2]> {
        self.transferred.iter().map(|&zero| [zero, zero ^ *self.delta])
    }

    /// Garbles without keeping the tables.
    pub fn digest(&self, circuit: &Circuit) -> Digest {
        let mut tables = blake3::Hasher::new();
        let commitments = self.garble(circuit, |piece| _ = tables.update(piece));
        commitments.digest(self.plan, self.index, &tables.finalize())
    }

    /// `sink` gets the tables, piece by piece.
    pub fn garble(&self, circuit: &Circuit, sink: impl FnMut(&[u8])) -> Commitments {
        let Self { plan, index, .. } = *self;
        let inputs = add_mask(&self.released, &encoding::decode(&self.transferred));
        let dice = plan.oracle("dice", index).prg(self.seed);
        let outputs = gates::garble(circuit, (*self.gate_key, *self.delta, dice), &inputs, sink);

        let mut signals = Secrets::new(bits::from_bytes(&self.splits.signals));
        signals.truncate(plan.main.garbler_bits);
        let in_order = vec![false; plan.shape(index).evaluator_bits];
        Commitments {
            released: self.commit("released", &Secrets::new(self.release(&signals, &in_order))),
            transferred: self.commit("transferred", &self.transferred),
            splits: self.splits.commit(plan, index),
            translation: self.translation(&outputs),
            gate_key: commit_gate_key(plan, index, *self.gate_key),
            output_keys: commit_output_keys(plan, index, &self.output_keys),
        }
    }

    /// Commits to each label, and then to its opposite.
    fn commit(&self, purpose: &str, labels: &[Block]) -> Vec<[Digest; 2]> {
        let oracle = self.plan.oracle(purpose, self.index);
        let pair = |(wire, &label): (usize, &Block)| {
            [label, label ^ *self.delta].map(|label| oracle.of_label(wire, label))
        };
        labels.iter().enumerate().map(pair).collect()
    }

    fn translation(&self, zeros: &[Block]) -> Vec<[Block; 2]> {
        let pads = Secrets::new(self.commit("output", zeros));
        let outputs = zeros.iter().zip(pads.iter().zip(self.output_keys.iter()));
        let rows = outputs.map(|(zero, (pads, keys))| {
            let rows = [0, 1].map(|bit| pads[bit][0] ^ keys[bit]);
            [select(rows, zero.lsb()), select(rows, !zero.lsb())]
        });
        rows.collect()
    }
}

/// The labels of the function's inputs: the mask comes off the evaluator's, which are the last.
pub fn add_mask(released: &[Block], mask: &[Block]) -> Secrets<Block> {
    let mut inputs = Secrets::new(released.to_vec());
    inputs.iter_mut().rev().zip(mask.iter().rev()).for_each(|(label, mask)| *label ^= *mask);
    inputs
}

pub fn blocks(prg: &mut Prg, count: usize) -> Secrets<Block> {
    let mut blocks = Secrets::new(vec![Block::ZERO; count]);
    prg.fill_blocks(&mut blocks);
    blocks
}
