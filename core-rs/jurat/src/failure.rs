//! Errors inside a session, before it is known whose they are.

use jurat_batch::{STORE_CORRUPT, STORE_FAILED};
use jurat_channel::{Channel, Error as ChannelError, Lane};

use crate::records::REQUEST_TAGS;
use crate::{Error, Fault, Pipe, tamper_point};

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;

pub(crate) const PROFILE_CHANGED: &str = "profile_changed";
pub(crate) const SCRATCH_FAILED: &str = "scratch_failed";

/// Why a session stopped, and whether the other party may hear of it.
#[derive(Debug)]
pub(crate) enum Failure {
    /// The other party, or the link to it.
    Peer(ChannelError),
    /// The other party may be told.
    Public(Error),
    /// It depends on hidden plaintext, so the verifier hears only that the prover gave up.
    Private(Error),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Party {
    Prover,
    Verifier,
}

/// Runs a session with `peer` over `link`. If it fails, the peer is told what it may know. The lane is
/// returned for its counters.
pub(crate) async fn run_on_channel<T>(
    link: Pipe,
    peer: Party,
    session: impl AsyncFnOnce(&mut Lane) -> Result<T>,
) -> (Result<T, Error>, Lane) {
    let (channel, mut lane) = Channel::new(link);
    let name = if peer == Party::Verifier { "prover's channel" } else { "verifier's channel" };
    let mut channel = tamper_point(name, channel);
    let outcome = channel.run(Box::pin(session(&mut lane))).await.map_err(|failure| {
        let (error, reason) = failure.explain(peer);
        if let Some(reason) = reason {
            channel.abort(&reason);
        }
        error
    });
    (outcome, lane)
}

impl Failure {
    pub fn site(code: &str, message: impl Into<String>) -> Self {
        Self::Public(Error::new(code, Fault::Site, message))
    }

    pub fn cheating(what: &'static str) -> Self {
        Self::Peer(ChannelError::Cheating(what))
    }

    pub fn malformed(what: &'static str) -> Self {
        Self::Peer(ChannelError::Malformed(what))
    }

    /// Keeps the reason from the other party.
    pub fn kept_private(self) -> Self {
        match self {
            Self::Public(error) => Self::Private(error),
            other => other,
        }
    }

    /// The error for this party's host, and the reason to give the other party, if it is there.
    fn explain(self, peer: Party) -> (Error, Option<Vec<u8>>) {
        let (name, fault) = match peer {
            Party::Prover => ("prover", Fault::User),
            Party::Verifier => ("verifier", Fault::Verifier),
        };
        let error = match self {
            Self::Peer(ChannelError::Closed) => {
                let message = format!("The connection to the {name} was lost. Try again.");
                return (Error::new("connection_lost", Fault::Network, message), None);
            }
            Self::Peer(ChannelError::Aborted(reason)) => {
                return (reported_by_peer(&reason, name, fault), None);
            }
            // An honest prover's statement fails if the verifier returned false tags, which it
            // knows, or for something in the hidden bytes, which it must not learn.
            Self::Peer(ChannelError::Unsatisfied(REQUEST_TAGS)) => {
                return Self::cheating(REQUEST_TAGS).explain(peer);
            }
            Self::Peer(ChannelError::Unsatisfied(what)) => {
                let message = format!(
                    "The site's answer cannot be proven: it fails the check of {what}. Select \
                     another value."
                );
                let error = Error::new("unprovable_response", Fault::Site, message);
                return Self::Private(error).explain(peer);
            }
            Self::Peer(ChannelError::Malformed(what @ (STORE_FAILED | STORE_CORRUPT))) => {
                let message = format!(
                    "The batch stopped, because {what}. Make room in the temporary folder, or \
                     use a smaller batch."
                );
                return Self::Private(Error::new(SCRATCH_FAILED, Fault::User, message))
                    .explain(peer);
            }
            Self::Peer(ChannelError::Unsupported(what)) => {
                Error::new("unsupported", Fault::User, format!("There is no support for {what}."))
            }
            Self::Private(error) => {
                let told = Error::new("prover_gave_up", Fault::User, "It disclosed nothing more.");
                return (error, postcard::to_allocvec(&told).ok());
            }
            Self::Peer(ChannelError::Malformed(what)) => Error::new(
                "bad_message",
                fault,
                format!(
                    "The {name} sent a malformed or unexpected message ({what}). Check that it is \
                     an unmodified Jurat {name}."
                ),
            ),
            Self::Peer(ChannelError::Cheating(what)) => Error::new(
                &format!("{name}_cheated"),
                fault,
                format!("The {name} failed the check of {what}. Do not trust this {name}."),
            ),
            Self::Public(error) => error,
        };
        let reason = postcard::to_allocvec(&error).ok();
        (error, reason)
    }
}

/// The other party's reason, made safe to show.
fn reported_by_peer(reason: &[u8], name: &str, fault: Fault) -> Error {
    let is_code = |code: &str| {
        code.len() <= 64 && code.bytes().all(|b| matches!(b, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    };
    match postcard::from_bytes::<Error>(reason) {
        Ok(error) if is_code(&error.code) => {
            let message = jurat_attestation::printable(&error.message);
            Error { message: format!("The {name} ended the session: {message}"), ..error }
        }
        _ => Error::new(
            "bad_message",
            fault,
            format!("The {name} ended the session, and gave no reason."),
        ),
    }
}

impl From<ChannelError> for Failure {
    fn from(error: ChannelError) -> Self {
        Self::Peer(error)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Public(error)
    }
}

/// For work that the prover does outside a session.
impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.explain(Party::Verifier).0
    }
}

impl From<jurat_tls::Error> for Failure {
    fn from(error: jurat_tls::Error) -> Self {
        Self::Public(Error::from_tls(error))
    }
}

impl Error {
    pub(crate) fn from_tls(error: jurat_tls::Error) -> Self {
        use jurat_tls::Error::{BadHost, BadInput, BadRoots};
        let own = matches!(error, BadHost | BadRoots(_) | BadInput(_));
        Self::new(error.code(), if own { Fault::User } else { Fault::Site }, error.to_string())
    }

    pub(crate) fn from_content(error: jurat_content::Error) -> Self {
        let fault = match error.fault() {
            jurat_content::Fault::User => Fault::User,
            jurat_content::Fault::Site => Fault::Site,
        };
        Self::new(error.code(), fault, sentence(error.to_string()))
    }
}

/// The inner crates write their messages as clauses.
fn sentence(mut clause: String) -> String {
    if let Some(first) = clause.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if !clause.ends_with('.') {
        clause.push('.');
    }
    clause
}
