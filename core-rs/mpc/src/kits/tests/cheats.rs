//! One role cheats. A verifier that flips a bit of `KitProducts` has really committed to a wrong σ:
//! its MAC is the right one for that value, and it hashes nothing else about it.

use std::cell::RefCell;
use std::rc::Rc;

use jurat_channel::Message;
use jurat_channel::testing::edit;

use super::*;
use crate::kits::batch::shuffle;
use crate::kits::messages::*;
use crate::kits::prepare::FAILED_TEST;
use crate::kits::raw::GROUP;

const SBOXES: Count = Count { sboxes: 4, products: 0 };
/// The steps are the same for both kinds, and these are far quicker to make.
const PRODUCTS: Count = Count { sboxes: 0, products: 1 };
const CAUGHT: Result<(), Error> = Err(Error::Cheating(FAILED_TEST));

fn changing<M: Message>(change: impl FnMut(&mut M) + 'static) -> Conduct {
    Conduct { seed: 0, tamper: edit(change) }
}

type Log = Rc<RefCell<Vec<(&'static str, Vec<u8>)>>>;

/// An honest role, and all that it sends.
fn logged(seed: u8) -> (Conduct, Log) {
    let log = Log::default();
    let own = log.clone();
    let tamper: Tamper = Box::new(move |name, bytes| own.borrow_mut().push((name, bytes.clone())));
    (Conduct { seed, tamper: Some(tamper) }, log)
}

fn sent<M: Message>(log: &Log) -> Vec<M> {
    let log = log.borrow();
    let own = log.iter().filter(|(name, _)| *name == M::NAME);
    own.map(|(_, bytes)| postcard::from_bytes(bytes).unwrap()).collect()
}

fn prepare(count: Count, prover: Conduct, verifier: Conduct) -> Both<()> {
    run(count, prover, verifier, async |_, _| Ok(()))
}

/// Commits to a wrong first bit of σ in these raw kits of a batch of `size`.
fn wrong_sigma(size: Size, kits: Vec<usize>) -> Conduct {
    let group_len = GROUP / 8 * size.kind.shape().product_bits;
    changing(move |KitProducts(bits)| {
        kits.iter()
            .for_each(|kit| bits[kit / GROUP * group_len + kit % GROUP / 8] ^= 1 << (kit % 8));
    })
}

/// The two hashes differ. The verifier's code stops there, and the prover is left without kits.
fn assert_fails(count: Count, prover: Conduct, verifier: Conduct) {
    assert_eq!(prepare(count, prover, verifier), (Err(Error::Closed), CAUGHT));
}

#[test]
fn p17_a_wrong_sigma_fails_the_test() {
    let (sboxes, products) = (Size::sboxes(1), Size::products(1));
    assert_fails(SBOXES, Conduct::default(), wrong_sigma(sboxes, vec![777]));
    // Only the first bucket can see this one.
    assert_fails(SBOXES, Conduct::default(), wrong_sigma(sboxes, Vec::from_iter(0..sboxes.raw)));
    for kits in [vec![0], vec![1], vec![0, 1]] {
        assert_fails(PRODUCTS, Conduct::default(), wrong_sigma(products, kits));
    }
}

#[test]
fn p17_a_verifier_that_opens_its_commitment_after_a_wrong_sigma_is_refused() {
    // The verifier is told its own hash, so that it goes on.
    let (prover, log) = logged(0);
    assert_eq!(prepare(PRODUCTS, prover, Conduct::default()), (Ok(()), Ok(())));
    let own = sent::<KitExpectation>(&log)[0].0;
    let prover = changing(move |KitExpectation(hash)| *hash = own);
    let verifier = wrong_sigma(Size::products(1), vec![0]);
    assert_eq!(prepare(PRODUCTS, prover, verifier), (CAUGHT, Ok(())));
}

#[test]
fn p17_a_wrong_opening_fails_the_test() {
    for count in [SBOXES, PRODUCTS] {
        assert_fails(count, Conduct::default(), changing(|KitOpenings(bits)| bits[40] ^= 4));
    }
}

#[test]
fn p17_a_wrong_commitment_or_salt_is_refused() {
    let commitment = changing(|KitCommitment(hash)| hash[0] ^= 1);
    for verifier in [commitment, changing(|KitSalt(salt)| salt[0] ^= 1)] {
        assert_eq!(prepare(PRODUCTS, Conduct::default(), verifier).0, CAUGHT);
    }
}

#[test]
fn p17_after_a_wrong_live_bit_the_prover_sends_nothing() {
    let count = Count::for_records(16, [1]);
    // The first layer, one in AES's last round, and that of the powers.
    for wrong in [1, 39, 41] {
        let ((prover, log), mut layer) = (logged(0), 0);
        let verifier = changing(move |LayerOpening(opening)| {
            layer += 1;
            opening.bits[0] ^= u8::from(layer == wrong);
        });
        let sealed = run(count, prover, verifier, async |l, p| seal(l, p, &[5; 16], &[1]).await);
        assert_eq!(sealed.0, Err(Error::Cheating("the MACs of the verifier's opened bits")));
        assert_eq!(sent::<LayerShares>(&log).len(), wrong);
        assert_eq!(log.borrow().last().unwrap().0, LayerShares::NAME);
    }
}

#[test]
fn p19_a_whole_bucket_is_spoilt_only_by_a_verifier_that_knows_the_seed() {
    let (prover, log) = logged(0);
    assert_eq!(prepare(SBOXES, prover, Conduct::default()), (Ok(()), Ok(())));
    let size = Size::sboxes(1);
    let bucket = shuffle(sent::<KitChallenge>(&log)[0].seed, size.raw)[4..8].to_vec();

    // A prover that repeats its randomness takes the spoilt kit.
    let verifier = wrong_sigma(size, bucket.clone());
    assert_eq!(prepare(SBOXES, Conduct::default(), verifier), (Ok(()), Ok(())));
    assert_fails(SBOXES, Conduct { seed: 1, tamper: None }, wrong_sigma(size, bucket));
}

#[test]
fn p19_each_seed_is_fresh_and_follows_the_commitment() {
    let count = Count { sboxes: 0, products: 65 };
    let (prover, log) = logged(0);
    assert_eq!(prepare(count, prover, Conduct::default()), (Ok(()), Ok(())));
    let challenges = sent::<KitChallenge>(&log);
    assert_ne!(challenges[0].seed, challenges[1].seed);

    let (prover, log) = logged(0);
    let refused = prepare(PRODUCTS, prover, changing(|KitProducts(bits)| bits.clear())).0;
    assert_eq!(refused, Err(Error::Malformed(KitProducts::NAME)));
    assert!(sent::<KitChallenge>(&log).is_empty());
}

#[test]
fn s19_a_prover_that_probes_the_masks_gets_no_opening() {
    // A wrong `t` shows only where its `f(λ)` is 1, so each of these spoils many.
    let terms = || changing(|m: &mut KitTerms| m.terms[..64].iter_mut().for_each(|t| *t ^= 0xff));
    let cheats = [
        (SBOXES, terms()),
        (PRODUCTS, terms()),
        (PRODUCTS, changing(|m: &mut KitTerms| m.seed ^= Block::ONE)),
        (PRODUCTS, changing(|m: &mut KitChallenge| m.shares[0] ^= 1)),
        (PRODUCTS, changing(|m: &mut KitChallenge| m.seed[0] ^= 1)),
        (PRODUCTS, changing(|KitExpectation(hash)| hash[0] ^= 1)),
    ];
    for (count, prover) in cheats {
        let (verifier, log) = logged(0);
        assert_fails(count, prover, verifier);
        assert_eq!(log.borrow().last().unwrap().0, KitCommitment::NAME);
    }
}

#[test]
fn a_wrong_live_bit_of_the_provers_changes_what_the_verifier_records() {
    let mut expected = [0x53];
    sbox::apply(&mut expected);
    let mut first = true;
    let prover = changing(move |LayerShares(bits)| bits[0] ^= u8::from(std::mem::take(&mut first)));
    let live = async |lane: &mut Lane, party| substitute(lane, party, &[0x53]).await;
    assert_ne!(run(SBOXES, prover, Conduct::default(), live).1, Ok(expected.to_vec()));
}

#[test]
fn wrong_lengths_are_malformed() {
    let live = async |lane: &mut Lane, party: Party| {
        Live::new(lane, party.kits).multiply(&[[[Block::ZERO; 128]; 2]]).await.map(drop)
    };
    let resizes: [fn(&mut Vec<u8>); 2] =
        [|bits| bits.push(0), |bits| bits.truncate(bits.len() - 1)];
    for resize in resizes {
        for (name, prover) in [
            (KitTerms::NAME, changing(move |m: &mut KitTerms| resize(&mut m.terms))),
            (KitChallenge::NAME, changing(move |m: &mut KitChallenge| resize(&mut m.shares))),
            (LayerShares::NAME, changing(move |LayerShares(bits)| resize(bits))),
        ] {
            let refusal = run(PRODUCTS, prover, Conduct::default(), live).1;
            assert_eq!(refusal, Err(Error::Malformed(name)));
        }
        for (name, verifier) in [
            (KitProducts::NAME, changing(move |KitProducts(bits)| resize(bits))),
            (KitOpenings::NAME, changing(move |KitOpenings(bits)| resize(bits))),
            ("OpenedBits", changing(move |LayerOpening(opening)| resize(&mut opening.bits))),
        ] {
            let refusal = run(PRODUCTS, Conduct::default(), verifier, live).0;
            assert_eq!(refusal, Err(Error::Malformed(name)));
        }
    }
}
