use std::collections::VecDeque;

use jurat_channel::{Error, Lane};
use jurat_circuits::{Backend, Circuit, Machine};
use jurat_primitives::gates::GateGarbler;
use jurat_primitives::{Block, Prg, parallel};
use zeroize::Zeroizing;

use super::shards::Shards;
use super::{Joint, Output, TableChunk, concat, zeros};

/// Tables are sent once there are this many bytes.
const CHUNK_BYTES: usize = 60 << 10;

/// Garbles and uploads. A wire is its label for zero.
pub struct Garbler<'a> {
    lane: &'a mut Lane,
    prg: Prg,
    shards: Shards,
    /// Not yet sent.
    tables: Vec<u8>,
    garbled: Garbled,
}

/// What the prover keeps of a garbling. It serves one connection.
pub struct Garbled {
    pub(super) delta: Zeroizing<Block>,
    /// Zero labels for each call of `public` and `open`, in order.
    pub(super) labels: VecDeque<Zeroizing<Vec<Block>>>,
}

/// One shard.
struct Gates {
    garbler: GateGarbler,
    delta: Zeroizing<Block>,
    tables: Vec<u8>,
}

impl<'a> Garbler<'a> {
    pub fn new(lane: &'a mut Lane, prg: &mut Prg) -> Self {
        let delta = Zeroizing::new(prg.block().with_lsb(true));
        let garbled = Garbled { delta, labels: VecDeque::new() };
        Self {
            lane,
            prg: prg.fork(),
            shards: Shards::new(prg.bytes()),
            tables: Vec::new(),
            garbled,
        }
    }

    /// Wires for an input whose labels the caller will deliver.
    pub fn input(&mut self, count: usize) -> Vec<Block> {
        let mut labels = vec![Block::ZERO; count];
        self.prg.fill_blocks(&mut labels);
        labels
    }

    pub async fn finish(self) -> Result<Garbled, Error> {
        self.lane.send(&TableChunk { tables: self.tables, seed: Some(self.shards.seed) }).await?;
        Ok(self.garbled)
    }
}

impl Garbled {
    /// Both labels of each wire, for an oblivious transfer.
    pub fn label_pairs(&self, wires: &[Block]) -> Zeroizing<Vec<[Block; 2]>> {
        Zeroizing::new(wires.iter().map(|&zero| [zero, zero ^ *self.delta]).collect())
    }
}

impl Backend for Gates {
    type Wire = Block;

    fn one(&self) -> Block {
        *self.delta
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        self.garbler.and_many(a, b, out, &mut self.tables);
    }
}

impl Machine for Garbler<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        *self.garbled.delta
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        let (shards, delta) = (self.shards.cut(circuit, inputs), &self.garbled.delta);
        let dice = Zeroizing::new(self.prg.block());
        let garbled = parallel::map(shards.len(), |index| {
            let (key, inputs) = shards[index];
            let garbler = GateGarbler::new(key, **delta, Prg::from_block(*dice, index as u64));
            let mut gates = Gates { garbler, delta: delta.clone(), tables: Vec::new() };
            (circuit.run(&mut gates, inputs), gates.tables)
        });
        let mut outputs = Vec::new();
        for (labels, tables) in garbled {
            outputs.extend(labels);
            self.tables.extend(tables);
        }
        if self.tables.len() >= CHUNK_BYTES {
            let tables = std::mem::take(&mut self.tables);
            self.lane.send(&TableChunk { tables, seed: None }).await?;
        }
        Ok(outputs)
    }
}

impl Joint for Garbler<'_> {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<Block>, Error> {
        let wires = self.input(bits.len());
        self.garbled.labels.push_back(Zeroizing::new(wires.clone()));
        Ok(wires)
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, Block>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        self.garbled.labels.push_back(Zeroizing::new(concat(&outputs)));
        Ok(zeros(&outputs))
    }
}
