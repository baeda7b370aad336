//! Errors that both sessions and the HTTP API give.

use std::fmt::Display;

use jurat::{Error, Fault};

pub fn user(code: &str, message: impl Into<String>) -> Error {
    Error::new(code, Fault::User, message)
}

/// Logs the cause, which is the operator's to see and not the client's.
pub fn internal(cause: impl Display) -> Error {
    tracing::error!(%cause, "the database or the key file failed");
    let message = "The verifier cannot reach its storage. Try again later.";
    Error::new("verifier_unavailable", Fault::Verifier, message)
}

pub fn busy() -> Error {
    Error::new("verifier_busy", Fault::Verifier, "The verifier is busy. Try again in a moment.")
}

pub fn draining() -> Error {
    Error::new("verifier_busy", Fault::Verifier, "The verifier is restarting. Try again.")
}

pub fn unknown_request() -> Error {
    user("request_not_found", "There is no such proof request. Check the link, or ask for another.")
}

pub fn fulfilled_request() -> Error {
    user("request_fulfilled", "This proof request has already been answered.")
}

pub fn expired_request() -> Error {
    user("request_expired", "This proof request has expired. Ask for a new link.")
}
