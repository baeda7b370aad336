//! The AND gates of the prover's three runs of a statement. In each, a wire's lowest bit is its value.

use jurat_channel::{Error, Lane, Message};
use jurat_circuits::Backend;
use jurat_primitives::Block;
use jurat_primitives::privacy_free::{Evaluator, Garbler, ROW_LEN};

use super::{CHUNK_LEN, GarbledRows};

/// The first run: it computes values in the clear, and counts gates.
#[derive(Default)]
pub struct Values {
    pub gates: u64,
}

impl Backend for Values {
    type Wire = Block;

    fn one(&self) -> Block {
        Block::ONE
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        self.gates += out.len() as u64;
        for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
            *out = a & b & Block::ONE;
        }
    }
}

/// The second run: it computes labels from the verifier's rows.
pub struct Evaluation {
    evaluator: Evaluator,
    rows: Vec<u8>,
    read: usize,
    /// Bytes of rows that have yet to arrive.
    due: u64,
    received: blake3::Hasher,
}

impl Evaluation {
    pub fn new(key: Block, gates: u64) -> Self {
        Self {
            evaluator: Evaluator::new(key),
            rows: Vec::new(),
            read: 0,
            due: gates * ROW_LEN as u64,
            received: blake3::Hasher::new(),
        }
    }

    /// Waits for the rows of the next gates. Only their length can be refused here.
    pub async fn receive(&mut self, lane: &mut Lane, gates: usize) -> Result<(), Error> {
        while self.rows.len() - self.read < gates * ROW_LEN {
            assert!(self.due > 0, "a statement has the same gates in every run");
            let GarbledRows(rows) = lane.recv().await?;
            if rows.len() as u64 != self.due.min(CHUNK_LEN as u64) {
                return Err(Error::Malformed(GarbledRows::NAME));
            }
            self.due -= rows.len() as u64;
            self.received.update(&rows);
            self.rows.drain(..std::mem::take(&mut self.read));
            self.rows.extend_from_slice(&rows);
        }
        Ok(())
    }

    pub fn digest(&self) -> blake3::Hash {
        self.received.finalize()
    }
}

impl Backend for Evaluation {
    type Wire = Block;

    fn one(&self) -> Block {
        Block::ONE
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        let rows = &self.rows[self.read..][..out.len() * ROW_LEN];
        self.read += rows.len();
        self.evaluator.and_many(a, b, out, rows);
    }
}

/// The third run: it computes the rows that an honest verifier with this delta would have sent.
pub struct Regarbling {
    garbler: Garbler,
    delta: Block,
    keys: [Vec<Block>; 2],
    rows: Vec<u8>,
    hashed: blake3::Hasher,
}

impl Regarbling {
    pub fn new(key: Block, delta: Block) -> Self {
        Self {
            garbler: Garbler::new(key, delta),
            delta,
            keys: Default::default(),
            rows: Vec::new(),
            hashed: blake3::Hasher::new(),
        }
    }

    pub fn digest(&self) -> blake3::Hash {
        self.hashed.clone().update(&self.rows).finalize()
    }
}

impl Backend for Regarbling {
    type Wire = Block;

    fn one(&self) -> Block {
        Block::ONE
    }

    fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block]) {
        for (keys, labels) in self.keys.iter_mut().zip([a, b]) {
            keys.clear();
            keys.extend(labels.iter().map(|&label| label ^ self.delta.times_bit(label.lsb())));
        }
        self.garbler.and_many(&self.keys[0], &self.keys[1], out, &mut self.rows);
        for ((out, a), b) in out.iter_mut().zip(a).zip(b) {
            *out ^= self.delta.times_bit(a.lsb() & b.lsb());
        }
        // The hash is fast only on long inputs.
        if self.rows.len() >= CHUNK_LEN {
            self.hashed.update(&self.rows);
            self.rows.clear();
        }
    }
}
