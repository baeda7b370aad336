//! Prove what an HTTPS site showed you, with no help from the site and no secret given away.
//!
//! [`prove`] is the prover's role and [`verify`] the verifier's. Neither does any I/O: a [`Host`]
//! supplies time, randomness and sockets. Both compute for long stretches and are not `Send`, so
//! give each a thread of its own. To check a finished attestation, use `jurat-attestation`.

mod error;
mod host;
mod job;
mod outcome;
mod roles;

pub use error::{Error, Fault};
pub use host::{Admission, Host, Phase, Progress, ProverHost, VerifierHost};
pub use job::{Job, Plan, Profile, Request, Selection};
pub use jurat_attestation::{Exchange, Mode, Route};
pub use jurat_mpc::channel::{MAX_FRAME, Pipe};
pub use outcome::{Proven, SiteReport, Stats, Uploads, Verified};
pub use roles::{Roots, probe, prove, verify};

/// The protocol versions that this release speaks.
pub const PROTOCOL_VERSIONS: &[u16] = &[1];
/// The most bytes of requests in one proof.
pub const MAX_REQUEST_BYTES: usize = 64 << 10;
/// The most bytes of responses in one proof.
pub const MAX_RESPONSE_BYTES: usize = 16 << 20;
