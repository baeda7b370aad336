use curve25519_dalek::ristretto::CompressedRistretto;

use super::*;
use crate::zk::pedersen::{
    AnswerDigest, CombinedOpening, FALSE_ANSWER, GlobalKeys, LiftedKeys, PedersenPoints,
};
use crate::zk::{OutputDigest, OutputOpening};

#[test]
fn commitments_open_to_the_authenticated_bits() {
    for system in SYSTEMS {
        Trial::new(system, &[200, 100]).run(&Sum).assert_commits_to(&[200, 44]);
    }
}

#[test]
fn a_commitment_to_another_value_is_refused() {
    for system in SYSTEMS {
        let by_prover = edit(|PedersenPoints(points): &mut PedersenPoints| {
            let point = CompressedRistretto(points[0]).decompress().unwrap();
            points[0] = (point + generators().value).compress().0;
        });
        let outcome = Trial { by_prover, ..Trial::new(system, &[6, 7]) }.run(&Sum);
        assert_eq!(outcome.verifier, Err(FALSE_ANSWER));
    }
    let by_prover = edit(|answer: &mut CombinedOpening| answer.salt[0] ^= 1);
    let outcome = Trial { by_prover, ..Trial::new(System::QuickSilver, &[6, 7]) }.run(&Sum);
    assert_eq!(outcome.verifier, Err(FALSE_ANSWER));
}

/// The prover commits to other values and answers for them consistently, so only the MAC can tell.
#[test]
fn a_consistent_answer_for_another_value_is_refused() {
    let answer =
        || CombinedOpening { value: [0; 32], blinding: [0; 32], mac: [0; 32], salt: [0; 32] };
    let opening =
        move || OutputOpening { digests: Vec::new(), answer: Some(answer()), salt: [0; 32] };
    for system in SYSTEMS {
        let mut edits = [
            edit(|points: &mut PedersenPoints| {
                points.0.fill(RistrettoPoint::default().compress().0)
            }),
            edit(move |digest: &mut AnswerDigest| digest.0 = answer().digest()),
            edit(move |own: &mut CombinedOpening| *own = answer()),
            edit(move |digest: &mut OutputDigest| digest.0 = opening().digest()),
            edit(move |own: &mut OutputOpening| *own = opening()),
        ];
        let forge: Tamper = Box::new(move |name, bytes| {
            edits.iter_mut().flatten().for_each(|edit| edit(name, bytes))
        });
        let outcome = Trial { by_prover: Some(forge), ..Trial::new(system, &[200, 1]) }.run(&Sum);
        assert_eq!(outcome.verifier, Err(FALSE_ANSWER));
    }
}

/// A verifier that spoils one bit's correction would learn that bit from the answer, or from
/// whether there is one.
#[test]
fn p5_a_dishonest_conversion_ends_the_same_way_whatever_the_bits() {
    for (system, hidden) in SYSTEMS
        .into_iter()
        .flat_map(|system| [[0, 0], [1, 0], [255, 255]].map(|hidden| (system, hidden)))
    {
        let spoil = |bit: usize| edit(move |keys: &mut LiftedKeys| keys.corrections[bit][0] ^= 1);
        let false_delta = edit(|keys: &mut GlobalKeys| keys.delta ^= Block::from_u128(2));
        let false_gamma = edit(|keys: &mut GlobalKeys| keys.gamma[0] ^= 1);
        for (by_verifier, check) in [
            (spoil(0), "the lifted keys"),
            (spoil(9), "the lifted keys"),
            (false_delta, "the revealed global key"),
            (false_gamma, "the lifted keys"),
        ] {
            let outcome = Trial { by_verifier, ..Trial::new(system, &hidden) }.run(&Sum);
            assert!(
                !outcome.prover_sent("CombinedOpening") && !outcome.prover_sent("OutputOpening")
            );
            assert_eq!(outcome.prover.err(), Some(Error::Cheating(check)));
        }
    }
}
