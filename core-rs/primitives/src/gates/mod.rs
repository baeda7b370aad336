//! Garbling of batches of independent AND gates under free XOR, by the three-halves scheme of
//! Rosulek and Roy (CRYPTO 2021, ePrint 2021/749).
//!
//! The garbler holds Δ (`delta`) and each wire's label of zero, `A`. The evaluator holds the active
//! label `A + a·Δ`, whose lowest bit is its colour. From `A + a·Δ`, `B + b·Δ` and a gate's table it
//! gets `C + ab·Δ`. `scheme` has the formulas, and `hash` the hash `H`.
//!
//! The tables of one call are three 8-byte ciphertexts for each gate, and then five control bits
//! for each gate, packed from the lowest bit up and padded to a byte.

use zeroize::Zeroize;

use crate::{Block, Prg};

mod hash;
mod scheme;
#[cfg(test)]
mod tests;

use hash::LabelHash;
use scheme::{Masks, Table};

const CIPHERTEXT_BYTES: usize = 24;
const CONTROL_BITS: usize = 5;

/// Bits of each input label's hash that the tables leave unused, and that a caller may use as a pad.
pub const SPARE_BITS: u32 = 40;

/// Gates hashed at once. Their control bits fill five bytes for each eight, and their dice a `u64`.
const BATCH: usize = 32;

/// The bytes of the tables for one call with this many gates.
pub const fn table_len(gates: usize) -> usize {
    CIPHERTEXT_BYTES * gates + (CONTROL_BITS * gates).div_ceil(8)
}

/// The garbler's side. The evaluator must make calls of the same sizes in the same order.
pub struct GateGarbler {
    hash: LabelHash<6>,
    delta: Block,
    prg: Prg,
}

impl GateGarbler {
    /// Starts garbling. `key` is public, random, and serves one garbler only. `delta` is secret,
    /// with its lowest bit set. `prg` must be secret too: it hides the gates' inputs.
    ///
    /// The evaluator must have no say in `key`, nor in any label once it knows `key`: it could make
    /// two hash inputs collide and read `delta` from the tables. So draw input labels at random,
    /// and do not take them straight from a correlated OT.
    pub fn new(key: Block, delta: Block, prg: Prg) -> Self {
        assert!(delta.lsb());
        Self { hash: LabelHash::new(key), delta, prg }
    }

    /// Garbles `out = a & b` on labels of zero, and appends [`table_len`] bytes to `tables`.
    pub fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block], tables: &mut Vec<u8>) {
        self.garble(a, b, out, tables, |_, _, _| {});
    }

    /// [`Self::and_many`], which also gives each gate's spare hash bits: those of `a`'s labels of
    /// colour 0 and 1, and then those of `b`'s.
    pub fn and_many_with_spare(
        &mut self,
        a: &[Block],
        b: &[Block],
        out: &mut [Block],
        tables: &mut Vec<u8>,
        spare: &mut [[u64; 4]],
    ) {
        assert_eq!(spare.len(), out.len());
        self.garble(a, b, out, tables, |hash, slot, gate| {
            spare[gate] = std::array::from_fn(|index| hash.spare(slot, index));
        });
    }

    /// Calls `hashed` with each gate's slot in the hash, and its index.
    #[inline(always)]
    fn garble(
        &mut self,
        a: &[Block],
        b: &[Block],
        out: &mut [Block],
        tables: &mut Vec<u8>,
        mut hashed: impl FnMut(&LabelHash<6>, usize, usize),
    ) {
        assert!(a.len() == b.len() && a.len() == out.len());
        let start = tables.len();
        tables.resize(start + table_len(a.len()), 0);
        let (ciphertexts, control) = tables[start..].split_at_mut(CIPHERTEXT_BYTES * a.len());
        let ciphertexts = ciphertexts.as_chunks_mut::<CIPHERTEXT_BYTES>().0;
        let (masks, delta) = (Masks::new(), self.delta);

        for first in (0..a.len()).step_by(BATCH) {
            let gates = first..a.len().min(first + BATCH);
            self.hash.run(gates.clone().map(|gate| masks.both_colours(a[gate], b[gate], delta)));
            let mut dice = u64::from_le_bytes(self.prg.bytes());
            for gate in gates {
                let pads = self.hash.pads(gate - first);
                let (zero, table) = masks.garble(a[gate], b[gate], delta, pads, dice & 3);
                dice >>= 2;
                out[gate] = zero;
                ciphertexts[gate] = bytemuck::cast(table.ciphertexts);
                write_control(control, gate, table.control);
                hashed(&self.hash, gate - first, gate);
            }
        }
    }
}

impl Drop for GateGarbler {
    fn drop(&mut self) {
        self.delta.zeroize();
    }
}

/// The evaluator's side.
pub struct GateEvaluator {
    hash: LabelHash<3>,
}

impl GateEvaluator {
    /// Starts evaluating under the garbler's `key`.
    pub fn new(key: Block) -> Self {
        Self { hash: LabelHash::new(key) }
    }

    /// Evaluates `out = a & b` on active labels. `tables` is [`table_len`] bytes of any content.
    pub fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block], tables: &[u8]) {
        self.evaluate(a, b, out, tables, |_, _, _| {});
    }

    /// [`Self::and_many`], which also gives the XOR of the spare hash bits of each gate's inputs.
    pub fn and_many_with_spare(
        &mut self,
        a: &[Block],
        b: &[Block],
        out: &mut [Block],
        tables: &[u8],
        spare: &mut [u64],
    ) {
        assert_eq!(spare.len(), out.len());
        self.evaluate(a, b, out, tables, |hash, slot, gate| {
            spare[gate] = hash.spare(slot, 0) ^ hash.spare(slot, 1);
        });
    }

    /// Calls `hashed` with each gate's slot in the hash, and its index.
    #[inline(always)]
    fn evaluate(
        &mut self,
        a: &[Block],
        b: &[Block],
        out: &mut [Block],
        tables: &[u8],
        mut hashed: impl FnMut(&LabelHash<3>, usize, usize),
    ) {
        assert!(a.len() == b.len() && a.len() == out.len() && tables.len() == table_len(a.len()));
        let (ciphertexts, control) = tables.split_at(CIPHERTEXT_BYTES * a.len());
        let ciphertexts = ciphertexts.as_chunks::<CIPHERTEXT_BYTES>().0;
        let masks = Masks::new();

        for first in (0..a.len()).step_by(BATCH) {
            let gates = first..a.len().min(first + BATCH);
            self.hash.run(gates.clone().map(|gate| [a[gate], b[gate], a[gate] ^ b[gate]]));
            for gate in gates {
                let table = Table {
                    ciphertexts: bytemuck::cast(ciphertexts[gate]),
                    control: read_control(control, gate),
                };
                out[gate] = masks.evaluate(a[gate], b[gate], self.hash.pads(gate - first), table);
                hashed(&self.hash, gate - first, gate);
            }
        }
    }
}

/// The first and last byte that hold a gate's control bits, and their offset in the first.
#[inline(always)]
fn control_place(gate: usize) -> (usize, usize, usize) {
    let bit = CONTROL_BITS * gate;
    (bit / 8, (bit + CONTROL_BITS - 1) / 8, bit % 8)
}

#[inline(always)]
fn write_control(bytes: &mut [u8], gate: usize, control: u64) {
    let (first, last, offset) = control_place(gate);
    bytes[first] |= (control << offset) as u8;
    bytes[last] |= (control << offset >> 8) as u8;
}

#[inline(always)]
fn read_control(bytes: &[u8], gate: usize) -> u64 {
    let (first, last, offset) = control_place(gate);
    (u64::from(bytes[first]) | u64::from(bytes[last]) << 8) >> offset & ((1 << CONTROL_BITS) - 1)
}
