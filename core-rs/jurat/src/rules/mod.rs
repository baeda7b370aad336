//! What an honest prover refuses to prove, because the proof would be useless or would show too much.
//!
//! Each check runs as early as its facts are known: those of `plan` before any connection, and
//! those of `answers` before the verifier is told anything of a response.

mod answers;
mod hosts;
mod plan;
mod provable;

pub use answers::refuse_unasked;
pub(crate) use answers::{check_statuses, check_token, require_trust};
pub(crate) use hosts::{has_several_hosts, require_one_host};
pub use provable::require_provable;

use crate::{Error, Fault};

fn mismatch(message: impl Into<String>) -> Error {
    Error::new("template_mismatch", Fault::User, message)
}

pub(crate) fn from_template(error: jurat_attestation::Error) -> Error {
    Error::new(error.code(), Fault::User, error.to_string())
}

/// As `200, 201 or 204`.
fn either(items: impl IntoIterator<Item = impl ToString>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}
