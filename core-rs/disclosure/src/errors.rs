//! Refusals that several modules give.

use jurat_claims::{Predicate, selectors::Selector};

use crate::Error;

/// A disclosure that exceeds this limit.
pub fn too_complex(limit: &str) -> Error {
    Error::user(
        "disclosure_too_large",
        format!("the disclosure exceeds the limit of {limit}. Select less, or make several proofs"),
    )
}

/// A flaw that no honest prover's layout has.
pub fn invalid(reason: &str) -> Error {
    Error::user("invalid_layout", format!("the prover's disclosure is refused: {reason}"))
}

/// A selector that cannot be used in this way.
pub fn unsupported(selector: &Selector, reason: &str) -> Error {
    Error::user("invalid_selection", reason).about(selector)
}

/// A claim that does not hold of the answer.
pub fn false_claim(selector: &Selector, claim: &Predicate) -> Error {
    let message = "the claim is false of what the site answered, so nothing is attested";
    Error::user("false_claim", message).about(format!("{selector} {claim}"))
}

/// A `request:` selector that names nothing.
pub fn no_such_part() -> Error {
    Error::user(
        "no_match",
        "the request has no such part. Check its name; path segments count from 0",
    )
}
