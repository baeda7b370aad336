use std::collections::VecDeque;

use jurat_channel::{Error, Lane, Message};
use jurat_circuits::{Backend, Circuit, Machine};
use jurat_primitives::Block;
use jurat_primitives::gates::{GateEvaluator, table_len};

use super::shards::Shards;
use super::{GateCounter, InputLabels, Joint, Output, TableChunk, concat, opening, split};

/// The uploaded tables, until the live run uses them up.
pub struct Tables {
    chunks: VecDeque<Vec<u8>>,
    read: usize,
    pub(crate) shards: Shards,
    ran_out: bool,
}

/// One shard.
struct Gates<'a> {
    evaluator: GateEvaluator,
    tables: &'a mut Tables,
}

impl Tables {
    /// The most memory that the tables of a computation take. Narrow levels round up a little.
    pub fn limit(counts: &GateCounter) -> usize {
        counts.table_bytes() + counts.garbled_ands() / 4 + (64 << 10)
    }

    pub async fn receive(lane: &mut Lane, counts: &GateCounter) -> Result<Self, Error> {
        let (mut chunks, mut room) = (VecDeque::new(), Self::limit(counts));
        loop {
            let TableChunk { tables, seed } = lane.recv().await?;
            room = room.checked_sub(tables.len() + 64).ok_or(Error::Malformed(TableChunk::NAME))?;
            chunks.push_back(tables);
            if let Some(seed) = seed {
                return Ok(Self { chunks, read: 0, shards: Shards::new(seed), ran_out: false });
            }
        }
    }

    pub(crate) fn is_used_up(&self) -> bool {
        self.chunks.iter().map(Vec::len).sum::<usize>() == self.read
    }

    pub(crate) fn next(&mut self, length: usize) -> Option<&[u8]> {
        if self.chunks.front().is_some_and(|chunk| chunk.len() == self.read) {
            self.chunks.pop_front();
            self.read = 0;
        }
        self.read += length;
        self.chunks.front()?.get(self.read - length..self.read)
    }
}

impl Backend for Gates<'_> {
    type Wire = Block;

    /// The garbler's label for one is delta, so the active label of either constant is zero.
    fn one(&self) -> Block {
        Block::ZERO
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        match self.tables.next(table_len(out.len())) {
            Some(tables) => self.evaluator.and_many(a, b, out, tables),
            None => self.tables.ran_out = true,
        }
    }
}

/// The verifier on the live connection. A wire is its active label.
pub struct Evaluator<'a> {
    lane: &'a mut Lane,
    tables: Tables,
    opened: Vec<Vec<u8>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(lane: &'a mut Lane, tables: Tables) -> Self {
        Self { lane, tables, opened: Vec::new() }
    }

    /// Receives the labels of an input that the prover supplies.
    pub async fn input(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        let InputLabels(labels) = self.lane.recv().await?;
        if labels.len() == count { Ok(labels) } else { Err(Error::Malformed(InputLabels::NAME)) }
    }

    /// What was returned for each call of `open`.
    pub fn into_opened(self) -> Vec<Vec<u8>> {
        self.opened
    }
}

impl Machine for Evaluator<'_> {
    type Wire = Block;
    type Error = Error;

    fn one(&self) -> Block {
        Block::ZERO
    }

    async fn run(&mut self, circuit: &Circuit, inputs: &[Block]) -> Result<Vec<Block>, Error> {
        let mut outputs = Vec::new();
        for (key, inputs) in self.tables.shards.cut(circuit, inputs) {
            let mut gates = Gates { evaluator: GateEvaluator::new(key), tables: &mut self.tables };
            outputs.extend(circuit.run(&mut gates, inputs));
        }
        if self.tables.ran_out { Err(Error::Malformed(TableChunk::NAME)) } else { Ok(outputs) }
    }
}

impl Joint for Evaluator<'_> {
    async fn public(&mut self, bits: &[bool]) -> Result<Vec<Block>, Error> {
        self.input(bits.len()).await
    }

    async fn open<const N: usize>(
        &mut self,
        outputs: [Output<'_, Block>; N],
    ) -> Result<[Vec<u8>; N], Error> {
        let bytes = opening::short_as_verifier(self.lane, &concat(&outputs)).await?;
        let values = split(&outputs, &bytes);
        self.opened.push(bytes);
        Ok(values)
    }
}
