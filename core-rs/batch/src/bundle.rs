//! One garbled circuit with its commitments (figure B.2), all made from one seed.
//!
//! Garbling is adaptive: the evaluator holds the tables long before it picks its input. It can use
//! none of them until then, because each circuit's gate hash has a secret key, the paper's λ, which
//! is released together with the labels of the masked input.
//!
//! An output's label is translated into an independent key, whose lowest bit is the output. Both
//! keys are opened in the end, whereas both labels would give away delta and so the garbler's input.

use jurat_circuits::{Circuit, bits};
use jurat_primitives::Block;
use serde::{Deserialize, Serialize};
use subtle::{Choice, ConstantTimeEq};
use zeroize::Zeroizing;

use crate::difference::{SPLITS, Splits};
use crate::spec::{BatchSpec, CircuitSizes};
use crate::{Digest, Secrets, encoding, gates, raw};

pub type Seed = [u8; 32];

/// All that the evaluator sees of a circuit in preparation, but for its tables.
#[derive(Serialize, Deserialize)]
pub struct Commitments {
    /// Commitments to both labels of each released wire. The garbler's own are in the signals'
    /// order.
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
    /// Whether every list has the length that this kind of circuit needs.
    pub fn fit(&self, shape: &CircuitSizes) -> bool {
        [self.released.len(), self.transferred.len(), self.splits.len(), self.translation.len()]
            == [shape.released(), shape.transferred(), SPLITS, shape.outputs]
    }

    /// Hashes the commitments and the tables. It is all that the garbler sends before the cut.
    pub fn digest(&self, spec: &BatchSpec, index: usize, tables: &blake3::Hash) -> Digest {
        let parts = [
            tables.as_bytes(),
            bytemuck::cast_slice(&self.released),
            bytemuck::cast_slice(&self.transferred),
            bytemuck::cast_slice(&self.splits),
            bytemuck::cast_slice(&self.translation),
            bytemuck::bytes_of(&self.gate_key),
            bytemuck::bytes_of(&self.output_keys),
        ];
        spec.oracle.child("bundle").digest(index, &parts)
    }
}

pub fn commit_gate_key(spec: &BatchSpec, index: usize, key: Block) -> Digest {
    spec.oracle.child("gate key").of_label(index, key)
}

pub fn commit_output_keys(spec: &BatchSpec, index: usize, keys: &[[Block; 2]]) -> Digest {
    spec.oracle.child("output keys").digest(index, &[bytemuck::cast_slice(keys)])
}

/// The key of each output, from its active label.
pub fn translate(
    spec: &BatchSpec,
    index: usize,
    translation: &[[Block; 2]],
    labels: &[Block],
) -> Secrets<Block> {
    let oracle = spec.oracle("output", index);
    let outputs = labels.iter().zip(translation).enumerate();
    let key = |(wire, (&label, &rows)): (usize, (&Block, &[Block; 2]))| {
        Block::select(rows, label.lsb()) ^ oracle.key(wire, label)
    };
    Secrets::new(outputs.map(key).collect())
}

/// A circuit's secrets. Expanding them garbles nothing, so an execution costs the garbler little.
pub struct Bundle<'a> {
    spec: &'a BatchSpec,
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
    pub fn new(spec: &'a BatchSpec, index: usize, seed: &'a Seed) -> Self {
        let shape = spec.shape(index);
        let mut prg = spec.oracle("labels", index).prg(seed);
        let keys = Secrets::new(prg.blocks(2 * shape.outputs));
        let keys = keys.chunks(2).map(|pair| [pair[0].with_lsb(false), pair[1].with_lsb(true)]);
        Self {
            spec,
            index,
            seed,
            delta: prg.block().with_lsb(true).into(),
            gate_key: prg.block().into(),
            released: Secrets::new(prg.blocks(shape.released())),
            transferred: Secrets::new(prg.blocks(shape.transferred())),
            output_keys: Secrets::new(keys.collect()),
            splits: Self::splits(spec, index, seed),
        }
    }

    pub fn splits(spec: &BatchSpec, index: usize, seed: &Seed) -> Splits {
        Splits::new(spec, spec.oracle("signals", index).prg(seed))
    }

    /// The labels of the garbler's input and of the evaluator's masked input.
    pub fn release(&self, input: &[bool], masked: &[bool]) -> Vec<Block> {
        let wires = self.released.iter().zip(input.iter().chain(masked));
        wires.map(|(&zero, &bit)| zero ^ self.delta.times_bit(bit)).collect()
    }

    pub fn transferred_pairs(&self) -> impl Iterator<Item = [Block; 2]> {
        self.transferred.iter().map(|&zero| [zero, zero ^ *self.delta])
    }

    /// Garbles, and returns the circuit's digest without keeping the tables.
    pub fn digest(&self, circuit: &Circuit) -> Digest {
        let mut tables = blake3::Hasher::new();
        let commitments = self.garble(circuit, |piece| _ = tables.update(piece));
        commitments.digest(self.spec, self.index, &tables.finalize())
    }

    /// Garbles the circuit, and hands its tables to `sink`, piece by piece.
    pub fn garble(&self, circuit: &Circuit, sink: impl FnMut(&[u8])) -> Commitments {
        let Self { spec, index, .. } = *self;
        let inputs = add_mask(&self.released, &encoding::decode(&self.transferred));
        let dice = spec.oracle("dice", index).prg(self.seed);
        let outputs = gates::garble(circuit, (*self.gate_key, *self.delta, dice), &inputs, sink);

        let mut signals = Secrets::new(bits::from_bytes(&self.splits.signals));
        signals.truncate(spec.main.garbler_bits);
        let in_order = vec![false; spec.shape(index).evaluator_bits];
        Commitments {
            released: self.commit("released", &Secrets::new(self.release(&signals, &in_order))),
            transferred: self.commit("transferred", &self.transferred),
            splits: self.splits.commit(spec, index),
            translation: self.translation(&outputs),
            gate_key: commit_gate_key(spec, index, *self.gate_key),
            output_keys: commit_output_keys(spec, index, &self.output_keys),
        }
    }

    /// Commits to each label, and then to its opposite.
    fn commit(&self, purpose: &str, labels: &[Block]) -> Vec<[Digest; 2]> {
        let oracle = self.spec.oracle(purpose, self.index);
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
            [Block::select(rows, zero.lsb()), Block::select(rows, !zero.lsb())]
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

/// Whether `digest` is the one of the pair that the secret `bit` names, in constant time.
pub fn is_chosen(digest: Digest, [zero, one]: [Digest; 2], bit: bool) -> Choice {
    digest.ct_eq(&[0, 1].map(|half| Block::select([zero[half], one[half]], bit)))
}
