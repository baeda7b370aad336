//! Engines: who computes the connection's keys, and who seals the requests (steps 3, 5, 6 and 8).
//!
//! | folder | modes | the key schedule is |
//! |---|---|---|
//! | [`prover_garbles`] | `mpc`, `split` | garbled by the prover, and proven afterwards |
//! | [`batched`] | `split` | garbled by the verifier for many proofs, by cut-and-choose |
//! | [`proxy`] | `proxy` | run by the prover alone, and proven afterwards |
//!
//! An engine implements the traits of [`prover`] and [`verifier`], each in its own file. Those that
//! keep the keys from the prover build on [`joint`]. To add one, give it a folder, a variant of
//! [`EngineName`], and an arm in the two functions below. A batch hands its own engine to each of
//! its sessions.

pub(crate) mod batched;
mod joint;
pub(crate) mod prover;
pub(crate) mod prover_garbles;
mod proxy;
pub(crate) mod verifier;

use crate::Mode;

/// An engine that a single session can use.
#[derive(Clone, Copy)]
pub(crate) enum EngineName {
    ProverGarbles,
    Proxy,
}

impl EngineName {
    pub fn for_mode(mode: Mode) -> Self {
        if mode == Mode::Proxy { Self::Proxy } else { Self::ProverGarbles }
    }

    pub fn for_prover(self) -> Box<dyn prover::Engine> {
        match self {
            Self::ProverGarbles => Box::new(prover_garbles::ProverGarbles),
            Self::Proxy => Box::new(proxy::Proxy),
        }
    }

    pub fn for_verifier(self) -> Box<dyn verifier::Engine> {
        match self {
            Self::ProverGarbles => Box::new(prover_garbles::ProverGarbles),
            Self::Proxy => Box::new(proxy::Proxy),
        }
    }
}
