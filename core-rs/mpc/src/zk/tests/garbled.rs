use std::cell::Cell;

use super::*;
use crate::zk::requirements::Requirements;
use crate::zk::{GarbledRows, GlobalKeys, OutputDigest, OutputOpening, ProofBits, ProofInputs};

const FALSE_ROWS: Error = Error::Cheating("the garbled proof's rows");
const FALSE_KEY: Error = Error::Cheating("the revealed global key");
const FALSE_OPENING: Error = Error::Cheating("the opening of the garbled proof");

fn trial(hidden: &[u8]) -> Trial {
    Trial::new(System::Garbled, hidden)
}

/// Holds of any two bits, by way of two rows: `a & b` is `a ^ (a & !b)`. The prover uses a row only
/// if the gate's first input is set, and its labels would show which.
struct Tautology {
    commits: bool,
}

impl Statement for Tautology {
    async fn run(&self, zk: &mut impl Reveal, hidden: &[Block], _: bool) -> Limbs {
        let mut builder = Builder::new();
        let (left, right) = (builder.input(), builder.input());
        let product = builder.and(left, right);
        let (and, a, b) = (builder.finish(&[product]), hidden[0], hidden[1]);
        let products = zk.run(&and, &[a, b, a, b ^ zk.one()]).await?;
        zk.require("the tautology", &[products[0] ^ products[1] ^ a], &[false]);
        Ok(if self.commits { vec![products] } else { Vec::new() })
    }
}

/// For all values of the hidden bits the prover ends with `error`, having opened nothing, and the
/// verifier has seen the same messages but for their random content.
fn assert_caught(lie: impl Fn() -> Option<Tamper>, error: &Error) {
    for commits in [false, true] {
        let views = [0, 1, 2, 3].map(|hidden| {
            let outcome =
                Trial { by_verifier: lie(), ..trial(&[hidden]) }.run(&Tautology { commits });
            assert_eq!(outcome.sent.last().map(|(name, _)| *name), Some("OutputDigest"));
            assert_eq!(outcome.prover.err().as_ref(), Some(error), "hidden bits {hidden:02b}");
            assert_eq!(outcome.verifier, Err(Error::Closed));
            outcome.sent
        });
        assert!(views.iter().all(|view| *view == views[0]));
    }
}

#[test]
fn an_honest_verifier_accepts_whatever_the_bits() {
    for (hidden, products) in [(0, 0), (1, 2), (2, 0), (3, 1)] {
        trial(&[hidden]).run(&Tautology { commits: true }).assert_commits_to(&[products]);
    }
}

#[test]
fn p5_a_corrupted_row_is_caught_before_the_opening_whatever_the_bits() {
    // The lowest bit of a row would flip the gate's value, if the prover let it.
    for (byte, error) in [(0, 1), (7, 0x10), (31, 0x80)] {
        assert_caught(|| edit(move |rows: &mut GarbledRows| rows.0[byte] ^= error), &FALSE_ROWS);
    }
    // Errors that cancel in the required wire, and so in all that the prover would open.
    let twice = || edit(|rows: &mut GarbledRows| [3, 19].into_iter().for_each(|i| rows.0[i] ^= 4));
    assert_caught(twice, &FALSE_ROWS);
}

#[test]
fn p5_a_false_seed_is_caught_before_the_opening_whatever_the_bits() {
    let lies: [fn(&mut GlobalKeys); 5] = [
        |keys| keys.delta ^= Block::ONE,
        |keys| keys.delta ^= Block::from_u128(1 << 127),
        |keys| keys.delta = Block::ZERO,
        |keys| keys.test_keys[167] ^= Block::from_u128(2),
        |keys| keys.test_keys.clear(),
    ];
    for lie in lies {
        assert_caught(|| edit(lie), &FALSE_KEY);
    }
}

#[test]
fn p5_a_corrupted_row_is_caught_in_any_message_of_a_long_proof() {
    // 18,176 rows, in five messages.
    for spoiled in 0..5 {
        let mut messages = 0..;
        let by_verifier = edit(move |GarbledRows(rows): &mut GarbledRows| {
            *rows.last_mut().unwrap() ^= u8::from(messages.next() == Some(spoiled));
        });
        let outcome = Trial { by_verifier, ..trial(&[]) }.run(&Churn::with_true_result(2));
        assert_eq!(outcome.sent.last().map(|(name, _)| *name), Some("OutputDigest"));
        assert_eq!(outcome.prover.err(), Some(FALSE_ROWS));
    }
}

/// Requires that the first hidden bit is set, and shows the test the prover's label of it.
struct IsSet(Rc<Cell<Block>>);

impl Statement for IsSet {
    async fn run(&self, zk: &mut impl Reveal, hidden: &[Block], proving: bool) -> Limbs {
        if proving {
            self.0.set(hidden[0]);
        }
        zk.require("the bit", &hidden[..1], &[true]);
        Ok(Vec::new())
    }
}

#[test]
fn a_label_forged_with_the_opened_delta_is_refused() {
    let [label, delta] = [(); 2].map(|()| Rc::new(Cell::new(Block::ZERO)));
    let attempt = |commitment: Option<[u8; 32]>| {
        let (label, delta, seen) = (label.clone(), delta.clone(), delta.clone());
        let (statement, forged) = (IsSet(label.clone()), Rc::new(Cell::new([0; 32])));
        let digest = forged.clone();
        let mut edits = [
            edit(move |own: &mut OutputDigest| own.0 = commitment.unwrap_or(own.0)),
            edit(move |opening: &mut OutputOpening| {
                let mut requirements = Requirements::default();
                requirements.absorb("the bit", &[label.get() ^ delta.get()]);
                opening.digests = requirements.digests();
                digest.set(opening.digest());
            }),
        ];
        let forge: Tamper = Box::new(move |name, bytes| {
            edits.iter_mut().flatten().for_each(|edit| edit(name, bytes))
        });
        let by_verifier = edit(move |keys: &mut GlobalKeys| seen.set(keys.delta));
        let trial = Trial { regardless: true, by_prover: Some(forge), by_verifier, ..trial(&[0]) };
        (trial.run(&statement).verifier.err(), forged.get())
    };
    let (refusal, forged) = attempt(None);
    assert_eq!(refusal, Some(FALSE_OPENING));
    // The forgery is a good one: with the same seeds, a prover that knew delta in time passes.
    assert_eq!(attempt(Some(forged)).0, None);
}

#[test]
fn no_part_of_the_opening_can_change() {
    let changes: [fn(&mut OutputOpening); 4] = [
        |opening| opening.salt[0] ^= 1,
        |opening| opening.digests.clear(),
        |opening| opening.answer = None,
        |opening| opening.answer.as_mut().unwrap().mac[0] ^= 1,
    ];
    for change in changes {
        let outcome =
            Trial { by_prover: edit(change), ..trial(&[1]) }.run(&Tautology { commits: true });
        assert_eq!(outcome.verifier, Err(FALSE_OPENING));
    }
}

#[test]
fn messages_of_the_wrong_size_are_refused() {
    let changes: [fn(&mut ProofBits); 3] = [
        |bits| bits.count -= 1,
        |bits| bits.count = u32::MAX,
        |bits| {
            bits.count += 8;
            bits.bits.push(0);
        },
    ];
    let statement = Churn::with_true_result(1);
    for change in changes {
        for by_prover in
            [edit(change), edit(move |inputs: &mut ProofInputs| change(&mut inputs.bits))]
        {
            let outcome = Trial { by_prover, ..trial(&[1]) }.run(&statement);
            assert_eq!(outcome.verifier, Err(Error::Malformed("ProofBits")));
        }
    }
    // The commitments ahead of the proof leave too little of the first batch.
    let by_prover = edit(|inputs: &mut ProofInputs| inputs.batches = 0);
    let outcome = Trial { by_prover, ..trial(&[1; 1000]) }.run(&statement);
    assert_eq!(outcome.verifier, Err(Error::Malformed("OtBatch")));

    for length in [0, 15, 33] {
        let by_verifier = edit(move |rows: &mut GarbledRows| rows.0.resize(length, 0));
        let outcome = Trial { by_verifier, ..trial(&[1]) }.run(&Tautology { commits: false });
        assert_eq!(outcome.prover.err(), Some(Error::Malformed("GarbledRows")));
    }
}

/// Commits to a block of bits and reveals its sums, so many times over.
struct BackAndForth(usize);

impl Statement for BackAndForth {
    async fn run(&self, zk: &mut impl Reveal, _: &[Block], proving: bool) -> Limbs {
        let (witness, adder) = (from_bytes(&[100; 1024]), adder());
        for _ in 0..self.0 {
            let wires = zk.witness(witness.len(), proving.then_some(&witness[..])).await?;
            let sums = zk.run(&adder, &wires).await?;
            assert_eq!(zk.reveal("the sums", &sums).await?, [200; 512]);
        }
        Ok(Vec::new())
    }
}

/// At the greater size, more than a lane's credit flows each way.
#[test]
fn round_trips_do_not_grow_with_the_statement() {
    for rounds in [1, 80] {
        let outcome = trial(&[5; 2000]).run(&BackAndForth(rounds));
        assert_eq!((outcome.verifier, outcome.round_trips), (Ok(Vec::new()), 3));
    }
    assert_eq!(trial(&[1, 2]).run(&Sum).round_trips, 3);
}
