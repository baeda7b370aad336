//! Engines: who computes the connection's keys, and who seals the requests (steps 3, 5, 6 and 8).
//!
//! | folder | modes | the key schedule is |
//! |---|---|---|
//! | [`verifier_garbles`] | `mpc`, `split` | garbled by the verifier, and checked gate by gate |
//! | [`prover_garbles`] | `mpc`, `split` | garbled by the prover, and proven afterwards |
//! | [`batched`] | `split` | garbled by the verifier for many proofs, by cut-and-choose |
//! | [`proxy`] | `proxy` | run by the prover alone, and proven afterwards |
//!
//! An engine implements the traits of [`prover`] and [`verifier`], each in its own file. Those that
//! keep the keys from the prover build on [`joint`]. To add one, give it a folder, a variant of
//! [`Engine`], and an arm in the two functions below. A batch hands its own engine to each of
//! its sessions.

pub(crate) mod batched;
mod joint;
pub(crate) mod prover;
pub(crate) mod prover_garbles;
mod proxy;
pub(crate) mod verifier;
mod verifier_garbles;

use crate::Engine;

/// The prover's side of the engine that a session's terms name. Those of `proxy` name none.
pub(crate) fn for_prover(engine: Option<Engine>) -> Box<dyn prover::Engine> {
    match engine {
        Some(Engine::VerifierGarbles) => Box::new(verifier_garbles::VerifierGarbles),
        Some(Engine::ProverGarbles) => Box::new(prover_garbles::ProverGarbles),
        None => Box::new(proxy::Proxy),
    }
}

/// The verifier's side of the same.
pub(crate) fn for_verifier(engine: Option<Engine>) -> Box<dyn verifier::Engine> {
    match engine {
        Some(Engine::VerifierGarbles) => Box::new(verifier_garbles::VerifierGarbles),
        Some(Engine::ProverGarbles) => Box::new(prover_garbles::ProverGarbles),
        None => Box::new(proxy::Proxy),
    }
}
