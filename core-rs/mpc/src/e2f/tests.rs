use std::cell::RefCell;
use std::rc::Rc;

use curve25519_dalek::constants::{ED25519_BASEPOINT_POINT, EIGHT_TORSION};
use curve25519_dalek::edwards::CompressedEdwardsY;
use curve25519_dalek::{EdwardsPoint, MontgomeryPoint};
use jurat_channel::Message;
use jurat_channel::testing::{Tamper, edit, tampered_pair};
use p256::elliptic_curve::sec1::ToSec1Point;

use super::*;

const SESSION: [u8; 32] = [7; 32];
const CURVES: [Curve; 3] = [Curve::X25519, Curve::P256, Curve::P384];

/// A site's key share, and the secret that it derives from the client's, by ordinary ECDH.
fn site(curve: Curve, seed: u8, client_share: &[u8]) -> (Vec<u8>, Vec<u8>) {
    let bytes: [u8; 48] = Prg::new([seed; 32]).bytes();
    macro_rules! ecdh {
        ($curve:ident) => {{
            let secret = $curve::SecretKey::from_slice(&bytes[..curve.field_len()]).unwrap();
            let client = $curve::PublicKey::from_sec1_bytes(client_share).unwrap();
            let shared =
                $curve::ecdh::diffie_hellman(secret.to_nonzero_scalar(), client.as_affine());
            let share = secret.public_key().to_sec1_point(false);
            (share.as_bytes().to_vec(), shared.raw_secret_bytes().to_vec())
        }};
    }
    match curve {
        Curve::X25519 => {
            let secret = bytes[..32].try_into().unwrap();
            let shared = MontgomeryPoint(client_share.try_into().unwrap()).mul_clamped(secret);
            (MontgomeryPoint::mul_base_clamped(secret).0.to_vec(), shared.0.to_vec())
        }
        Curve::P256 => ecdh!(p256),
        Curve::P384 => ecdh!(p384),
    }
}

fn label_pairs(curve: Curve) -> Vec<[Block; 2]> {
    let mut prg = Prg::new([0; 32]);
    (0..curve.field_bits()).map(|_| [prg.block(), prg.block()]).collect()
}

struct End<T> {
    secret: T,
    key_share: Vec<u8>,
    /// Bytes sent, and round trips, in all and before the conversion.
    costs: [(u64, u32); 2],
}

type Ends = (Result<End<ProverSecret>, Error>, Result<End<(VerifierSecret, Vec<Block>)>, Error>);

fn run(curve: Curve, seed: u8, by_prover: Option<Tamper>, by_verifier: Option<Tamper>) -> Ends {
    let cost = |lane: &Lane| (lane.traffic().sent, lane.round_trips());
    tampered_pair(
        by_prover,
        async |lane| {
            let prg = &mut Prg::new([seed + 100; 32]);
            let ot = &mut RandomOtSender::setup(lane, &SESSION, prg, curve.ots_needed()).await?;
            let share = ProverShare::prepare(lane, &SESSION, curve, prg, ot).await?;
            let (key_share, prepared) = (share.key_share(), cost(lane));
            let (site_share, _) = site(curve, seed, &key_share);
            let secret = share.convert(lane, &site_share, ot, &label_pairs(curve)).await?;
            Ok(End { secret, key_share, costs: [cost(lane), prepared] })
        },
        by_verifier,
        async |lane| {
            let prg = &mut Prg::new([seed + 200; 32]);
            let ot = &mut RandomOtReceiver::setup(lane, &SESSION, prg, curve.ots_needed()).await?;
            let share = VerifierShare::prepare(lane, &SESSION, curve, prg, ot).await?;
            let (key_share, prepared) = (share.key_share(), cost(lane));
            let secret = share
                .convert(lane, &site(curve, seed, &key_share).0, ot, curve.field_bits())
                .await?;
            Ok(End { secret, key_share, costs: [cost(lane), prepared] })
        },
    )
}

fn prover_cheats<M: Message>(curve: Curve, cheat: impl FnMut(&mut M) + 'static) -> Option<Error> {
    run(curve, 0, edit(cheat), None).1.err()
}

fn verifier_cheats<M: Message>(curve: Curve, cheat: impl FnMut(&mut M) + 'static) -> Option<Error> {
    run(curve, 0, None, edit(cheat)).0.err()
}

/// What both parties say to a change in the other's point or proof.
fn assert_key_refused(
    curve: Curve,
    cheat: impl Fn(&mut ProvenPoint, Role) + Copy + 'static,
    error: Error,
) {
    let by_prover = prover_cheats(curve, move |m: &mut ProverKey| cheat(&mut m.key, Role::Prover));
    let by_verifier =
        verifier_cheats(curve, move |m: &mut VerifierKey| cheat(&mut m.key, Role::Verifier));
    assert_eq!([by_prover, by_verifier], [Some(error.clone()), Some(error)], "{curve:?}");
}

#[test]
fn shares_add_up_to_the_sites_secret_and_select_the_labels() {
    for (curve, seeds) in [(Curve::X25519, 8), (Curve::P256, 3), (Curve::P384, 3)] {
        for seed in 0..seeds {
            let (prover, verifier) = run(curve, seed, None, None);
            let (prover, verifier) = (prover.unwrap(), verifier.unwrap());
            assert_eq!(prover.key_share, verifier.key_share);
            let (secret, labels) = verifier.secret;
            for share in [prover.secret.share(), secret.share()] {
                assert!(share.len() == curve.field_len() && share < curve.modulus());
            }
            let bit = |i: usize| secret.share()[curve.field_len() - 1 - i / 8] >> (i % 8) & 1;
            let pairs = label_pairs(curve).into_iter().enumerate();
            assert_eq!(
                labels,
                pairs.map(|(i, pair)| pair[usize::from(bit(i))]).collect::<Vec<_>>()
            );
            let recovered = prover.secret.recover(&secret.open()).unwrap();
            assert_eq!(*recovered, site(curve, seed, &prover.key_share).1, "{curve:?}");
        }
    }
}

#[test]
fn costs_are_pinned() {
    let costs = CURVES.map(|curve| {
        let (prover, verifier) = run(curve, 0, None, None);
        [prover.unwrap().costs, verifier.unwrap().costs]
    });
    let x25519 = [[(57_414, 3), (49_108, 1)], [(7275, 4), (7098, 2)]];
    let p256 = [[(57_672, 3), (49_334, 1)], [(7341, 4), (7164, 2)]];
    let p384 = [[(113_118, 3), (100_620, 1)], [(8765, 4), (8508, 2)]];
    assert_eq!(costs, [x25519, p256, p384]);
}

#[test]
fn a_point_without_knowledge_of_its_scalar_is_refused() {
    for curve in CURVES {
        let rogue = move |key: &mut ProvenPoint, _| {
            key.point = curve.group().add(&key.point, &key.commitment).unwrap();
        };
        assert_key_refused(curve, rogue, Error::Cheating("key share proof"));
    }
}

#[test]
fn a_proof_from_another_role_or_session_is_refused() {
    let curve = Curve::X25519;
    let made_for = move |session, role| {
        ProvenPoint::generate(curve, &role_domain(&session, curve, role), &mut Prg::new([1; 32])).1
    };
    let other_role = move |key: &mut ProvenPoint, role| {
        *key = made_for(SESSION, if role == Role::Prover { Role::Verifier } else { Role::Prover });
    };
    assert_key_refused(curve, other_role, Error::Cheating("key share proof"));
    let other_session = move |key: &mut ProvenPoint, role| *key = made_for([8; 32], role);
    assert_key_refused(curve, other_session, Error::Cheating("key share proof"));
}

#[test]
fn a_point_with_torsion_is_refused_although_its_proof_holds() {
    let with_torsion = |key: &mut ProvenPoint, role| {
        let curve = Curve::X25519;
        let (scalars, domain) = (curve.scalars(), role_domain(&SESSION, curve, role));
        key.point = (ED25519_BASEPOINT_POINT + EIGHT_TORSION[4]).compress().0.to_vec();
        // The scalar is 1, and an even challenge removes the part of order 2.
        for nonce in (1..).map(|nonce| scalars.small(nonce)) {
            key.commitment = curve.mul(&nonce, None).unwrap().to_vec();
            let challenge = key::challenge(curve, &domain, &key.point, &key.commitment);
            key.response = scalars.encode(&(nonce + challenge));
            if !scalars.bits_of(&challenge)[0] {
                break;
            }
        }
    };
    assert_key_refused(Curve::X25519, with_torsion, Error::Malformed("key share point"));
}

#[test]
fn invalid_points_and_scalars_are_refused() {
    let invalid = || Error::Malformed("key share point");
    assert_key_refused(
        Curve::X25519,
        |key, _| key.point = CompressedEdwardsY::default().0.to_vec(),
        invalid(),
    );
    assert_key_refused(Curve::X25519, |key, _| key.commitment.clear(), invalid());
    assert_key_refused(Curve::P256, |key, _| key.point[64] ^= 1, invalid());
    assert_key_refused(Curve::P256, |key, _| key.point = vec![0], invalid());
    assert_key_refused(Curve::P384, |key, _| key.point.truncate(49), invalid());
    assert_key_refused(
        Curve::P256,
        |key, _| key.response.fill(0xff),
        Error::Malformed("key share proof"),
    );
}

#[test]
fn invalid_site_shares_are_refused() {
    let u = |point: EdwardsPoint| point.to_montgomery().0.to_vec();
    let small = |value: u8| [&[value][..], &[0; 31]].concat();
    let mut refused: Vec<_> = EIGHT_TORSION.into_iter().map(u).collect();
    let on_the_twist = small(2);
    refused.extend([
        u(ED25519_BASEPOINT_POINT + EIGHT_TORSION[1]),
        on_the_twist,
        vec![],
        vec![9; 33],
    ]);
    for share in refused {
        assert_eq!(Curve::X25519.check_site_share(&share), Err(InvalidSiteShare));
    }
    // RFC 7748 has the receiver ignore the top bit.
    let mut high_bit = small(9);
    high_bit[31] = 0x80;
    let group = Curve::X25519.group();
    assert_eq!(group.parse_share(&high_bit).unwrap(), group.parse_share(&small(9)).unwrap());

    for curve in [Curve::P256, Curve::P384] {
        let good = curve.mul(&curve.scalars().small(5), None).unwrap().to_vec();
        assert_eq!(curve.check_site_share(&good), Ok(()));
        let compressed = [&[2], &good[1..=curve.field_len()]].concat();
        let off_curve = [&good[..good.len() - 1], &[good[good.len() - 1] ^ 1]].concat();
        for share in [compressed, off_curve, vec![0], vec![], good[..20].to_vec()] {
            assert_eq!(curve.check_site_share(&share), Err(InvalidSiteShare));
        }
    }
}

#[test]
fn non_canonical_elements_and_wrong_lengths_are_refused() {
    let curve = Curve::P256;
    let p = move || curve.modulus().to_vec();
    for (error, name) in [
        (
            prover_cheats(curve, move |m: &mut ProverKey| m.products.0[..32].copy_from_slice(&p())),
            "OLE corrections",
        ),
        (prover_cheats(curve, |m: &mut ProverKey| m.products.0.truncate(64)), "OLE corrections"),
        (
            prover_cheats(curve, move |m: &mut ProverOpenings| m.differences[1] = p()),
            "field element",
        ),
        (
            prover_cheats(curve, |m: &mut ProverOpenings| m.products[0] = vec![1; 60]),
            "field element",
        ),
        (prover_cheats(curve, |m: &mut Answer| m.0.truncate(255)), "Answer"),
        (verifier_cheats(curve, |m: &mut VerifierKey| m.factors.0.clear()), "Choices"),
        (verifier_cheats(curve, move |m: &mut VerifierDifferences| m.0[0] = p()), "field element"),
        (verifier_cheats(curve, |m: &mut VerifierProducts| m.products[1].clear()), "field element"),
        (verifier_cheats(curve, |m: &mut VerifierProducts| m.share_bits.0.push(0)), "Choices"),
    ] {
        assert_eq!(error, Some(Error::Malformed(name)));
    }
}

#[test]
fn a_zero_denominator_is_refused() {
    // A run with the same seeds shows each cheater the share of w that it has to cancel.
    let (curve, seen) = (Curve::X25519, Rc::new(RefCell::new([vec![], vec![]])));
    let (of_prover, of_verifier) = (seen.clone(), seen.clone());
    let (honest, _) = run(
        curve,
        0,
        edit(move |m: &mut ProverOpenings| of_prover.borrow_mut()[0] = m.products[0].clone()),
        edit(move |m: &mut VerifierProducts| of_verifier.borrow_mut()[1] = m.products[0].clone()),
    );
    assert!(honest.is_ok());
    let field = curve.field();
    let [against_prover, against_verifier] = seen.take().map(|w| field.encode(&-field.reduce(&w)));
    for error in [
        prover_cheats(curve, move |m: &mut ProverOpenings| {
            m.products[0] = against_verifier.clone()
        }),
        verifier_cheats(curve, move |m: &mut VerifierProducts| {
            m.products[0] = against_prover.clone()
        }),
    ] {
        assert_eq!(error, Some(Error::Cheating("E2F denominator")));
    }
}

#[test]
fn a_wrong_opening_is_refused() {
    for curve in CURVES {
        let (prover, verifier) = run(curve, 0, None, None);
        let (prover, honest) = (prover.unwrap().secret, verifier.unwrap().secret.0.open());
        let refusal = |change: &dyn Fn(&mut Opening)| {
            let mut opening =
                Opening { scalar: honest.scalar.clone(), share: honest.share.clone() };
            change(&mut opening);
            prover.recover(&opening).err()
        };
        assert_eq!(refusal(&|_| ()), None);
        assert_eq!(refusal(&|o| o.scalar[9] ^= 1), Some(Error::Cheating("opened key")));
        assert_eq!(refusal(&|o| o.share[9] ^= 1), Some(Error::Cheating("opened share")));
        assert_eq!(refusal(&|o| o.scalar.clear()), Some(Error::Malformed("Opening")));
        assert_eq!(
            refusal(&|o| o.share = curve.modulus().to_vec()),
            Some(Error::Malformed("Opening"))
        );
    }
}

#[test]
fn a_verifier_that_shifts_the_secret_is_caught_at_the_opening() {
    let shift = edit(|m: &mut VerifierProducts| m.products[1][9] ^= 1);
    let (prover, verifier) = run(Curve::P256, 0, None, shift);
    let refusal = prover.unwrap().secret.recover(&verifier.unwrap().secret.0.open()).err();
    assert_eq!(refusal, Some(Error::Cheating("opened share")));
}
