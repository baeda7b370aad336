use serde::{Deserialize, Serialize};

/// Who has to act.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fault {
    /// The prover: its input, its settings or, as a verifier sees it, its conduct.
    User,
    /// The site.
    Site,
    /// The verifier.
    Verifier,
    /// A link to the site or between the parties.
    Network,
}

// This and `Fault` are on the wire too: a peer of an earlier release cannot read a new variant.
/// Why there is no attestation. It never holds a hidden value.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// A stable name in snake case, such as `certificate_expired`.
    pub code: String,
    /// Who has to act.
    pub fault: Fault,
    /// What happened and what to do, for a person.
    pub message: String,
}

impl Error {
    /// An error of a host's own, such as a refusal by policy.
    pub fn new(code: &str, fault: Fault, message: impl Into<String>) -> Self {
        Self { code: code.into(), fault, message: message.into() }
    }
}
