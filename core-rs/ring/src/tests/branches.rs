//! One branch alone, on signatures from the RustCrypto signers.

use jurat_primitives::Prg;
use p256::ecdsa::signature::Signer;
use p256::elliptic_curve::Generate;
use sha2::Sha256;

use crate::branch::{Challenge, Key, PLANNED_IF_TRUE, SignatureNumbers};

const MESSAGE: &[u8] = b"signed";

/// The RSA keys are of sizes at which the encoding's length and its first byte differ.
fn signatures(prg: &mut Prg) -> Vec<(Key, Vec<u8>)> {
    let p256 = p256::SecretKey::generate_from_rng(prg);
    let p384 = p384::SecretKey::generate_from_rng(prg);
    let on_p256: p256::ecdsa::DerSignature = p256::ecdsa::SigningKey::from(&p256).sign(MESSAGE);
    let on_p384: p384::ecdsa::DerSignature = p384::ecdsa::SigningKey::from(&p384).sign(MESSAGE);
    let mut all = vec![
        (Key::P256(p256.public_key()), on_p256.as_bytes().to_vec()),
        (Key::P384(p384.public_key()), on_p384.as_bytes().to_vec()),
    ];
    for bits in [2049, 2052] {
        let key = rsa::PrivateKey::new(prg, bits).unwrap();
        let signature = key.pss_sign_with_rng::<Sha256, _>(prg, MESSAGE).unwrap();
        all.push((Key::Rsa((&key).into()), signature));
    }
    all
}

#[test]
fn only_a_signature_answers_a_challenge_that_was_not_planned() {
    let prg = &mut Prg::new([5; 32]);
    for (key, signature) in signatures(prg) {
        let (branch, signature) = (key.branch(MESSAGE), SignatureNumbers::read(&signature));
        let mut passes = |is_true: u8, planned: &Challenge, challenge: &Challenge, message| {
            let (commitment, respond) =
                branch.commit(&signature.or_random(is_true.into(), prg), planned, prg);
            let response = respond(challenge);
            assert_eq!(commitment.len(), branch.commitment_len());
            assert_eq!(response.len(), branch.response_len());
            key.branch(message).check(&commitment, challenge, &response).is_some()
        };
        for challenge in [[0; 16], [0xff; 16], *b"any 16 bytes do."] {
            assert!(passes(1, &PLANNED_IF_TRUE, &challenge, MESSAGE));
            assert!(passes(0, &challenge, &challenge, MESSAGE));
        }
        assert!(!passes(1, &PLANNED_IF_TRUE, &[1; 16], b"another"));
        for at in 0..16 {
            let mut challenge = [9; 16];
            challenge[at] -= 1;
            assert!(!passes(0, &[9; 16], &challenge, MESSAGE), "byte {at}");
        }
        let (commitment, response) =
            (vec![0; branch.commitment_len()], vec![0; branch.response_len()]);
        assert_eq!(branch.check(&commitment, &[9; 16], &response), None);
    }
}

/// On P-256 there is a point with x = 0. With it the key drops out of the equation.
#[test]
fn a_point_whose_r_is_zero_is_refused() {
    use p256::elliptic_curve::group::GroupEncoding;

    let key = Key::P256(p256::SecretKey::generate_from_rng(&mut Prg::new([5; 32])).public_key());
    let mut point = [0; 33];
    point[0] = 2;
    assert!(bool::from(p256::AffinePoint::from_bytes(&point.into()).is_some()));
    // 1·R + 0·Y = R holds for any other point.
    let mut one = [0; 32];
    one[31] = 1;
    let check = |point: &[u8]| key.branch(MESSAGE).check(&point.repeat(2), &[0; 16], &one);
    assert_eq!(check(&p256::AffinePoint::GENERATOR.to_bytes()), Some(()));
    assert_eq!(check(&point), None);
}
