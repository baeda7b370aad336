use std::collections::HashSet;

use super::hash::{KEY_STREAM, Pad};
use super::*;
use crate::tests::{begin, blocks, oracle};

fn bit(word: u64, index: usize) -> u64 {
    word >> index & 1
}

#[test]
fn every_input_yields_the_right_label_across_calls_of_any_size() {
    let mut prg = begin("gates compute AND");
    let (key, delta) = (prg.block(), prg.block().with_lsb(true));
    let mut garbler = GateGarbler::new(key, delta, prg.fork());
    let mut evaluators: [_; 4] = std::array::from_fn(|_| GateEvaluator::new(key));
    let mut tables = Vec::new();
    for count in (0..70).chain([1000]) {
        let (a, mut b) = (blocks(&mut prg, count), blocks(&mut prg, count));
        b[..count / 8].copy_from_slice(&a[..count / 8]);
        let (start, mut zero) = (tables.len(), vec![Block::ZERO; count]);
        garbler.and_many(&a, &b, &mut zero, &mut tables);
        let active = |zero: &[Block], value| -> Vec<_> {
            zero.iter().map(|label| *label ^ delta.times_bit(value)).collect()
        };
        for (inputs, evaluator) in evaluators.iter_mut().enumerate() {
            let (x, y) = (inputs & 1 == 1, inputs & 2 == 2);
            let mut out = vec![Block::ZERO; count];
            evaluator.and_many(&active(&a, x), &active(&b, y), &mut out, &tables[start..]);
            assert!(out == active(&zero, x & y), "{count} gates on {x} and {y}");
        }
    }
}

/// The gate treats all 64 positions of a half alike, so one position beside the colour shows the
/// whole view. For each row, delta and known hashes, this lists the tables over all dice and all
/// values of the hashes that the evaluator lacks: each must be as likely, whatever the inputs are.
#[test]
fn the_evaluators_view_does_not_depend_on_the_truth_table() {
    begin("a gate's view is uniform");
    let masks = Masks::new();
    let label = |colour, bits| Block::from_halves([colour | bit(bits, 0) << 1, bits & 2]);
    for case in 0..1 << 16 {
        let (i, j, x, y) = (bit(case, 0), bit(case, 1), bit(case, 2), bit(case, 3));
        let (delta, known) = (label(1, case >> 4), case >> 10);
        let a = label(i, case >> 6) ^ delta.times_bit(x == 1);
        let b = label(j, case >> 8) ^ delta.times_bit(y == 1);
        let mut seen = [false; 256];
        for hidden in 0..256 {
            let pads = std::array::from_fn(|n| {
                let source = if n as u64 % 2 == [i, j, i ^ j][n / 2] { known } else { hidden };
                Pad { half: bit(source, n / 2) << 1, bit: bit(source, 3 + n / 2) }
            });
            let (_, table) = masks.garble(a, b, delta, pads, hidden >> 6);
            let view = table.ciphertexts.iter().fold(table.control, |v, g| v << 1 | bit(*g, 1));
            seen[view as usize] = true;
        }
        assert_eq!(seen, [true; 256], "case {case:#x}");
    }
}

/// With the labels fixed, only the dice vary. Those of neighbours, in one batch or in two, must be
/// independent: equal dice would let the evaluator compare two rows.
#[test]
fn each_gate_rolls_its_own_dice() {
    let mut prg = begin("dice are fresh");
    const GATES: usize = 2 * BATCH + 1;
    let (key, delta) = (prg.block(), prg.block().with_lsb(true));
    let (a, b) = (blocks(&mut prg, GATES), blocks(&mut prg, GATES));
    let mut seen = [[0u16; GATES]; GATES];
    for _ in 0..400 {
        let mut tables = Vec::new();
        let mut garbler = GateGarbler::new(key, delta, prg.fork());
        garbler.and_many(&a, &b, &mut [Block::ZERO; GATES], &mut tables);
        let dice = |gate| read_control(&tables[CIPHERTEXT_BYTES * GATES..], gate) & 3;
        for (first, seen) in seen.iter_mut().enumerate() {
            (0..first).for_each(|second| seen[second] |= 1 << (dice(first) << 2 | dice(second)));
        }
    }
    for (first, seen) in seen.iter().enumerate() {
        assert!(seen[..first].iter().all(|pairs| *pairs == u16::MAX), "gate {first}");
    }
}

#[test]
fn the_hash_is_the_papers_with_no_tweak_repeated_and_a_new_key_within_32_gates() {
    let mut prg = begin("the label hash");
    let mul64 = |a: u64, b: u64| {
        (0..64).rev().fold(0, |sum: u64, i| (sum << 1) ^ (bit(sum, 63) * 0x1b) ^ (bit(b, i) * a))
    };
    let (key, label) = (prg.block(), prg.block());
    let mut keys = Prg::from_block(key, KEY_STREAM);
    let (mut aes_key, u, mut key_since) = (keys.block(), keys.block(), 0);
    let (mut hash, mut gate, mut seen) = (LabelHash::<3>::new(key), 0, HashSet::new());
    for count in (0..=BATCH).chain([BATCH; 8]) {
        if gate + count as u64 > key_since + 32 {
            (aes_key, key_since) = (keys.block(), gate);
        }
        hash.run(std::iter::repeat_n([label; 3], count));
        for slot in 0..count {
            for ((i, pad), tweak) in hash.pads(slot).into_iter().enumerate().zip(4 * gate..) {
                let y = label ^ Block::from_halves(u.halves().map(|u| mul64(u, tweak)));
                let sigma = Block::from_halves(y.halves().map(|half| mul64(half, 2)));
                let [left, right] = (oracle::aes(aes_key, y) ^ sigma).halves();
                assert_eq!((pad.half, pad.bit), (left, right & 1));
                assert_eq!(hash.spare(slot, i), right << 23 >> 24);
                assert!(seen.insert(pad.half));
            }
            gate += 1;
        }
    }
}

#[test]
fn any_table_evaluates_and_every_ciphertext_and_control_bit_counts() {
    let mut prg = begin("arbitrary tables");
    let key = prg.block();
    let (a, b) = (blocks(&mut prg, 3), blocks(&mut prg, 3));
    let evaluate = |tables: &[u8]| {
        [(false, false), (false, true), (true, false)].map(|(i, j)| {
            let colour = |labels: &[Block], c| -> Vec<_> {
                labels.iter().map(|label| label.with_lsb(c)).collect()
            };
            let mut out = [Block::ZERO; 3];
            GateEvaluator::new(key).and_many(&colour(&a, i), &colour(&b, j), &mut out, tables);
            out
        })
    };
    let tables: [u8; table_len(3)] = prg.bytes();
    for position in 0..8 * tables.len() {
        let mut altered = tables;
        altered[position / 8] ^= 1 << (position % 8);
        let is_padding = position >= 3 * (3 * 64 + 5);
        assert_eq!(evaluate(&altered) == evaluate(&tables), is_padding, "bit {position}");
    }
}

#[test]
fn tables_take_at_most_24_and_three_quarter_bytes_a_gate() {
    begin("table size");
    assert_eq!((table_len(0), table_len(1), table_len(8)), (0, 25, 197));
    assert!((6..5000).all(|gates| 4 * table_len(gates) <= 99 * gates));
}
