//! The frozen files. They must stay readable, so never regenerate them.

use jurat_attestation::{
    Attestation, Checks, Error, Jwks, Openings, Payload, SigningKey, unverified_payload, verify,
};
use jurat_primitives::Prg;

pub const ATTESTATION: &str = include_str!("../fixtures/attestation.jws");
pub const PRESENTATION: &str = include_str!("../fixtures/presentation.jws");
pub const OPENINGS: &str = include_str!("../fixtures/openings.json");
pub const TEMPLATE: &str = include_str!("../fixtures/template.json");
pub const ATTESTATION_2: &str = include_str!("../fixtures/attestation-v2.jws");
pub const TEMPLATE_2: &str = include_str!("../fixtures/template-v2.json");
pub const KEY: &str = include_str!("../fixtures/key.json");
pub const JWKS: &str = include_str!("../fixtures/jwks.json");
pub const NOW: u64 = 1_798_171_260;

pub fn rng() -> Prg {
    Prg::new([7; 32])
}

pub fn key() -> SigningKey {
    SigningKey::from_json(KEY).unwrap()
}

pub fn openings() -> Openings {
    Openings::from_json(OPENINGS).unwrap()
}

pub fn payload() -> Payload {
    unverified_payload(ATTESTATION).unwrap()
}

pub fn check(token: &str) -> Result<Attestation, Error> {
    verify(token, &Jwks::from_json(JWKS).unwrap(), &Checks::at(NOW))
}
