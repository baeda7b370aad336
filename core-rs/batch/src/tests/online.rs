//! Bad circuits that escaped the check, and cheating in an execution.

use std::rc::Rc;

use jurat_primitives::Block;

use super::*;
use crate::messages::{MaskedGuess, MaskedInput, Release, SignalledInput, Trapdoor};
use crate::spec::recovery_circuit;

/// A batch in which every bucket has a single good circuit, at `good`.
fn nearly_all_bad(executions: usize, good: usize, flaws: &[Flaw]) -> Setup {
    let mut setup = Setup::new(executions);
    for round in setup.rounds() {
        let mut main = round.bucket[..setup.spec.parameters.main.size].to_vec();
        main.remove(good);
        let flawed = flaws.iter().cycle().map(|&flaw| adder(flaw));
        setup.spec.substitutes.extend(main.into_iter().zip(flawed));
    }
    setup
}

#[test]
fn one_good_circuit_in_a_bucket_is_enough() {
    let flaws = [Flaw::Output, Flaw::Input, Flaw::Selective, Flaw::Garbage];
    for (good, flaws) in flaws.chunks(1).chain([&flaws[..]]).enumerate() {
        let mut batch = nearly_all_bad(2, 2 * good, flaws).prepare();
        for (x, y) in [(1234, 2001), (1235, 2000)] {
            assert_eq!(batch.next().attempt(x, y), (Ok(()), Ok(sum(x, y))));
        }
    }
}

#[test]
fn a_bucket_with_no_good_circuit_would_fool_the_evaluator() {
    let mut setup = nearly_all_bad(1, 0, &[Flaw::Input]);
    setup.spec.substitutes.insert(setup.rounds()[0].bucket[0], adder(Flaw::Input));
    assert_eq!(setup.prepare().next().run(1234, 2001), Ok(sum(1235, 2001)));
}

/// Recovers the opposite of the garbler's input.
fn bad_recovery_circuit() -> Circuit {
    let mut builder = Builder::new();
    let (secret, error) = (builder.inputs(BITS), builder.inputs(128));
    let guessed = !builder.any(&error);
    let outputs: Vec<Bit> = secret.iter().map(|&bit| builder.and(!bit, guessed)).collect();
    builder.finish(&outputs)
}

#[test]
fn recovery_goes_by_the_majority() {
    let size = Setup::new(1).spec.parameters.recovery.size;
    for (bad, x) in [(size / 2, 1234), (size / 2 + 1, 4095 - 1234)] {
        let mut setup = nearly_all_bad(1, 0, &[Flaw::Output]);
        let bucket = setup.rounds().remove(0).bucket;
        let indexes = bucket[bucket.len() - size..][..bad].iter();
        setup.spec.substitutes.extend(indexes.map(|&index| (index, bad_recovery_circuit())));
        assert_eq!(setup.prepare().next().run(1234, 7), Ok(sum(x, 7)));
    }
}

#[test]
fn the_recovery_circuit_gives_nothing_for_a_wrong_guess() {
    let (circuit, secret) = (recovery_circuit(BITS), number(4095, BITS));
    for wrong in 0..=128 {
        let error: Vec<bool> = (0..128).map(|bit| bit == wrong).collect();
        assert_eq!(circuit.evaluate(&[&secret[..], &error].concat()), [wrong == 128; BITS]);
    }
}

#[test]
fn recovery_changes_nothing_that_the_garbler_sees_but_a_masked_value() {
    // The circuits disagree only on the odd input.
    let [(quiet, _), (fired, trapdoor)] = [2000, 2001].map(|y| {
        let mut batch = nearly_all_bad(1, 0, &[Flaw::Selective]).prepare();
        let (mut execution, sent) = (batch.next(), Rc::new(RefCell::new(Vec::new())));
        let (log, trapdoor) = (sent.clone(), *execution.buckets.0.trapdoor);
        execution.evaluator =
            Some(Box::new(move |name, bytes| log.borrow_mut().push((name, bytes.clone()))));
        assert_eq!(execution.attempt(1234, y), (Ok(()), Ok(sum(1234, y))));
        (sent.take(), trapdoor)
    });
    for sent in [&quiet, &fired] {
        let shape: Vec<_> = sent.iter().map(|(name, bytes)| (*name, bytes.len())).collect();
        assert_eq!(shape, [(MaskedInput::NAME, 4), (MaskedGuess::NAME, 16)]);
    }
    let [mask, guess] =
        [quiet, fired].map(|sent| bytemuck::pod_read_unaligned::<Block>(&sent[1].1));
    assert!(mask != Block::ZERO && mask ^ guess == trapdoor);
}

/// The evaluator's error, which must be the same for an output bit of zero and of one.
fn refusal(cheat: impl Fn(&GarblerBucket) -> Option<Tamper>) -> Error {
    let mut batch = Setup::new(2).prepare();
    let [even, odd] = [0, 1].map(|y| {
        let mut execution = batch.next();
        execution.garbler = cheat(&execution.buckets.0);
        execution.run(0, y).unwrap_err()
    });
    assert_eq!(even, odd);
    even
}

#[test]
fn the_label_of_another_input_is_refused() {
    let size = Setup::new(2).spec.parameters.main.size;
    for (place, wire) in [(1, 0), (1, BITS), (size, 0), (size, BITS)] {
        let error = refusal(|bucket| {
            let [zero, one] = bucket.bundle(place).transferred_pairs().next().unwrap();
            edit_nth(place, move |release: &mut Release| release.labels[wire] ^= zero ^ one)
        });
        assert_eq!(error, Error::Cheating("an input label"));
    }
}

#[test]
fn another_gate_key_is_refused() {
    let error = refusal(|_| edit(|release: &mut Release| release.gate_key ^= Block::ONE));
    assert_eq!(error, Error::Cheating("the key of a circuit's gates"));
}

#[test]
fn a_spoiled_lock_or_tag_is_refused_whether_or_not_it_was_used() {
    let lock = refusal(|_| edit_nth(3, |release: &mut Release| release.locks[0][1] ^= Block::ONE));
    assert_eq!(lock, Error::Cheating("the locks of the outputs"));
    let tag = refusal(|_| edit(|input: &mut SignalledInput| input.tags[0][1].reverse()));
    assert_eq!(tag, Error::Cheating("the tags of the outputs"));
    let trapdoor = refusal(|_| edit(|Trapdoor(trapdoor)| *trapdoor ^= Block::ONE));
    assert_eq!(trapdoor, Error::Cheating("the tags of the outputs"));
}

#[test]
fn the_trapdoor_is_not_sent_before_the_guess() {
    let mut batch = Setup::new(1).prepare();
    let (mut execution, sent) = (batch.next(), Rc::new(Cell::new(false)));
    let seen = sent.clone();
    execution.garbler = edit(move |_: &mut Trapdoor| seen.set(true));
    execution.evaluator = Some(Box::new(|name, bytes| {
        if name == MaskedGuess::NAME {
            bytes.clear();
        }
    }));
    assert_eq!(execution.attempt(1, 2).0, Err(Error::Malformed(MaskedGuess::NAME)));
    assert!(!sent.get());
}

#[test]
fn a_message_of_the_wrong_length_is_refused() {
    let mut batch = Setup::new(5).prepare();
    for (garbler, name) in [
        (edit(|input: &mut SignalledInput| input.bits.clear()), SignalledInput::NAME),
        (edit(|input: &mut SignalledInput| input.tags.clear()), SignalledInput::NAME),
        (edit(|release: &mut Release| release.labels.clear()), Release::NAME),
        (edit(|release: &mut Release| release.locks.clear()), Release::NAME),
    ] {
        assert_eq!(Execution { garbler, ..batch.next() }.run(1, 2), Err(Error::Malformed(name)));
    }
    let evaluator = edit(|input: &mut MaskedInput| input.bits.clear());
    let error = Execution { evaluator, ..batch.next() }.attempt(1, 2).0;
    assert_eq!(error, Err(Error::Malformed(MaskedInput::NAME)));
}
