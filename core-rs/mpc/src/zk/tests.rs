use curve25519_dalek::constants::RISTRETTO_BASEPOINT_POINT;
use curve25519_dalek::{RistrettoPoint, Scalar};
use jurat_circuits::bits::from_bytes;
use jurat_circuits::{Builder, Circuit, Proof, sbox};
use jurat_primitives::{Block, Prg};

use super::pedersen::{AnswerDigest, CombinedOpening, GlobalKeys, LiftedKeys, PedersenPoints};
use super::{Generators, Limb, Pedersen, ProofBits, ProofEnd, Prover, Reveal, Verifier};
use crate::channel::testing::{Tamper, edit, tampered_pair};
use crate::ot::{CotReceiver, CotSender};
use crate::{Error, Lane};

const SESSION: [u8; 32] = [7; 32];
const GATES: Error = Error::Cheating("the gates of the proof");

async fn prover(lane: &mut Lane) -> Result<Prover, Error> {
    let mut prover =
        Prover::new(CotReceiver::setup(lane, &SESSION, &mut Prg::new([1; 32]), 1).await?);
    prover.begin([3; 32]);
    Ok(prover)
}

async fn verifier(lane: &mut Lane) -> Result<Verifier, Error> {
    let mut verifier =
        Verifier::new(CotSender::setup(lane, &SESSION, &mut Prg::new([2; 32]), 1).await?);
    verifier.begin([3; 32]);
    Ok(verifier)
}

fn adder() -> Circuit {
    let mut b = Builder::new();
    let (left, right) = (b.inputs(8), b.inputs(8));
    let sum = b.add(&left, &right);
    b.finish(&sum)
}

/// Every byte value goes through the S-box and an adder, `rounds` times over. Nothing is required
/// of the result, so only the gates' check can notice a lie.
async fn churn(
    zk: &mut impl Reveal,
    witness: Option<&[bool]>,
    rounds: usize,
) -> Result<Vec<Block>, Error> {
    let mut wires = zk.witness(2048, witness).await?;
    for _ in 0..rounds {
        zk.sub_bytes(wires.as_chunks_mut().0).await?;
        let sums = zk.run(&adder(), &wires).await?;
        wires[..1024].copy_from_slice(&sums);
    }
    Ok(wires)
}

fn every_byte() -> Vec<u8> {
    (0..=255).collect()
}

fn run(tamper: Option<Tamper>, rounds: usize, required: Option<Vec<u8>>) -> Result<(), Error> {
    let (_, verdict) = tampered_pair(
        tamper,
        async |lane| {
            let mut prover = prover(lane).await?;
            let mut zk = prover.on(lane);
            let wires = churn(&mut zk, Some(&from_bytes(&every_byte())), rounds).await?;
            required.iter().for_each(|bytes| zk.require_bytes("the result", &wires, bytes));
            zk.finish().await
        },
        None,
        async |lane| {
            let mut verifier = verifier(lane).await?;
            let mut zk = verifier.on(lane);
            let wires = churn(&mut zk, None, rounds).await?;
            required.iter().for_each(|bytes| zk.require_bytes("the result", &wires, bytes));
            zk.finish().await
        },
    );
    verdict.map(drop)
}

fn expected(rounds: usize) -> Vec<u8> {
    let mut bytes = every_byte();
    for _ in 0..rounds {
        sbox::apply(&mut bytes);
        let sums: Vec<u8> = bytes.chunks(2).map(|pair| pair[0].wrapping_add(pair[1])).collect();
        bytes[..128].copy_from_slice(&sums);
    }
    bytes
}

#[test]
fn a_true_statement_passes_across_batches_and_windows() {
    assert_eq!(run(None, 250, Some(expected(250))), Ok(()));
}

#[test]
fn a_false_requirement_is_refused_by_name() {
    let mut wrong = expected(1);
    wrong[100] ^= 4;
    assert_eq!(run(None, 1, Some(wrong)), Err(Error::Cheating("the result")));
}

#[test]
fn a_wrong_gate_or_sbox_is_refused() {
    // After 2,048 bits of witness come as many of S-box outputs, the first for input 0, then ANDs.
    for bit in [2048, 2048 + 8 * 77 + 3, 4096, 4096 + 895] {
        let flip = edit(move |batch: &mut ProofBits| batch.bits[bit / 8] ^= 1 << (bit % 8));
        assert_eq!(run(flip, 1, None), Err(GATES), "bit {bit}");
    }
    assert_eq!(run(edit(|end: &mut ProofEnd| end.sums[1] ^= Block::ONE), 1, None), Err(GATES));
}

#[test]
fn batches_of_the_wrong_size_are_refused() {
    let changes: [fn(&mut ProofBits); 4] = [
        |batch| batch.count = 0,
        |batch| batch.count -= 1,
        |batch| batch.count = u32::MAX,
        |batch| {
            batch.count += 8;
            batch.bits.push(0);
        },
    ];
    for change in changes {
        assert_eq!(run(edit(change), 1, None), Err(Error::Malformed("ProofBits")));
    }
    let drop_digests = edit(|end: &mut ProofEnd| end.digests.clear());
    assert_eq!(run(drop_digests, 1, Some(expected(1))), Err(Error::Malformed("ProofEnd")));
}

fn generators() -> Generators {
    Generators {
        value: RISTRETTO_BASEPOINT_POINT,
        blinding: RistrettoPoint::from_uniform_bytes(&[9; 64]),
    }
}

type Converted = (Result<Vec<Limb>, Error>, Result<Vec<RistrettoPoint>, Error>);

fn limbs(wires: &[Block]) -> Vec<Vec<Block>> {
    wires.chunks(16).map(<[Block]>::to_vec).collect()
}

async fn accept(lane: &mut Lane, bits: usize) -> Result<Vec<RistrettoPoint>, Error> {
    let mut verifier = verifier(lane).await?;
    let mut zk = verifier.on(lane);
    let limbs = limbs(&zk.witness(bits, None).await?);
    let accepted = zk.finish().await?;
    let conversion = Pedersen { generators: generators(), session: &SESSION, limbs: &limbs };
    conversion.verify(zk, &accepted, &mut Prg::new([5; 32])).await
}

/// Commits to the two halves of `value`.
fn convert(
    value: u32,
    prover_tamper: Option<Tamper>,
    verifier_tamper: Option<Tamper>,
) -> Converted {
    let commit = async |lane: &mut Lane| {
        let mut prover = prover(lane).await?;
        let mut zk = prover.on(lane);
        let limbs = limbs(&zk.witness(32, Some(&from_bytes(&value.to_le_bytes()))).await?);
        zk.finish().await?;
        Pedersen { generators: generators(), session: &SESSION, limbs: &limbs }
            .prove(zk, &mut Prg::new([4; 32]))
            .await
    };
    tampered_pair(prover_tamper, commit, verifier_tamper, async |lane| accept(lane, 32).await)
}

#[test]
fn commitments_open_to_the_authenticated_bits() {
    let (limbs, points) = convert(0xbeef_1234, None, None);
    let (limbs, Generators { value, blinding }) = (limbs.unwrap(), generators());
    let opened = [0x1234u32, 0xbeef].iter().zip(&limbs).map(|(&half, limb)| {
        assert_eq!(limb.value, Scalar::from(half).to_bytes());
        Scalar::from(half) * value + Scalar::from_bytes_mod_order(limb.blinding) * blinding
    });
    assert_eq!(points.unwrap(), opened.collect::<Vec<_>>());
}

#[test]
fn a_commitment_to_another_value_is_refused() {
    let refused = Err(Error::Cheating("the commitments to hidden values"));
    let add_one = edit(|PedersenPoints(points): &mut PedersenPoints| {
        let point =
            curve25519_dalek::ristretto::CompressedRistretto(points[0]).decompress().unwrap();
        points[0] = (point + generators().value).compress().0;
    });
    assert_eq!(convert(6, add_one, None).1, refused);
    assert_eq!(
        convert(6, edit(|answer: &mut CombinedOpening| answer.salt[0] ^= 1), None).1,
        refused
    );
}

fn watch_answer(seen: &std::rc::Rc<std::cell::Cell<bool>>) -> Option<Tamper> {
    let seen = seen.clone();
    edit(move |_: &mut CombinedOpening| seen.set(true))
}

/// A verifier that spoils one bit's correction would learn that bit from the answer, or from
/// whether there is one.
#[test]
fn p5_a_dishonest_conversion_ends_the_same_way_whatever_the_bits() {
    for value in [0, 1, u32::MAX] {
        let spoil = edit(|keys: &mut LiftedKeys| keys.corrections[0][0] ^= 1);
        let false_delta = edit(|keys: &mut GlobalKeys| keys.delta ^= Block::from_u128(2));
        let false_gamma = edit(|keys: &mut GlobalKeys| keys.gamma[0] ^= 1);
        for (tamper, check) in [
            (spoil, "the lifted keys"),
            (false_delta, "the revealed global key"),
            (false_gamma, "the lifted keys"),
        ] {
            let seen = std::rc::Rc::default();
            let (prover, _) = convert(value, watch_answer(&seen), tamper);
            assert_eq!((prover.err(), seen.get()), (Some(Error::Cheating(check)), false));
        }
    }
}

/// The prover commits to another value and answers for it consistently, so only the MAC can tell.
#[test]
fn a_consistent_answer_for_another_value_is_refused() {
    let forger = async |lane: &mut Lane| {
        let mut prover = prover(lane).await?;
        let mut zk = prover.on(lane);
        zk.witness(8, Some(&from_bytes(&[200]))).await?;
        zk.finish().await?;
        let zero = RistrettoPoint::default().compress().0;
        lane.send(&PedersenPoints(vec![zero; 2])).await?;
        lane.recv::<LiftedKeys>().await?;
        let answer =
            CombinedOpening { value: [0; 32], blinding: [0; 32], mac: [0; 32], salt: [0; 32] };
        lane.send(&AnswerDigest(answer.digest())).await?;
        lane.recv::<GlobalKeys>().await?;
        lane.send(&answer).await
    };
    let (_, verdict) = tampered_pair(None, forger, None, async |lane| accept(lane, 8).await);
    assert_eq!(verdict, Err(Error::Cheating("the commitments to hidden values")));
}
