//! The prover's surroundings in a native program.

use std::cell::RefCell;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{LocalBoxFuture, join_all, ready};
use jurat::{Error, Fault, Host, Pipe, Preview, Progress, ProverHost, Unasked};
use tokio::task::JoinHandle;
use url::Url;

use crate::websocket::{self, WebSocket};
use crate::{Client, ClientError, PIPE_CAPACITY, relay, route_of};

/// How long an exiting program waits for its last frames to leave.
const FLUSH_TIME: Duration = Duration::from_millis(500);

type Decide = Box<dyn Fn(&[Unasked]) -> Result<(), Error>>;

/// A [`ProverHost`] over tokio's sockets.
pub struct NativeProver {
    client: Client,
    verifier: Option<Url>,
    relay: Option<Url>,
    on_progress: Box<dyn Fn(Progress)>,
    on_unasked: Decide,
    pumps: RefCell<Vec<JoinHandle<()>>>,
}

impl NativeProver {
    /// Where the prover dials the site, it does so through `relay`, or else directly.
    /// Without a verifier it can only probe.
    pub fn new(client: Client, verifier: Option<Url>, relay: Option<Url>) -> Self {
        let (on_progress, on_unasked) = (Box::new(drop), Box::new(jurat::refuse_unasked));
        Self { client, verifier, relay, on_progress, on_unasked, pumps: RefCell::default() }
    }

    /// Reports progress to `report`.
    pub fn on_progress(self, report: impl Fn(Progress) + 'static) -> Self {
        Self { on_progress: Box::new(report), ..self }
    }

    /// Lets `decide` say whether a proof may show text that nobody asked for. Without it, none may.
    pub fn on_unasked(self, decide: impl Fn(&[Unasked]) -> Result<(), Error> + 'static) -> Self {
        Self { on_unasked: Box::new(decide), ..self }
    }

    /// Whether a verifier or a relay has been reached.
    pub fn has_connected(&self) -> bool {
        !self.pumps.borrow().is_empty()
    }

    /// Lets the last frames leave, so that the verifier learns why a session ended.
    pub async fn close(self) {
        let _ = tokio::time::timeout(FLUSH_TIME, join_all(self.pumps.take())).await;
    }

    fn pipe_to(&self, socket: WebSocket) -> Pipe {
        let (near, far) = Pipe::pair(PIPE_CAPACITY);
        self.pumps.borrow_mut().push(tokio::spawn(websocket::pump(socket, far)));
        near
    }
}

impl Host for NativeProver {
    fn now(&self) -> Duration {
        crate::now()
    }

    fn entropy(&self) -> [u8; 32] {
        crate::random()
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'_, ()> {
        tokio::time::sleep(duration).boxed_local()
    }

    fn dial<'a>(&'a self, site: &'a str, port: u16) -> LocalBoxFuture<'a, Result<Pipe, Error>> {
        Box::pin(async move {
            match &self.relay {
                Some(url) => Ok(self.pipe_to(relay::connect(&self.client, url, site, port).await?)),
                None => crate::dial_site(self.client.dialer(), site, port).await,
            }
        })
    }
}

impl ProverHost for NativeProver {
    fn connect_verifier(&self) -> LocalBoxFuture<'_, Result<Pipe, Error>> {
        Box::pin(async move {
            let Some(verifier) = &self.verifier else {
                return Err(Error::new("usage", Fault::User, "A proof needs a verifier's URL."));
            };
            let message = match self.client.websocket(&route_of(verifier, "/v1/session")).await {
                Ok(socket) => return Ok(self.pipe_to(socket)),
                Err(ClientError::NotUpgraded(status @ (429 | 502..=504))) => {
                    format!("The verifier takes no proofs now (HTTP {status}). Try again shortly.")
                }
                Err(error) => format!("The verifier is unreachable: {error}. Check its URL."),
            };
            Err(Error::new("verifier_unreachable", Fault::Network, message))
        })
    }

    fn progress(&self, progress: Progress) {
        (self.on_progress)(progress);
    }

    fn confirm<'a>(&'a self, actual: &'a Preview) -> LocalBoxFuture<'a, Result<(), Error>> {
        ready((self.on_unasked)(&actual.unasked)).boxed_local()
    }
}
