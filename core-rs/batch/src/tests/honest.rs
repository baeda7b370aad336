use std::cell::RefCell;
use std::rc::Rc;

use jurat_channel::testing::pair;
use jurat_circuits::{Hash, hmac};

use super::*;
use crate::messages::{MaskedInput, Release, SignalledInput};
use crate::{MAX_EXECUTIONS, STORE_CORRUPT, STORE_FAILED, transfers};

#[test]
fn each_bucket_computes_the_function_once() {
    let setup = Setup::new(60);
    let extensions = (0..60).filter_map(|bucket| transfers::extension_before(&setup.spec, bucket));
    assert_eq!(extensions.count(), 2);
    let (mut batch, mut prg) = (setup.prepare(), Prg::new([3; 32]));
    for left in (0..60).rev() {
        let [x, y] = [(); 2].map(|()| u16::from_le_bytes(prg.bytes()) % (1 << BITS));
        let execution = batch.next();
        // The others are dropped unused.
        if left % 3 == 0 {
            assert_eq!(execution.attempt(x, y), (Ok(()), Ok(sum(x, y))));
        }
    }
    assert!(batch.garbler.next_bucket().is_none() && batch.evaluator.next_bucket().is_none());
}

/// Runs a batch of two, checks its outputs, and returns its download and its store's size.
fn run_batch(function: Function<'_>, inputs: &[bool]) -> (u64, u64) {
    let (x, y) = inputs.split_at(function.garbler_bits);
    let store = Memory::default();
    let (garbler, download) = pair(
        async |lane| {
            let prg = &mut Prg::new([1; 32]);
            let mut garbler = Garbler::prepare(lane, &SESSION, function, 2, prg).await?;
            while let Some(bucket) = garbler.next_bucket() {
                bucket.run(lane, x).await?;
            }
            Ok(())
        },
        async |lane| {
            let prg = &mut Prg::new([2; 32]);
            let mut evaluator =
                Evaluator::prepare(lane, &SESSION, function, 2, &store, prg).await?;
            while let Some(bucket) = evaluator.next_bucket() {
                let output = bucket.run(lane, function, &store, y).await?;
                assert_eq!(*output, function.circuit.evaluate(inputs));
            }
            Ok(lane.traffic().received)
        },
    );
    garbler.unwrap();
    (download.unwrap(), store.bytes.into_inner().len() as u64)
}

#[test]
fn a_real_function_has_the_pinned_download_and_storage() {
    let circuit = hmac::pad_states(Hash::Sha256, 64);
    let function = Function { circuit: &circuit, garbler_bits: 255 };
    let inputs = bits::from_bytes(&Prg::new([3; 32]).bytes::<64>());
    assert_eq!(run_batch(function, &inputs), (31_200_043, 27_450_490));
}

#[test]
fn inputs_may_be_empty_or_span_blocks_and_outputs_may_be_constant() {
    for (garbler_bits, evaluator_bits) in [(0, 3), (3, 0), (1, 900)] {
        let mut builder = Builder::new();
        let mut outputs = builder.inputs(garbler_bits + evaluator_bits);
        let inputs = bits::from_bytes(&Prg::new([3; 32]).bytes::<128>())[..outputs.len()].to_vec();
        outputs.extend([Bit::ZERO, Bit::ONE]);
        let function = Function { circuit: &builder.finish(&outputs), garbler_bits };
        run_batch(function, &inputs);
    }
}

#[test]
fn parties_that_disagree_on_the_batch_say_so() {
    let error = Setup { executions: 2, ..Setup::new(1) }.attempt().0.err();
    assert_eq!(error, Some(Error::Malformed("the batch's session, function or size")));
    for executions in [0, MAX_EXECUTIONS + 1] {
        let error = Setup { executions, ..Setup::new(1) }.attempt().1.err();
        assert_eq!(error, Some(Error::Malformed("the number of executions")));
    }

    let mut batch = Setup::new(2).prepare();
    let ((first, _), second) = (batch.next().buckets, batch.next());
    let crossed = Execution { buckets: (first, second.buckets.1), ..second };
    assert_eq!(crossed.attempt(1, 2).0, Err(Error::Malformed("the bucket's number")));
}

#[test]
fn a_store_that_fails_or_changes_is_noticed() {
    let setup = Setup::new(1);
    setup.store.broken.set(true);
    assert_eq!(setup.attempt().1.err(), Some(Error::Malformed(STORE_FAILED)));

    // The first byte is in a circuit's tables, and the last in another's record.
    let mut batch = Setup::new(3).prepare();
    batch.store.bytes.borrow_mut()[0] ^= 1;
    assert_eq!(batch.next().run(1, 2), Err(Error::Malformed(STORE_CORRUPT)));
    batch.store.broken.set(true);
    assert_eq!(batch.next().run(1, 2), Err(Error::Malformed(STORE_FAILED)));
    batch.store.broken.set(false);
    *batch.store.bytes.borrow_mut().last_mut().unwrap() ^= 1;
    assert_eq!(batch.next().run(1, 2), Err(Error::Malformed(STORE_CORRUPT)));
}

#[test]
fn the_store_holds_no_label_of_the_mask() {
    let mut batch = Setup::new(1).prepare();
    let bucket = batch.garbler.next_bucket().unwrap();
    let pairs: Vec<_> = bucket.bundle(0).transferred_pairs().collect();
    let zeros: Vec<_> = pairs.iter().map(|pair| pair[0]).collect();
    let zero = crate::encoding::decode(&zeros)[0];
    let labels = [zero, zero ^ pairs[0][0] ^ pairs[0][1]].map(|label| label.to_bytes());
    assert!(!batch.store.bytes.borrow().array_windows().any(|bytes| labels.contains(bytes)));
}

#[test]
fn inputs_are_masked_afresh_and_no_gate_key_is_sent_in_preparation() {
    let (sent, mut setup) = (Rc::new(RefCell::new(Vec::new())), Setup::new(2));
    let log = sent.clone();
    setup.garbler = Some(Box::new(move |_, bytes| log.borrow_mut().extend_from_slice(bytes)));
    let mut batch = setup.prepare();

    let seen = Rc::new(RefCell::new(vec![vec![0, 0]]));
    for _ in 0..2 {
        let (mut execution, ours, theirs, sent) =
            (batch.next(), seen.clone(), seen.clone(), sent.clone());
        let mut signalled = edit(move |input: &mut SignalledInput| {
            ours.borrow_mut().push(input.bits.clone());
        });
        let mut released = edit_nth(0, move |release: &mut Release| {
            assert!(!sent.borrow().array_windows().any(|key| *key == release.gate_key.to_bytes()));
        });
        execution.garbler = Some(Box::new(move |name, bytes| {
            signalled.iter_mut().chain(&mut released).for_each(|hook| hook(name, bytes));
        }));
        execution.evaluator =
            edit(move |input: &mut MaskedInput| theirs.borrow_mut().push(input.bits.clone()));
        assert_eq!(execution.run(0, 0), Ok(sum(0, 0)));
    }
    assert_eq!(seen.take().into_iter().collect::<std::collections::BTreeSet<_>>().len(), 5);
}
