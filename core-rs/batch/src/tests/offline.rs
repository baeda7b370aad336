//! Cheating in preparation.

use jurat_primitives::Block;

use super::*;
use crate::bundle::Bundle;
use crate::difference::{self, ClaimedDifferences, SPLITS};
use crate::messages::{
    BundleDigests, ChallengeSeed, CheckedSeeds, ClaimDigests, CutSeed, KeptBundle, TablePiece,
};

fn refusal(garbler: Option<Tamper>) -> Option<Error> {
    Setup { garbler, ..Setup::new(1) }.attempt().1.err()
}

#[test]
fn a_bad_circuit_that_is_checked_is_caught() {
    let mut setup = Setup::new(2);
    let index = setup.rounds()[1].checked[0];
    setup.spec.substitutes.insert(index, adder(Flaw::Selective));
    assert_eq!(setup.attempt().1.err(), Some(Error::Cheating("a checked circuit")));

    let other_seed = edit(|CheckedSeeds(seeds)| seeds.last_mut().unwrap()[0] ^= 1);
    assert_eq!(refusal(other_seed), Some(Error::Cheating("a checked circuit")));
}

#[test]
fn no_part_of_a_circuit_can_change_after_the_cut() {
    let changes: [fn(&mut KeptBundle); 6] = [
        |kept| kept.commitments.released[0].reverse(),
        |kept| kept.commitments.transferred[0].reverse(),
        |kept| kept.commitments.splits[0].reverse(),
        |kept| kept.commitments.translation[0].reverse(),
        |kept| kept.commitments.gate_key.reverse(),
        |kept| kept.commitments.output_keys.reverse(),
    ];
    let tables = edit(|TablePiece(piece)| piece[0] ^= 1);
    for change in changes.into_iter().map(edit).chain([tables]) {
        assert_eq!(refusal(change), Some(Error::Cheating("a circuit of a bucket")));
    }
}

#[test]
fn the_evaluator_is_held_to_its_cut_and_its_challenge() {
    for (evaluator, check) in [
        (edit(|CutSeed(seed)| seed[0] ^= 1), "the opening of the cut"),
        (edit(|ChallengeSeed(seed)| seed[0] ^= 1), "the opening of the challenge"),
    ] {
        let error = Setup { evaluator, ..Setup::new(1) }.attempt().0.err();
        assert_eq!(error, Some(Error::Cheating(check)));
    }
}

#[test]
fn a_false_difference_between_signals_is_caught() {
    // It would give the garbler another input in a circuit for the function, or for recovery.
    for place in [0, 1, Setup::new(1).spec.parameters.main.size] {
        let lie = edit_nth(place, |kept: &mut KeptBundle| kept.difference[0] ^= 1);
        assert_eq!(refusal(lie), Some(Error::Cheating("the proof of difference")));
    }
    // The openings can hide the lie only by leaving their commitments.
    let covered = edit_nth(1, |kept: &mut KeptBundle| kept.opening[0] ^= 1);
    assert_eq!(refusal(covered), Some(Error::Cheating("the opening of a split commitment")));
}

#[test]
fn a_false_claim_passes_only_the_challenge_that_it_was_made_for() {
    let spec = Setup::new(1).spec;
    let circuits = [0, 1].map(|index| Bundle::splits(&spec, index, &[9; 32]));
    let claim = |challenge, lie: u8| {
        let mut claims = ClaimedDifferences::new(&spec, 0, challenge);
        let mut difference = bits::xor(&circuits[0].signals, &circuits[1].signals);
        difference[0] ^= lie;
        claims.add(&[0; 2], &circuits[0].open(&challenge));
        claims.add(&difference, &circuits[1].open(&challenge));
        claims.digest()
    };
    let guessed = difference::challenge(&spec, &[9; 32]);
    assert!((12..32).contains(&guessed.iter().filter(|&&side| side).count()));
    for split in 0..SPLITS {
        let mut other = guessed;
        other[split] ^= true;
        assert_eq!(claim(other, 0), ClaimedDifferences::of(&spec, 0, &circuits));
        assert_ne!(claim(other, 1), claim(guessed, 1));
    }
}

#[test]
fn a_selective_transfer_is_caught_or_harmless_whatever_the_input() {
    let mut caught = 0;
    for evaluator_seed in 10..16 {
        let probe = edit_nth(0, |kept: &mut KeptBundle| {
            kept.transfers.last_mut().unwrap()[1] ^= Block::ONE;
        });
        // The evaluator has no input yet, so the abort cannot depend on one.
        match (Setup { garbler: probe, evaluator_seed, ..Setup::new(1) }).attempt() {
            (Ok(garbler), Ok(evaluator), store) => {
                assert_eq!(
                    Batch { garbler, evaluator, store }.next().run(5, 4000),
                    Ok(sum(5, 4000))
                );
            }
            (_, result, _) => {
                assert_eq!(result.err(), Some(Error::Cheating("a transferred label")));
                caught += 1;
            }
        }
    }
    assert!((1..6).contains(&caught), "one probe is noticed half the time");
}

#[test]
fn enough_probes_to_learn_a_bit_are_caught() {
    for place in [0, Setup::new(1).spec.parameters.main.size] {
        let probes = edit_nth(place, |kept: &mut KeptBundle| {
            let pairs = &mut kept.transfers[..crate::encoding::DISTANCE];
            pairs.iter_mut().for_each(|pair| pair[1] ^= Block::ONE);
        });
        assert_eq!(refusal(probes), Some(Error::Cheating("a transferred label")));
    }
}

#[test]
fn a_message_of_the_wrong_length_is_refused() {
    let cuts: [fn(&mut KeptBundle); 7] = [
        |kept| _ = kept.commitments.released.pop(),
        |kept| _ = kept.commitments.transferred.pop(),
        |kept| _ = kept.commitments.splits.pop(),
        |kept| _ = kept.commitments.translation.pop(),
        |kept| _ = kept.difference.pop(),
        |kept| kept.opening.clear(),
        |kept| _ = kept.transfers.pop(),
    ];
    let others = [
        (edit(|BundleDigests(digests)| digests.clear()), BundleDigests::NAME),
        (edit(|ClaimDigests(digests)| digests.clear()), ClaimDigests::NAME),
        (edit(|CheckedSeeds(seeds)| seeds.clear()), CheckedSeeds::NAME),
        (edit(|TablePiece(piece)| piece.clear()), TablePiece::NAME),
    ];
    for (cut, name) in cuts.map(|cut| (edit(cut), KeptBundle::NAME)).into_iter().chain(others) {
        assert_eq!(refusal(cut), Some(Error::Malformed(name)));
    }
}
