//! What the roles return.

use jurat_attestation::{Payload, Tls};
use jurat_mpc::zk::Accepted;
use serde::Serialize;

use crate::{Phase, Profile};

/// A finished proof.
#[non_exhaustive]
pub struct Proven {
    /// The signed attestation, or for a template with several hosts, the bundle of theirs.
    pub attestation: String,
    /// The openings file, if anything was committed to. It is a secret.
    pub openings: Option<String>,
    /// For [`Job::profile`](crate::Job::profile) next time. Do not keep a hidden site's: a verifier
    /// sees which sites need no probe.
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

/// What a site speaks. [`Transfer::estimate`](crate::Transfer::estimate) says what proving it costs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SiteReport {
    /// For [`Job::profile`](crate::Job::profile).
    pub profile: Profile,
    /// The same by its IANA names.
    pub tls: Tls,
    /// Its certificates in PEM, for [`Job::hide_among`](crate::Job::hide_among).
    pub chain: String,
}

/// What a verifier has checked. Only a proof that passed its last check makes one.
///
/// ```
/// fn sign(verified: jurat::Verified) -> jurat_attestation::Payload {
///     verified.into_payload("https://verifier.example")
/// }
/// ```
///
/// A host cannot make its own:
///
/// ```compile_fail
/// fn forge(payload: jurat_attestation::Payload) -> jurat::Verified {
///     jurat::Verified(payload)
/// }
/// ```
#[derive(Debug)]
pub struct Verified(Payload);

impl Verified {
    /// Rule S10.
    pub(crate) fn new(_: Accepted, payload: Payload) -> Self {
        Self(payload)
    }

    /// The payload to sign: as JSON, in a compact JWS with `alg` ES256, `typ` `jurat+jwt` and a `kid`.
    /// Any JOSE library does that.
    pub fn into_payload(mut self, issuer: &str) -> Payload {
        self.0.iss = issuer.into();
        self.0
    }
}
