//! What a prover is asked to do.

use serde::{Deserialize, Serialize};

use crate::{Mode, Profile, Request, Route, Selection, Template};

/// The requests to one site, and what to disclose of each.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Plan {
    /// They are pipelined on one connection. Accept-Language is sent only if it is revealed, since
    /// it can change how a number reads.
    pub requests: Vec<Request>,
    /// One for each request; missing ones disclose the least.
    pub selections: Vec<Selection>,
    /// The least size that the responses are expected to have, if they were seen before. With it,
    /// a site that does not close the connection is waited for one second, not five.
    pub expected_response_bytes: Option<usize>,
}

impl Plan {
    /// With no expectation of the responses' size.
    pub fn new(requests: Vec<Request>, selections: Vec<Selection>) -> Self {
        Self { requests, selections, expected_response_bytes: None }
    }
}

/// How the response is proven.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ProofSystem {
    /// The cheap one. It assumes that learning parity with noise is hard.
    #[default]
    QuickSilver,
    /// A circuit that the verifier garbles. It assumes less, and downloads about 4.4 MB for each KB
    /// that it touches. Not in WebAssembly.
    Garbled,
}

/// Who garbles in [`Mode::Mpc`] and [`Mode::Split`]. Both engines give the same attestation, with the
/// same trust.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Engine {
    /// The prover downloads the circuit, and uploads little. It suits most links.
    #[default]
    VerifierGarbles,
    /// The prover uploads the circuit. It takes far fewer round trips.
    ProverGarbles,
}

impl Engine {
    /// Its name in flags, JSON and metrics.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::VerifierGarbles => "verifier-garbles",
            Self::ProverGarbles => "prover-garbles",
        }
    }

    /// Whether it rests on the LPN assumption, which a garbled proof is meant to avoid.
    pub(crate) fn needs_lpn(self) -> bool {
        match self {
            Self::VerifierGarbles => true,
            Self::ProverGarbles => false,
        }
    }
}

/// One proof. Start from [`Job::new`] and set what differs.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Job {
    /// What to ask and to disclose.
    pub plan: Plan,
    /// What the proof must pass. It supplies the selections, the statuses and its pinned headers, and
    /// headers that it does not allow are left out. A proof that it would reject is an error.
    pub template: Option<Template>,
    /// The kinds of [`Unasked`](crate::Unasked) text that may be shown with no further question.
    pub allow_showing: Vec<String>,
    /// It is never weakened.
    pub mode: Mode,
    /// Who dials the site. Only [`Mode::Mpc`] allows the prover to.
    pub route: Route,
    /// With `None` the verifier garbles, unless a round trip to it takes over 250 ms or the proof is
    /// [`ProofSystem::Garbled`]. [`Mode::Proxy`] and a batch ignore it.
    pub engine: Option<Engine>,
    /// How the response is proven.
    pub proof: ProofSystem,
    /// PEM text of the chains of 2 to 64 sites, as in [`SiteReport::chain`](crate::SiteReport::chain).
    /// The verifier then learns only that one of them answered. It needs [`Mode::Mpc`],
    /// [`Route::Prover`] and TLS 1.3.
    pub hide_among: Vec<String>,
    /// Whom the proof is for.
    pub audience: Option<String>,
    /// The audience's challenge.
    pub nonce: Option<String>,
    /// For a verifier that serves no anonymous provers.
    pub token: Option<String>,
    /// The verifier's proof request that this fulfils.
    pub request_id: Option<String>,
    /// PEM text of certificates to trust besides the usual roots.
    pub extra_roots: Vec<String>,
    /// What an earlier proof learnt of this site and port. It saves the probe; a stale one costs
    /// a retry. A hidden site is always probed afresh.
    pub profile: Option<Profile>,
}

impl Job {
    /// A job in the default mode, through the verifier's tunnel.
    pub fn new(plan: Plan) -> Self {
        Self { plan, ..Self::default() }
    }
}
