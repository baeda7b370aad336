//! Garbled AND gates for an evaluator that knows every wire's value: one half-gate each (Zahur,
//! Rosulek and Evans, EUROCRYPT 2015). They hide no value, and only keep labels from being forged.
//!
//! For labels of zero `A` and `B`, the output's is `C = H(A)` and the row is
//! `T = H(A) + H(A + Δ) + B`. From the active labels `A'` and `B'`, the evaluator gets
//! `H(A') + a·(T + B') = C + ab·Δ`. Δ is odd and labels of zero are even, so a label's lowest bit
//! is its value.
//!
//! The hash is `H(X, g) = AES_k(AES_k(X) ^ g) ^ AES_k(X)` for gate `g` (Guo, Katz, Wang and Yu,
//! ePrint 2019/074). It is tweakable circular correlation robust even for labels that the evaluator
//! chose, so they may come straight from a correlated OT.

use zeroize::Zeroizing;

use crate::{Block, FixedKeyAes, Prg};

/// The bytes of a gate's row.
pub const ROW_LEN: usize = 16;

/// One AES call tests a guess against every hash under its key. With one hidden hash a gate,
/// finding delta takes about 2^127 / 32 calls, however large the circuit is.
const GATES_A_KEY: usize = 32;

const KEY_STREAM: u64 = u64::from_le_bytes(*b"halfgate");

struct LabelHash {
    keys: Prg,
    aes: FixedKeyAes,
    gate: u64,
}

impl LabelHash {
    fn new(key: Block) -> Self {
        let mut keys = Prg::from_block(key, KEY_STREAM);
        Self { aes: FixedKeyAes::new(keys.block()), keys, gate: 0 }
    }

    /// Replaces the `N` labels of each of the next gates with their hashes, made even.
    fn apply<const N: usize>(&mut self, mut gates: &mut [[Block; N]]) {
        let mut outer = [[Block::ZERO; N]; GATES_A_KEY];
        while !gates.is_empty() {
            let left = GATES_A_KEY - (self.gate % GATES_A_KEY as u64) as usize;
            let inner;
            (inner, gates) = gates.split_at_mut(left.min(gates.len()));
            let outer = &mut outer[..inner.len()];
            self.aes.encrypt_many(inner.as_flattened_mut());
            for (outer, inner) in outer.iter_mut().zip(&*inner) {
                *outer = inner.map(|block| block ^ Block::from_halves([self.gate, 0]));
                self.gate += 1;
            }
            self.aes.encrypt_many(outer.as_flattened_mut());
            for (inner, outer) in inner.as_flattened_mut().iter_mut().zip(outer.as_flattened()) {
                *inner = (*inner ^ *outer).with_lsb(false);
            }
            if inner.len() == left {
                self.aes = FixedKeyAes::new(self.keys.block());
            }
        }
    }
}

/// The garbler's side. It draws no randomness, so delta and the input labels fix every row.
pub struct Garbler {
    hash: LabelHash,
    delta: Zeroizing<Block>,
    pads: Zeroizing<Vec<[Block; 2]>>,
}

impl Garbler {
    /// Starts garbling. `key` is public, random, and serves one circuit only. `delta` is odd.
    pub fn new(key: Block, delta: Block) -> Self {
        Self { hash: LabelHash::new(key), delta: Zeroizing::new(delta), pads: Zeroizing::default() }
    }

    /// Garbles `out = a & b` on labels of zero, and appends a row for each gate.
    pub fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block], rows: &mut Vec<u8>) {
        assert!(a.len() == b.len() && a.len() == out.len());
        self.pads.clear();
        self.pads.extend(a.iter().map(|&zero| [zero, zero ^ *self.delta]));
        self.hash.apply(&mut self.pads);
        for ((&[zero, one], &b), out) in self.pads.iter().zip(b).zip(out) {
            *out = zero;
            rows.extend_from_slice(&(zero ^ one ^ b).to_bytes());
        }
    }
}

/// The evaluator's side.
pub struct Evaluator(LabelHash);

impl Evaluator {
    /// Starts evaluating under the garbler's `key`.
    pub fn new(key: Block) -> Self {
        Self(LabelHash::new(key))
    }

    /// Evaluates `out = a & b` on active labels. The values come out right whatever `rows` holds.
    pub fn and_many(&mut self, a: &[Block], b: &[Block], out: &mut [Block], rows: &[u8]) {
        assert!(a.len() == b.len() && rows.len() == ROW_LEN * a.len());
        out.copy_from_slice(a);
        self.0.apply::<1>(out.as_chunks_mut().0);
        for (((out, a), &b), &row) in out.iter_mut().zip(a).zip(b).zip(rows.as_chunks().0) {
            let label = *out ^ (Block::from_bytes(row) ^ b).times_bit(a.lsb());
            *out = label.with_lsb(a.lsb() & b.lsb());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use aes::cipher::{BlockCipherEncrypt, KeyInit};

    use super::*;
    use crate::tests::{begin, blocks};

    #[test]
    fn every_input_yields_the_right_label_and_no_row_changes_a_value() {
        let mut prg = begin("half-gates compute AND");
        let (key, delta) = (prg.block(), prg.block().with_lsb(true));
        let mut garbler = Garbler::new(key, delta);
        let mut evaluators: [_; 4] = std::array::from_fn(|_| [key; 2].map(Evaluator::new));
        for count in (0..70).chain([1000]) {
            let [a, b] = [(); 2].map(|()| -> Vec<_> {
                blocks(&mut prg, count).iter().map(|label| label.with_lsb(false)).collect()
            });
            let (mut rows, mut zero) = (Vec::new(), vec![Block::ZERO; count]);
            garbler.and_many(&a, &b, &mut zero, &mut rows);
            let mut noise = rows.clone();
            prg.fill_bytes(&mut noise);
            let active = |zero: &[Block], value| -> Vec<_> {
                zero.iter().map(|label| *label ^ delta.times_bit(value)).collect()
            };
            for (inputs, [honest, misled]) in evaluators.iter_mut().enumerate() {
                let (x, y) = (inputs & 1 == 1, inputs & 2 == 2);
                let mut out = vec![Block::ZERO; count];
                honest.and_many(&active(&a, x), &active(&b, y), &mut out, &rows);
                assert!(out == active(&zero, x & y), "{count} gates on {x} and {y}");
                misled.and_many(&active(&a, x), &active(&b, y), &mut out, &noise);
                assert!(out.iter().all(|label| label.lsb() == x & y));
            }
        }
    }

    #[test]
    fn the_hash_follows_its_formula_and_never_repeats_for_one_label() {
        let mut prg = begin("the half-gates' hash");
        let (key, label) = (prg.block(), prg.block());
        let (mut hash, mut hashes) = (LabelHash::new(key), [[label]; 100]);
        hashes.chunks_mut(7).for_each(|gates| hash.apply(gates));

        let keys = blocks(&mut Prg::from_block(key, KEY_STREAM), 4);
        for (gate, [hash]) in hashes.iter().enumerate() {
            let cipher = aes::Aes128::new(&keys[gate / 32].to_bytes().into());
            let encrypt = |block: Block| {
                let mut bytes = block.to_bytes().into();
                cipher.encrypt_block(&mut bytes);
                Block::from_bytes(bytes.into())
            };
            let inner = encrypt(label);
            let expected = encrypt(inner ^ Block::from_u128(gate as u128)) ^ inner;
            assert!(*hash == expected.with_lsb(false), "gate {gate}");
        }
        assert_eq!(HashSet::from(hashes.map(|[hash]| hash.to_u128())).len(), 100);
    }
}
