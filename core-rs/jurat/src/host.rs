//! What the protocol needs from the program around it.

use std::time::Duration;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, ready};
use serde::Serialize;

use crate::{Engine, Error, Mode, Pipe, Plan, Preview, Route, Verified};

/// What both roles need.
pub trait Host {
    /// The time since 1970.
    fn now(&self) -> Duration;

    /// Fresh secret bytes from the system's generator.
    fn entropy(&self) -> [u8; 32];

    /// Ends after `duration`. Most of these futures are dropped before that.
    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'_, ()>;

    /// Opens a TCP connection to the site, within a deadline of the host's. The pipe carries its
    /// bytes in pieces of any size, and ends when the site closes or resets. A prover is asked
    /// only on [`Route::Prover`], by [`probe`](crate::probe) and by [`look_up`](crate::look_up).
    /// A verifier must guard the address.
    fn dial<'a>(&'a self, site: &'a str, port: u16) -> LocalBoxFuture<'a, Result<Pipe, Error>>;
}

/// The prover's surroundings. To cancel a proof, drop its future.
pub trait ProverHost: Host {
    /// Opens `/v1/session`; each item of the pipe is one binary WebSocket message. A retry calls
    /// it again.
    fn connect_verifier(&self) -> LocalBoxFuture<'_, Result<Pipe, Error>>;

    /// Called often; keep it cheap.
    fn progress(&self, _progress: Progress) {}

    /// Awaited while the proof is being prepared; nothing goes to the site before it ends. A retry
    /// drops an unfinished call and makes another, but none is made after one has ended.
    /// Until then the verifier learns the site, the mode and the requests' total size. `Some`
    /// replaces the job's plan; if its requests are longer, preparation starts again.
    fn approve(&self) -> LocalBoxFuture<'_, Result<Option<Plan>, Error>> {
        ready(Ok(None)).boxed_local()
    }

    /// Shows all that the verifier is about to learn of what the site really answered. An error
    /// ends the proof. [`Preview::covers`] compares it with what the user approved.
    ///
    /// The default has nobody to ask, so it refuses unless [`Preview::unasked`] is empty.
    fn confirm<'a>(&'a self, actual: &'a Preview) -> LocalBoxFuture<'a, Result<(), Error>> {
        ready(crate::refuse_unasked(&actual.unasked)).boxed_local()
    }
}

/// The verifier's surroundings. The host owns the deadlines: it drops the future when one passes.
/// An error from any method ends the session, and the prover is told.
pub trait VerifierHost: Host {
    /// Applies the policy, before anything is dialled or computed. In a batch it is called again
    /// for each proof.
    fn admit<'a>(&'a self, admission: &'a Admission) -> LocalBoxFuture<'a, Result<(), Error>>;

    /// The session is about to need this many bytes of memory in all. It is called before the
    /// upload, and again when the session grows.
    fn reserve(&self, _bytes: usize) -> Result<(), Error> {
        Ok(())
    }

    /// The verifier is about to send about this many more bytes of garbled circuits. It is called
    /// before the first of them, so that a host can bound what it sends to one client.
    fn reserve_download(&self, _bytes: u64) -> Result<(), Error> {
        Ok(())
    }

    /// The session has entered a phase.
    fn phase(&self, _phase: Phase) {}

    /// One proof of a batch has been attested, or has failed with this error.
    fn batched_proof_ended(&self, _error: Option<&Error>) {}

    /// The secret under which pseudonyms are made: 32 random bytes that never change, and are the
    /// same on every replica. Without one, a proof that asks for a pseudonym is refused.
    fn pseudonym_key(&self) -> Option<&[u8; 32]> {
        None
    }

    /// Signs, and returns the token that the prover gets.
    fn issue(&self, verified: Verified) -> LocalBoxFuture<'_, Result<String, Error>>;
}

/// What a prover asks for. All of it is the prover's word.
#[derive(Clone)]
#[non_exhaustive]
pub struct Admission {
    /// A valid DNS name in lower case, or an IP address. Empty if the site is hidden.
    pub site: String,
    /// If the site is hidden, the names of which it is one.
    pub sites: Vec<String>,
    /// The site's port. Zero if the site is hidden.
    pub port: u16,
    /// The mode asked for.
    pub mode: Mode,
    /// The engine asked for. `proxy` and a batch have none.
    pub engine: Option<Engine>,
    /// Those of [`OPTIONS`](crate::OPTIONS) that are asked for. Refuse any that you do not know.
    pub options: Vec<&'static str>,
    /// The number of proofs, if this is a batch.
    pub batch: Option<usize>,
    /// Who is to dial.
    pub route: Route,
    /// The attestation's `aud`.
    pub audience: Option<String>,
    /// The attestation's `nonce`.
    pub nonce: Option<String>,
    /// The prover's access token. It is a secret.
    pub token: Option<String>,
    /// The proof request that this session is to fulfil.
    pub request_id: Option<String>,
}

/// The stages of a proof, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Phase {
    /// Reaching the verifier, and finding out what the site speaks.
    Start,
    /// Setting up, and transferring the garbled circuits.
    Prepare,
    /// Prepared, and waiting for the user.
    Wait,
    /// The handshake, the request and the response.
    Connect,
    /// The zero-knowledge proof. It includes the time that the user takes to confirm.
    Prove,
    /// Preparing a batch, or waiting for its next proof.
    Batch,
}

/// How far a proof has come.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Progress {
    /// The current stage. A retry goes back to the first.
    pub phase: Phase,
    /// Bytes sent to the verifier.
    pub bytes_up: u64,
    /// Bytes received from it.
    pub bytes_down: u64,
    /// The estimated total of `bytes_up`; zero until it is known. It grows once the responses are
    /// there, by what it takes to read them.
    pub expected_up: u64,
    /// The estimated total of `bytes_down`; zero until it is known.
    pub expected_down: u64,
}
