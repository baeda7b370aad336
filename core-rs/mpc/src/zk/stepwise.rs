//! QuickSilver one step at a time, for callers that do not use `prove` and `verify`.
#![cfg_attr(target_arch = "wasm32", allow(irrefutable_let_patterns))]

use curve25519_dalek::RistrettoPoint;
use jurat_primitives::{Block, Prg};

use super::quicksilver::{self, conversion};
use super::{Accepted, Generators, Limb, Prover, Proving, Verifier, Verifying, prover, verifier};
use crate::Error;
use crate::ot::{CotReceiver, CotSender};

const GARBLED: Error = Error::Unsupported("a garbled proof in steps");

impl Prover {
    pub fn new(cots: CotReceiver) -> Self {
        Self(prover::State::QuickSilver(quicksilver::Prover::new(cots, &[0; 32]).into()))
    }

    pub fn begin(&mut self, nonce: [u8; 32]) {
        if let prover::State::QuickSilver(prover) = &mut self.0 {
            prover.nonce = nonce;
        }
    }

    pub fn violated(&self) -> Option<&'static str> {
        use prover::State;
        match each!(State, &self.0, prover => prover.requirements.satisfied()) {
            Err(Error::Unsatisfied(what)) => Some(what),
            _ => None,
        }
    }
}

impl Proving<'_> {
    pub async fn finish(&mut self) -> Result<(), Error> {
        let prover::Running::QuickSilver(zk) = &mut self.0 else { return Err(GARBLED) };
        zk.finish().await
    }
}

impl Verifier {
    pub fn new(cots: CotSender) -> Self {
        let state = verifier::State::QuickSilver(quicksilver::Verifier::new(cots, &[0; 32]).into());
        Self { state, spent: false }
    }

    pub fn begin(&mut self, nonce: [u8; 32]) {
        if let verifier::State::QuickSilver(verifier) = &mut self.state {
            verifier.nonce = nonce;
        }
    }
}

impl Verifying<'_> {
    pub async fn finish(&mut self) -> Result<Accepted, Error> {
        let verifier::Running::QuickSilver(zk) = &mut self.0 else { return Err(GARBLED) };
        zk.finish().await.map(Accepted)
    }
}

/// The conversion to commitments, after `finish`.
pub struct Pedersen<'a> {
    pub generators: Generators,
    pub session: &'a [u8; 32],
    pub limbs: &'a [Vec<Block>],
}

impl Pedersen<'_> {
    pub async fn prove(&self, zk: Proving<'_>, prg: &mut Prg) -> Result<Vec<Limb>, Error> {
        let prover::Running::QuickSilver(zk) = zk.0 else { return Err(GARBLED) };
        conversion::prove(zk, self.generators, *self.session, self.limbs.to_vec(), prg).await
    }

    pub async fn verify(
        &self,
        zk: Verifying<'_>,
        _: &Accepted,
        prg: &mut Prg,
    ) -> Result<Vec<RistrettoPoint>, Error> {
        let verifier::Running::QuickSilver(zk) = zk.0 else { return Err(GARBLED) };
        conversion::verify(zk, self.generators, *self.session, self.limbs.to_vec(), prg).await
    }
}
