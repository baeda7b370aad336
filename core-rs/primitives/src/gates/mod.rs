//! Half-gates garbling of batches of independent AND gates under free XOR.

use crate::{Block, GateHash, Prg};

/// The bytes of the tables for one call with this many gates.
pub const fn table_len(gates: usize) -> usize {
    32 * gates
}

/// The garbler's side. The evaluator must make calls of the same sizes in the same order.
pub struct GateGarbler {
    hash: GateHash,
    delta: Block,
    gate: u128,
}

impl GateGarbler {
    /// `key` is public and new in each session; `delta` is secret, with its lowest bit set.
    pub fn new(key: Block, delta: Block, _prg: Prg) -> Self {
        assert!(delta.lsb());
        Self { hash: GateHash::new(key), delta, gate: 0 }
    }

    /// Takes and gives the labels of zero, and appends [`table_len`] bytes to `tables`.
    pub fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block], tables: &mut Vec<u8>) {
        assert!(a.len() == b.len() && a.len() == out.len());
        for ((&a, &b), out) in a.iter().zip(b).zip(out) {
            let mut h = [a, a ^ self.delta, b, b ^ self.delta];
            self.hash.hash_many(&mut h, &[0, 0, 1, 1].map(|i| Block::from_u128(2 * self.gate + i)));
            self.gate += 1;
            let rows = [h[0] ^ h[1] ^ self.delta.times_bit(b.lsb()), h[2] ^ h[3] ^ a];
            *out = h[0] ^ rows[0].times_bit(a.lsb()) ^ h[2] ^ (rows[1] ^ a).times_bit(b.lsb());
            tables.extend_from_slice(bytemuck::bytes_of(&rows));
        }
    }
}

/// The evaluator's side.
pub struct GateEvaluator {
    hash: GateHash,
    gate: u128,
}

impl GateEvaluator {
    /// `key` is the garbler's.
    pub fn new(key: Block) -> Self {
        Self { hash: GateHash::new(key), gate: 0 }
    }

    /// Takes and gives active labels. `tables` is [`table_len`] bytes of any content.
    pub fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block], tables: &[u8]) {
        assert!(a.len() == b.len() && a.len() == out.len() && tables.len() == table_len(a.len()));
        for (((&a, &b), out), table) in a.iter().zip(b).zip(out).zip(tables.chunks(32)) {
            let rows: [Block; 2] = bytemuck::pod_read_unaligned(table);
            let mut h = [a, b];
            self.hash.hash_many(&mut h, &[0, 1].map(|i| Block::from_u128(2 * self.gate + i)));
            self.gate += 1;
            *out = h[0] ^ rows[0].times_bit(a.lsb()) ^ h[1] ^ (rows[1] ^ a).times_bit(b.lsb());
        }
    }
}
