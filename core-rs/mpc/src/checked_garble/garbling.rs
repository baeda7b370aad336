//! The verifier's first run: three-halves garbling, under an offset and hash keys of its own.
//!
//! The tables need no committed bit, so they leave before Ferret is set up. For each gate the
//! verifier keeps λz, λx·λy and the sums of `G` that its rows will need.

use std::collections::VecDeque;

use jurat_channel::{Error, Lane};
use jurat_circuits::{Backend, Circuit};
use jurat_primitives::gates::GateGarbler;
use jurat_primitives::{Block, Prg, parallel};
use zeroize::Zeroizing;

use super::Program;
use super::pass::{self, Pass};
use super::rows::Gate;
use crate::garble::TableChunk;
use crate::garble::shards::Shards;
use crate::ot::Secrets;

/// A circuit whose tables are sent, and whose masks are not yet committed.
pub struct Garbling {
    pub(super) labels: Labels,
    /// For each instance of a component.
    pub(super) gates: VecDeque<Secrets<Gate>>,
}

/// The inputs' labels of zero.
pub(super) struct Labels {
    pub offset: Zeroizing<Block>,
    pub prover: Secrets<Block>,
    pub verifier: Secrets<Block>,
    /// For each call of `public`.
    pub public: VecDeque<Secrets<Block>>,
}

impl Garbling {
    /// Sends the tables as it makes them, and waits for nothing from the prover.
    pub async fn send<P: Program>(
        lane: &mut Lane,
        prg: &mut Prg,
        program: &P,
    ) -> Result<Self, P::Error> {
        let prover = labels_of_colour_zero(prg, program.share_bits());
        let verifier = Secrets::new(prover.iter().map(|_| prg.block()).collect());
        let mut garbler = Garbler {
            lane,
            offset: Zeroizing::new(prg.block().with_lsb(true)),
            shards: Shards::new(prg.bytes()),
            prg,
            public: VecDeque::new(),
            gates: VecDeque::new(),
        };
        pass::run(&mut garbler, program, &prover, &verifier).await?;
        let Garbler { lane, offset, shards, public, gates, .. } = garbler;
        lane.send(&TableChunk { tables: Vec::new(), seed: Some(shards.seed) }).await?;
        Ok(Self { labels: Labels { offset, prover, verifier, public }, gates })
    }
}

fn labels_of_colour_zero(prg: &mut Prg, count: usize) -> Secrets<Block> {
    Secrets::new((0..count).map(|_| prg.block().with_lsb(false)).collect())
}

struct Garbler<'a> {
    lane: &'a mut Lane,
    prg: &'a mut Prg,
    offset: Zeroizing<Block>,
    shards: Shards,
    public: VecDeque<Secrets<Block>>,
    gates: VecDeque<Secrets<Gate>>,
}

impl Pass for Garbler<'_> {
    fn one(&self) -> Block {
        *self.offset
    }

    fn public(&mut self, count: usize) -> Vec<Block> {
        let labels = labels_of_colour_zero(self.prg, count);
        self.public.push_back(labels.clone());
        labels.to_vec()
    }

    async fn run(
        &mut self,
        circuit: &Circuit,
        instances: &[&[Block]],
    ) -> Result<Vec<Block>, Error> {
        let keys: Vec<Block> = instances.iter().map(|_| self.shards.key()).collect();
        let (offset, dice) = (&self.offset, Zeroizing::new(self.prg.block()));
        let garbled = parallel::map(instances.len(), |i| {
            let mut instance = Instance {
                garbler: GateGarbler::new(keys[i], **offset, Prg::from_block(*dice, i as u64)),
                offset,
                spare: Secrets::default(),
                tables: Vec::new(),
                gates: Secrets::new(Vec::with_capacity(circuit.and_count())),
            };
            (circuit.run(&mut instance, instances[i]), instance.tables, instance.gates)
        });
        let mut outputs = Vec::new();
        for (labels, tables, gates) in garbled {
            outputs.extend(labels);
            self.gates.push_back(gates);
            if !tables.is_empty() {
                self.lane.send(&TableChunk { tables, seed: None }).await?;
            }
        }
        Ok(outputs)
    }
}

struct Instance<'a> {
    garbler: GateGarbler,
    offset: &'a Block,
    spare: Secrets<[u64; 4]>,
    tables: Vec<u8>,
    gates: Secrets<Gate>,
}

impl Backend for Instance<'_> {
    type Wire = Block;

    fn one(&self) -> Block {
        *self.offset
    }

    fn and_many(&mut self, x: &[Block], y: &[Block], z: &mut [Block]) {
        if self.spare.len() < z.len() {
            self.spare = Secrets::new(vec![[0; 4]; z.len()]);
        }
        let spare = &mut self.spare[..z.len()];
        self.garbler.and_many_with_spare(x, y, z, &mut self.tables, spare);
        self.gates.extend((0..z.len()).map(|i| Gate::garbled([x[i], y[i], z[i]], spare[i])));
    }
}
