//! What the roles return.

use jurat_attestation::Payload;
use serde::Serialize;

use crate::{Phase, Profile};

/// A finished proof.
#[non_exhaustive]
pub struct Proven {
    /// The signed attestation.
    pub attestation: String,
    /// The openings file, if anything was committed to. It is a secret.
    pub openings: Option<String>,
    /// For [`Job::profile`](crate::Job::profile) next time.
    pub profile: Profile,
    /// What the proof cost.
    pub stats: Stats,
}

/// What a proof cost, a retry included.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Stats {
    /// Bytes sent to the verifier.
    pub bytes_up: u64,
    /// Bytes received from it.
    pub bytes_down: u64,
    /// Round trips to the verifier on the longest chain of messages.
    pub round_trips: u32,
    /// Milliseconds in each phase, in order.
    pub phases: Vec<(Phase, f64)>,
}

/// What a site speaks, and what proving it would cost.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SiteReport {
    /// For [`Job::profile`](crate::Job::profile).
    pub profile: Profile,
    /// The same by its IANA names.
    pub tls: jurat_attestation::Tls,
    /// For the request size that was asked about.
    pub uploads: Uploads,
}

/// The estimated bytes that a prover sends in each mode.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Uploads {
    /// In [`Mode::Mpc`](crate::Mode::Mpc).
    pub mpc: u64,
    /// In [`Mode::Split`](crate::Mode::Split).
    pub split: u64,
    /// In [`Mode::Proxy`](crate::Mode::Proxy).
    pub proxy: u64,
}

impl Uploads {
    /// For requests of `request_bytes` in all. With no profile it assumes the commonest one.
    pub fn estimate(_profile: Option<&Profile>, request_bytes: usize) -> Self {
        Self { mpc: 9_000_000 + 7_500 * request_bytes as u64, split: 7_000_000, proxy: 500_000 }
    }
}

/// What a verifier has checked. Only a proof that passed its last check makes one.
#[derive(Debug)]
pub struct Verified(Payload);

impl Verified {
    /// The payload to sign.
    pub fn into_payload(self, issuer: &str) -> Payload {
        Payload { iss: issuer.into(), ..self.0 }
    }
}
