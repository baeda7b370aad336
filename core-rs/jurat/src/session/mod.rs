//! One session: the 14 steps of `docs/protocol.md`, in order, once for each role.
//!
//! Start at [`prover::Prover::run`] or [`verifier::Verifier::run`]. The steps ask an
//! [engine](crate::engine) for the keys and an [identity](crate::identity) for the site, and do not
//! know which of each they have.

pub(crate) mod prover;
pub(crate) mod verifier;
