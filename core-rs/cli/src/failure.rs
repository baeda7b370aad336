//! Why a command failed, and the exit status that says so.

use std::process::ExitCode;

use jurat::Fault;
use jurat_attestation::printable;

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

    /// A file or an argument of the user's own is wrong, not what it is checked against.
    pub fn in_input(self, name: impl std::fmt::Display) -> Self {
        Self { status: Status::Usage, message: format!("{name}: {}", self.message), ..self }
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
            Fault::User if error.code.starts_with("invalid_") => Status::Usage,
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
