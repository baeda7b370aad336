//! Oblivious transfer, garbling and zero-knowledge proofs between a prover and a verifier, either
//! of which may be malicious. Private to Jurat: nothing here is a stable API.

pub mod checked_garble;
pub mod e2f;
pub mod garble;
pub mod kits;
mod ole;
pub mod ot;
pub mod shared;
pub mod zk;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Prover,
    Verifier,
}
