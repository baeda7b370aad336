//! Prove what an HTTPS site showed you, with no help from the site and no secret given away.
//!
//! [`prove`] is the prover's role and [`verify`] the verifier's. Neither does any I/O: a [`Host`]
//! supplies time, randomness and sockets. Both compute for long stretches and are not `Send`, so
//! give each a thread of its own. To check a finished attestation, use `jurat-attestation`.
//!
//! What these pages show keeps working in later releases, which may add fields, variants, error
//! codes and provided methods. Hidden items are private to Jurat. The interface also uses types of
//! `jurat-attestation`, `futures` 0.3, `serde` and `zeroize`.

#![warn(missing_docs)]

mod background;
mod batch;
mod client;
mod connection;
mod context;
mod digests;
mod engine;
mod error;
mod estimate;
mod failure;
mod host;
mod identity;
mod job;
mod messages;
mod meter;
mod options;
mod outcome;
mod params;
mod records;
mod roots;
mod rules;
mod schedule;
mod server;
mod session;
mod statement;
mod task;
#[cfg(test)]
mod tests;

pub use batch::{Batch, MAX_BATCH, prove_batch};
pub use client::{look_up, probe, prove};
pub use error::{Error, Fault};
pub use estimate::Transfer;
pub use host::{Admission, Host, Phase, Progress, ProverHost, VerifierHost};
pub use job::{Engine, Job, Plan, ProofSystem};
pub use jurat_attestation::{Exchange, Mode, Route, Template};
pub use jurat_channel::{MAX_FRAME, Pipe, credit_in};
pub use jurat_content::Request;
pub use jurat_disclosure::{Cost, Exposure, Preview, Selection, Unasked};
pub use jurat_tls::Profile;
pub use options::OPTIONS;
pub use outcome::{Proven, SiteReport, Stats, Verified};
pub use roots::Roots;
#[doc(hidden)]
pub use rules::{refuse_unasked, require_provable};
pub use server::verify;

/// The protocol versions that this release speaks.
pub const PROTOCOL_VERSIONS: &[u16] = &[2];
/// The most bytes of requests in one proof.
pub const MAX_REQUEST_BYTES: usize = jurat_content::MAX_SENT;
/// The most bytes of responses in one proof.
pub const MAX_RESPONSE_BYTES: usize = jurat_content::MAX_RECEIVED;

/// A role's future. Boxed, it is compiled once, in this crate, and not again in each program.
type Role<'a, T> = futures::future::LocalBoxFuture<'a, Result<T, Error>>;

/// A point at which a test makes a role break the protocol. Outside tests it is the identity.
#[cfg(not(test))]
#[inline(always)]
fn tamper_point<T>(_name: &'static str, value: T) -> T {
    value
}
/// A [`tamper_point`] in code that several machines run, so that a test can pick one of them.
#[cfg(not(test))]
#[inline(always)]
fn tamper_point_in<M, T>(_machine: &M, _name: &'static str, value: T) -> T {
    value
}
#[cfg(test)]
use tests::cheat::{tamper_point, tamper_point_in};
