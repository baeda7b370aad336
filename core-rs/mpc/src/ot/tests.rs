use std::collections::HashSet;

use jurat_channel::testing::{Tamper, edit, pair, tampered_pair};
use jurat_channel::{Error, Lane};
use jurat_primitives::{Block, Prg};

use super::base::{self, BaseOtPairs, BaseOtPoint};
use super::ferret::{FerretChallenge, FerretResponse, FerretTrees};
use super::softspoken::{self, Extension, Seeds};
use super::supply::{PIECE, add_code};
use super::trees::{FullTrees, TreeShape};
use super::*;

mod batches;
mod lpn;

const SESSION: [u8; 32] = [7; 32];
/// An error that the low bit's convention does not erase.
const ERROR: Block = Block::from_u128(1 << 77);

fn prg(seed: u8) -> Prg {
    Prg::new([seed; 32])
}

async fn sender(lane: &mut Lane, first: usize) -> Result<CotSender, Error> {
    CotSender::setup(lane, &SESSION, &mut prg(1), first).await
}

async fn receiver(lane: &mut Lane, first: usize) -> Result<CotReceiver, Error> {
    CotReceiver::setup(lane, &SESSION, &mut prg(2), first).await
}

/// The errors with which the sender and the receiver end a set-up.
fn setup_errors(by_sender: Option<Tamper>, by_receiver: Option<Tamper>) -> [Option<Error>; 2] {
    let (sender, receiver) = tampered_pair(
        by_sender,
        async |lane| sender(lane, 0).await,
        by_receiver,
        async |lane| receiver(lane, 0).await,
    );
    [sender.err(), receiver.err()]
}

fn assert_correlated(delta: Block, keys: &[Block], macs: &[Block]) {
    assert!(delta.lsb() && keys.len() == macs.len());
    for (i, (key, mac)) in keys.iter().zip(macs).enumerate() {
        let expected = *key ^ delta.times_bit(mac.lsb());
        assert!(!key.lsb() && mac.to_u128() == expected.to_u128(), "transfer {i}");
    }
    let ones = macs.iter().filter(|mac| mac.lsb()).count();
    assert!(ones.abs_diff(macs.len() / 2) < 3 * macs.len().isqrt(), "{ones} bits are set");
}

#[test]
fn base_transfers_give_the_chosen_key_and_not_the_other() {
    let (domain, choices) = (Domain::new(&SESSION, "test"), prg(3).block());
    let (pairs, keys) = pair(
        async |lane| base::send(lane, &domain, &mut prg(1)).await,
        async |lane| base::receive(lane, &domain, &mut prg(2), choices).await,
    );
    let (pairs, keys) = (pairs.unwrap(), keys.unwrap());
    for i in 0..128 {
        assert_eq!(keys[i], pairs[i][(choices.to_u128() >> i & 1) as usize]);
    }
    let distinct: HashSet<_> = pairs.as_flattened().iter().map(|key| key.to_u128()).collect();
    assert_eq!(distinct.len(), 256);
}

#[test]
fn base_keys_differ_even_if_the_receiver_repeats_one_point() {
    let domain = Domain::new(&SESSION, "test");
    let (pairs, _) = tampered_pair(
        None,
        async |lane| base::send(lane, &domain, &mut prg(1)).await,
        edit(|m: &mut BaseOtPairs| m.0 = vec![[m.0[0][0]; 2]; 128]),
        async |lane| base::receive(lane, &domain, &mut prg(2), Block::ZERO).await,
    );
    let keys: HashSet<_> = pairs.unwrap().as_flattened().iter().map(|key| key.to_u128()).collect();
    assert_eq!(keys.len(), 256);
}

#[test]
fn chosen_messages_arrive_over_several_batches() {
    let (sender, receiver) = pair(
        async |lane| RandomOtSender::setup(lane, &SESSION, &mut prg(1), 400).await,
        async |lane| RandomOtReceiver::setup(lane, &SESSION, &mut prg(2), 400).await,
    );
    let (mut sender, mut receiver, mut prg) = (sender.unwrap(), receiver.unwrap(), prg(3));
    let mut masks = HashSet::new();
    for count in [0, 1, 255, 128] {
        let pairs: Vec<_> = (0..count).map(|_| [prg.block(), prg.block()]).collect();
        let bits: Vec<_> = (0..count).map(|_| prg.block().lsb()).collect();
        let (choices, pending) = receiver.choose(&bits);
        let answer = sender.answer(choices, &pairs).unwrap();
        for (masked, pair) in answer.0.iter().zip(&pairs) {
            // No key is used twice, and no two pairs of keys have the same difference.
            let [a, b] = [0, 1].map(|side| (masked[side] ^ pair[side]).to_u128());
            assert!(masks.insert(a) && masks.insert(b) && masks.insert(a ^ b));
        }
        let chosen: Vec<_> = pairs.iter().zip(bits).map(|(p, bit)| p[usize::from(bit)]).collect();
        assert_eq!(pending.finish(answer), Ok(chosen));
    }

    for flips in [vec![], vec![0, 0], vec![0b1000]] {
        let answer = sender.answer(Choices(flips), &[[Block::ZERO; 2]; 3]);
        assert_eq!(answer.err(), Some(Error::Malformed("Choices")));
    }
    let (_, pending) = receiver.choose(&[true; 3]);
    assert_eq!(pending.finish(Answer(vec![])), Err(Error::Malformed("Answer")));
}

#[test]
fn a_typical_set_up_has_pinned_costs() {
    let (sender, receiver) = pair(
        async |lane| Ok((sender(lane, 800_000).await?.available(), lane.traffic().sent)),
        async |lane| {
            let available = receiver(lane, 800_000).await?.available();
            Ok((available, lane.traffic().sent, lane.round_trips()))
        },
    );
    assert_eq!((sender, receiver), (Ok((880_640, 552_302)), Ok((880_640, 153_833, 3))));
}

#[test]
fn every_window_size_is_correlated_whenever_each_party_takes() {
    const WANTED: [usize; 6] = [usize::MAX, usize::MAX, usize::MAX, usize::MAX, usize::MAX, 1];
    let (sender, receiver) = pair(
        async |lane| {
            let (mut sender, mut yields) = (sender(lane, 0).await?, vec![]);
            for wanted in WANTED {
                let before = sender.available();
                sender.extend(lane, wanted).await?;
                yields.push(sender.available() - before);
            }
            Ok((sender, yields))
        },
        async |lane| {
            let (mut receiver, mut macs) = (receiver(lane, 0).await?, vec![]);
            for wanted in WANTED {
                // It leaves some over, while the sender leaves all.
                let start = macs.len();
                macs.resize(start + receiver.available() - start % 2 * 70_001 - 1, Block::ZERO);
                macs[start..].chunks_mut(99_991).for_each(|out| receiver.take(out));
                receiver.extend(lane, wanted).await?;
            }
            let start = macs.len();
            macs.resize(start + receiver.available(), Block::ZERO);
            receiver.take(&mut macs[start..]);
            Ok(macs)
        },
    );
    let ((mut sender, yields), macs) = (sender.unwrap(), receiver.unwrap());
    assert_eq!(yields, [432_128, 880_640, 1_779_712, 3_827_712, 3_827_712, 206_848]);
    assert_eq!(sender.available(), macs.len());
    let mut sampled = HashSet::new();
    for macs in macs.chunks(1 << 20) {
        let mut keys = vec![Block::ZERO; macs.len()];
        sender.take(&mut keys);
        assert_correlated(sender.delta(), &keys, macs);
        assert!(keys.iter().step_by(PIECE).all(|key| sampled.insert(key.to_u128())));
    }
}

#[test]
fn no_two_trees_levels_or_sessions_share_a_generator() {
    let grow = |session, depth, first, top: [Block; 2]| {
        let shape = TreeShape::new(&Domain::new(&[session; 32], "test"), depth);
        let mut leaves = vec![Block::ZERO; 1 << depth];
        FullTrees { shape, keys: vec![top; 2 * depth].into() }.leaves(first, &mut leaves);
        [leaves[0], leaves[1]]
    };
    let top = [prg(1).block(), prg(2).block()];
    let children = grow(0, 2, 0, top);
    assert_ne!(children, grow(1, 2, 0, top));
    assert_ne!(children, grow(0, 2, 1, top));
    assert_ne!(grow(0, 3, 0, top), grow(0, 2, 0, children));
}

#[test]
fn the_receivers_first_challenge_picks_the_matrix_and_a_later_one_does_not() {
    let outer_keys = |altered: usize| {
        let mut challenges = 0;
        let (key, _) = tampered_pair(
            None,
            async |lane| {
                let mut sender = sender(lane, 0).await?;
                if altered != 1 {
                    sender.extend(lane, 0).await?;
                }
                let mut keys = vec![Block::ZERO; sender.available()];
                sender.take(&mut keys);
                Ok([keys[0], keys[keys.len() - 1]])
            },
            edit(move |m: &mut FerretChallenge| {
                challenges += 1;
                m.seed[0] ^= u8::from(challenges == altered);
            }),
            async |lane| receiver(lane, 0).await?.extend(lane, 0).await,
        );
        key.unwrap()
    };
    let honest = outer_keys(0);
    assert_ne!(outer_keys(1)[0], honest[0]);
    assert_eq!(outer_keys(2), honest);
}

#[test]
fn a_row_has_ten_entries_spread_over_the_whole_secret() {
    // Each bit of a row counts, modulo 2, its entries in one 128th of the secret.
    let secret: Vec<_> = (0..13_249).map(|i| Block::from_u128(1 << (i * 128 / 13_249))).collect();
    let mut rows = vec![Block::ZERO; 4 * PIECE];
    add_code(prg(1), &secret, &mut rows);
    assert_eq!(rows.iter().map(|row| row.to_u128().count_ones()).max(), Some(10));
    for part in 0..128 {
        // 596 are expected, with a deviation of 24.
        let hits = rows.iter().filter(|row| row.to_u128() >> part & 1 == 1).count();
        assert!((490..700).contains(&hits), "{hits} rows reach part {part}");
    }
}

#[test]
fn the_largest_window_can_be_the_first() {
    let (sender, receiver) = pair(
        async |lane| sender(lane, usize::MAX).await,
        async |lane| receiver(lane, usize::MAX).await,
    );
    let (mut sender, mut receiver) = (sender.unwrap(), receiver.unwrap());
    assert_eq!(receiver.available(), 3_827_712);
    let (mut keys, mut macs) = (vec![Block::ZERO; 9999], vec![Block::ZERO; 9999]);
    sender.take(&mut keys);
    receiver.take(&mut macs);
    assert_correlated(sender.delta(), &keys, &macs);
}

#[test]
fn the_sender_has_no_way_to_clear_the_noise() {
    let bits = |tamper| {
        let (_, receiver) = tampered_pair(
            tamper,
            async |lane| sender(lane, 0).await,
            None,
            async |lane| receiver(lane, 0).await,
        );
        let mut macs = vec![Block::ZERO; 5000];
        receiver.unwrap().take(&mut macs);
        macs
    };
    let clear = |m: &mut FerretTrees| m.totals.iter_mut().for_each(|t| *t = t.with_lsb(false));
    assert_eq!(bits(edit(clear)), bits(None));
}

#[test]
fn p7_softspoken_refuses_inconsistent_trees() {
    let both_sides =
        |m: &mut Extension| m.trees.level_sums[40] = m.trees.level_sums[40].map(|sum| sum ^ ERROR);
    for cheat in [edit(both_sides), edit(|m: &mut Extension| m.trees.tag_sums[3][1] ^= ERROR)] {
        assert_eq!(setup_errors(None, cheat)[0], Some(Error::Cheating("SoftSpoken trees")));
    }
}

#[test]
fn p7_softspoken_refuses_a_receiver_whose_bit_differs_between_trees() {
    let (domain, count) = (Domain::new(&SESSION, "test"), 1000);
    let outcome = |error: Block| {
        let (sender, _) = pair(
            async |lane| softspoken::send(lane, &domain, &mut prg(1), prg(3).block(), count).await,
            async |lane| {
                let keys = base::send(lane, &domain, &mut prg(2)).await?;
                let (seeds, trees) = Seeds::full(&domain, keys);
                let (mut message, bits, rows) = seeds.extend(0, softspoken::width(count));
                message.corrections[20] ^= error;
                seeds.answer_check(0, &mut message, &bits, &rows);
                lane.send(&Extension { trees, rows: message }).await
            },
        );
        sender.err()
    };
    assert_eq!(outcome(Block::ZERO), None);
    assert_eq!(outcome(ERROR), Some(Error::Cheating("SoftSpoken consistency")));
}

#[test]
fn p7_softspoken_refuses_an_error_fitted_to_its_challenge() {
    let (domain, count) = (Domain::new(&SESSION, "test"), 1000);
    let (sender, _) = pair(
        async |lane| softspoken::send(lane, &domain, &mut prg(1), prg(3).block(), count).await,
        async |lane| {
            let (keys, width) =
                (base::send(lane, &domain, &mut prg(2)).await?, softspoken::width(count));
            let (seeds, trees) = Seeds::full(&domain, keys);
            let (mut message, bits, rows) = seeds.extend(0, width);
            // The last block's coefficient is 1, so it can cancel the hash of any other error.
            let mut error = vec![Block::ZERO; width];
            error[0] = ERROR;
            seeds.answer_check(0, &mut message, &error, &rows);
            error[width - 1] = message.hashed_bits;
            seeds.answer_check(0, &mut message, &bits, &rows);
            message.corrections.iter_mut().zip(error).for_each(|(block, error)| *block ^= error);
            lane.send(&Extension { trees, rows: message }).await
        },
    );
    assert_eq!(sender.err(), Some(Error::Cheating("SoftSpoken consistency")));
}

#[test]
fn p7_random_transfers_are_checked_too() {
    let (sender, _) = tampered_pair(
        None,
        async |lane| RandomOtSender::setup(lane, &SESSION, &mut prg(1), 300).await,
        edit(|m: &mut Extension| m.rows.corrections[0] ^= ERROR),
        async |lane| RandomOtReceiver::setup(lane, &SESSION, &mut prg(2), 300).await,
    );
    assert_eq!(sender.err(), Some(Error::Cheating("SoftSpoken consistency")));
}

#[test]
fn p7_ferret_refuses_bad_trees() {
    for cheat in [
        edit(|m: &mut FerretTrees| m.level_sums[999] = m.level_sums[999].map(|sum| sum ^ ERROR)),
        edit(|m: &mut FerretTrees| m.totals[1999] ^= ERROR),
        edit(|m: &mut FerretTrees| m.totals.iter_mut().for_each(|total| *total ^= ERROR)),
        edit(|m: &mut FerretResponse| m.0[31] ^= 1),
    ] {
        assert_eq!(setup_errors(cheat, None)[1], Some(Error::Cheating("Ferret consistency")));
    }
    let false_challenge = edit(|m: &mut FerretChallenge| m.masked_holes ^= Block::ONE);
    assert_eq!(setup_errors(None, false_challenge)[1], Some(Error::Cheating("Ferret consistency")));
}

#[test]
fn p7_a_later_window_that_fails_yields_nothing_and_is_not_retried() {
    let mut windows = 0;
    let cheat = edit(move |m: &mut FerretTrees| {
        windows += 1;
        m.totals[0] ^= ERROR.times_bit(windows == 2);
    });
    let (_, outcome) = tampered_pair(
        cheat,
        async |lane| sender(lane, 0).await?.extend(lane, 0).await,
        None,
        async |lane| {
            let mut receiver = receiver(lane, 0).await?;
            let errors = [receiver.extend(lane, 0).await, receiver.extend(lane, 0).await];
            Ok((errors, receiver.available()))
        },
    );
    let errors = [Err(Error::Cheating("Ferret consistency")), Err(Error::Closed)];
    assert_eq!(outcome, Ok((errors, 206_848)));
}

#[test]
fn wrong_lengths_and_invalid_points_are_refused() {
    for (cheat, name) in [
        (edit(|m: &mut BaseOtPairs| m.0.truncate(127)), "BaseOtPairs"),
        (edit(|m: &mut BaseOtPairs| m.0[5][1] = [0xff; 32]), "BaseOtPairs"),
        (edit(|m: &mut FerretTrees| m.level_sums.clear()), "FerretTrees"),
        (edit(|m: &mut FerretTrees| m.totals.push(Block::ZERO)), "FerretTrees"),
    ] {
        assert_eq!(setup_errors(cheat, None)[1], Some(Error::Malformed(name)));
    }
    for (cheat, name) in [
        (edit(|m: &mut BaseOtPoint| m.0 = [0xff; 32]), "BaseOtPoint"),
        (edit(|m: &mut BaseOtPoint| m.0 = [0; 32]), "BaseOtPoint"),
        (edit(|m: &mut Extension| m.trees.level_sums.truncate(1)), "Extension"),
        (edit(|m: &mut Extension| m.rows.corrections.push(Block::ZERO)), "Extension"),
    ] {
        assert_eq!(setup_errors(None, cheat)[0], Some(Error::Malformed(name)));
    }
}

#[test]
fn transfers_are_bound_to_the_session() {
    let (sender, _) = pair(
        async |lane| RandomOtSender::setup(lane, &SESSION, &mut prg(1), 8).await,
        async |lane| RandomOtReceiver::setup(lane, &[8; 32], &mut prg(2), 8).await,
    );
    assert_eq!(sender.err(), Some(Error::Cheating("SoftSpoken trees")));
}
