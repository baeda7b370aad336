//! Why a command failed, and the exit status that says so.

use std::process::ExitCode;

use jurat::Fault;
use jurat_attestation::printable;
use jurat_net::NativeProver;

#[derive(Clone, Copy, Debug)]
enum Status {
    Refused = 1,
    Usage = 2,
    Unreachable = 3,
}

#[derive(Debug)]
pub struct Failure {
    status: Status,
    code: String,
    message: String,
}

impl Failure {
    pub fn usage(message: impl Into<String>) -> Self {
        Self { status: Status::Usage, code: "usage".into(), message: message.into() }
    }

    pub fn refused(code: &str, message: impl Into<String>) -> Self {
        Self { status: Status::Refused, code: code.into(), message: message.into() }
    }

    /// An argument of the user's own is wrong, not what it is checked against.
    pub fn wrong_input(error: impl Into<Self>) -> Self {
        Self { status: Status::Usage, ..error.into() }
    }

    /// Names the file or the step that was wrong.
    pub fn within(self, name: impl std::fmt::Display) -> Self {
        Self { message: format!("{name}: {}", self.message), ..self }
    }

    /// The text may be a peer's, so nothing in it can drive the terminal.
    pub fn report(self) -> ExitCode {
        eprintln!("jurat: {} [{}]", printable(&self.message), printable(&self.code));
        ExitCode::from(self.status as u8)
    }
}

impl From<jurat::Error> for Failure {
    fn from(error: jurat::Error) -> Self {
        let status = match error.fault {
            Fault::Network => Status::Unreachable,
            _ => Status::Refused,
        };
        Self { status, code: error.code, message: error.message }
    }
}

impl From<jurat_attestation::Error> for Failure {
    fn from(error: jurat_attestation::Error) -> Self {
        Self::refused(error.code(), error.to_string())
    }
}

/// What is refused before anyone was reached is a matter of usage, unless a template refuses it.
pub fn before_connecting(error: jurat::Error) -> Failure {
    match &*error.code {
        "template_mismatch"
        | "credentials_differ"
        | "hidden_site_not_allowed"
        | "trust_not_allowed"
        | "unprovable_template" => error.into(),
        _ => Failure::wrong_input(error),
    }
}

/// The failure for an error of a proof, whose status depends on whether anyone had been reached.
pub fn explain(host: &NativeProver, error: jurat::Error) -> Failure {
    match error.fault {
        Fault::User if !host.has_connected() => before_connecting(error),
        _ => error.into(),
    }
}
