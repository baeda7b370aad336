//! Proofs that a committed 64-bit limb lies in a range from `low` to `high`.
//!
//! Given `point = limb·G + blinding·H`, both parties compute `point − low·G` and `high·G − point`. These
//! commit to `limb − low` and `high − limb`, with the blindings `blinding` and `−blinding`. One aggregated
//! Bulletproofs+ proof shows that both fit 64 bits. Its transcript starts with the attestation, the
//! audience and the nonce.

use std::{ops::RangeInclusive, sync::LazyLock};

use curve25519_dalek::{RistrettoPoint, Scalar};
use rand_core::CryptoRng;
use sha2::{Digest, Sha256};
use tari_bulletproofs_plus::{
    Transcript, commitment_opening::CommitmentOpening, range_parameters::RangeParameters,
    range_proof::VerifyAction, range_statement::RangeStatement, range_witness::RangeWitness,
    ristretto::RistrettoRangeProof,
};

use crate::pedersen;

const PROOF_LEN: usize = 641;

static PARAMETERS: LazyLock<RangeParameters<RistrettoPoint>> = LazyLock::new(|| {
    RangeParameters::init(64, 2, pedersen::GENERATORS.clone())
        .expect("both sizes are powers of two")
});

/// Ties proofs to one attestation, audience and nonce.
pub struct Binding(Transcript);

impl Binding {
    pub fn new(attestation: &str, audience: &str, nonce: &str) -> Self {
        let mut transcript = Transcript::new(b"jurat-presentation-v1");
        transcript.append_message(b"attestation", &Sha256::digest(attestation));
        transcript.append_message(b"aud", &Sha256::digest(audience));
        transcript.append_message(b"nonce", &Sha256::digest(nonce));
        Self(transcript)
    }

    /// Proves that the `limb` in `point` lies in `range`. `None` if it does not, or does not open the
    /// point.
    pub fn prove(
        &self,
        point: &RistrettoPoint,
        range: &RangeInclusive<u64>,
        limb: u64,
        blinding: &Scalar,
        mut rng: &mut (impl CryptoRng + ?Sized),
    ) -> Option<Vec<u8>> {
        let above = CommitmentOpening::new(limb.checked_sub(*range.start())?, vec![*blinding]);
        let below = CommitmentOpening::new(range.end().checked_sub(limb)?, vec![-blinding]);
        let witness = RangeWitness::init(vec![above, below]).ok()?;
        let statement = statement(point, range);
        let proof = RistrettoRangeProof::prove_with_rng(
            &mut self.0.clone(),
            &statement,
            &witness,
            &mut rng,
        );
        Some(proof.ok()?.to_bytes())
    }

    /// Whether `proof` shows that the limb in `point` lies in `range`.
    pub fn verify(
        &self,
        point: &RistrettoPoint,
        range: &RangeInclusive<u64>,
        proof: &[u8],
    ) -> bool {
        proof.len() == PROOF_LEN
            && RistrettoRangeProof::from_bytes(proof).is_ok_and(|proof| {
                let (mut transcripts, statements) = ([self.0.clone()], [statement(point, range)]);
                RistrettoRangeProof::verify_batch(
                    &mut transcripts,
                    &statements,
                    &[proof],
                    VerifyAction::VerifyOnly,
                )
                .is_ok()
            })
    }
}

fn statement(
    point: &RistrettoPoint,
    range: &RangeInclusive<u64>,
) -> RangeStatement<RistrettoPoint> {
    let times_g = |bound: &u64| RistrettoPoint::mul_base(&Scalar::from(*bound));
    let differences = vec![point - times_g(range.start()), times_g(range.end()) - point];
    RangeStatement::init(PARAMETERS.clone(), differences, vec![None; 2], None)
        .expect("the parameters are made for two commitments")
}
