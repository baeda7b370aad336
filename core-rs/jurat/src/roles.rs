use crate::{Error, Fault, Host, Job, Pipe, Proven, ProverHost, SiteReport, Stats, VerifierHost};

/// The usual roots, and any extra ones. Make it once and share it between sessions.
#[derive(Clone)]
pub struct Roots;

impl Roots {
    /// `extra` holds the text of PEM files.
    pub fn new(_extra: &[String]) -> Result<Self, Error> {
        Ok(Self)
    }
}

/// Runs one proof, and retries once where that is safe.
pub async fn prove(_host: &dyn ProverHost, _job: Job) -> Result<Proven, Error> {
    Err(unavailable())
}

/// Serves one session. Each item of `link` is one binary WebSocket message.
pub async fn verify(_host: &dyn VerifierHost, _link: Pipe, _roots: &Roots) -> Result<Stats, Error> {
    Err(unavailable())
}

/// Finds out whether a site can be proven, with a handshake of its own and no request.
pub async fn probe(
    _host: &dyn Host,
    _url: &str,
    _roots: &Roots,
    _request_bytes: usize,
) -> Result<SiteReport, Error> {
    Err(unavailable())
}

fn unavailable() -> Error {
    Error::new("unavailable", Fault::Verifier, "This build does not hold the protocol.")
}
