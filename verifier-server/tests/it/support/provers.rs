//! Provers in this process, which can be made to wait, stall or send junk.

use std::cell::Cell;
use std::sync::LazyLock;
use std::thread::JoinHandle;
use std::time::Duration;

use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, pending, ready};
use futures::{SinkExt, StreamExt};
use jurat::{Error, Host, Job, Mode, Pipe, Plan, Preview, Proven, ProverHost, Request, Selection};
use jurat_net::{Client, Dialer, ExtraRoots, NativeProver};
use jurat_testkit::Ca;
use tokio::runtime::Runtime;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// Shows the owner's name on the account page at `url`.
pub fn job(url: &str, mode: Mode) -> Job {
    let mut selection = Selection::default();
    selection.reveal.push("$.owner.name".into());
    let mut job = Job::new(Plan::new(vec![Request::get(url)], vec![selection]));
    (job.mode, job.extra_roots) = (mode, vec![Ca::shared().pem()]);
    job
}

fn native(verifier: &str) -> NativeProver {
    let client = Client::new(Dialer::open(vec![]), &ExtraRoots::default());
    NativeProver::new(client, Some(verifier.parse().unwrap()), None)
}

pub fn prove(verifier: &str, job: Job) -> Result<Proven, Error> {
    RUNTIME.block_on(jurat::prove(&native(verifier), job))
}

/// The error's code, or `ok`.
pub fn code(outcome: Result<Proven, Error>) -> String {
    outcome.map_or_else(|error| error.code, |_| "ok".into())
}

/// Sends `frames` as a session, and waits for the verifier to end it.
pub fn send_raw(verifier: &str, frames: Vec<Vec<u8>>) {
    RUNTIME.block_on(async {
        let host = native(verifier);
        let mut link = host.connect_verifier().await.unwrap();
        for frame in frames {
            link.tx.feed(frame).await.ok();
        }
        while link.rx.next().await.is_some() {}
    });
}

/// A proof that is prepared, and whose user has not approved yet.
pub struct Waiting {
    approval: oneshot::Sender<()>,
    proof: JoinHandle<Result<Proven, Error>>,
}

impl Waiting {
    pub fn start(verifier: &str, job: Job) -> Self {
        Self::spawn(verifier, job, true)
    }

    /// Its user will never confirm what the site answered.
    pub fn unconfirmed(verifier: &str, job: Job) -> Self {
        Self::spawn(verifier, job, false)
    }

    fn spawn(verifier: &str, job: Job, confirms: bool) -> Self {
        let (verifier, (approval, approved)) = (verifier.to_owned(), oneshot::channel());
        let proof = std::thread::spawn(move || {
            let approved = Cell::new(Some(approved));
            let host = Hesitant { native: native(&verifier), approved, confirms };
            RUNTIME.block_on(jurat::prove(&host, job))
        });
        Self { approval, proof }
    }

    pub fn approve(self) -> Result<Proven, Error> {
        self.approval.send(()).ok();
        self.proof.join().unwrap()
    }

    /// Waits for the session to end with no approval.
    pub fn outcome(self) -> Result<Proven, Error> {
        self.proof.join().unwrap()
    }
}

struct Hesitant {
    native: NativeProver,
    approved: Cell<Option<oneshot::Receiver<()>>>,
    confirms: bool,
}

impl Host for Hesitant {
    fn now(&self) -> Duration {
        self.native.now()
    }

    fn entropy(&self) -> [u8; 32] {
        self.native.entropy()
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'_, ()> {
        self.native.sleep(duration)
    }

    fn dial<'a>(&'a self, site: &'a str, port: u16) -> LocalBoxFuture<'a, Result<Pipe, Error>> {
        self.native.dial(site, port)
    }
}

impl ProverHost for Hesitant {
    fn connect_verifier(&self) -> LocalBoxFuture<'_, Result<Pipe, Error>> {
        self.native.connect_verifier()
    }

    fn approve(&self) -> LocalBoxFuture<'_, Result<Option<Plan>, Error>> {
        Box::pin(async {
            if let Some(approved) = self.approved.take() {
                approved.await.ok();
            }
            Ok(None)
        })
    }

    fn confirm<'a>(&'a self, _: &'a Preview) -> LocalBoxFuture<'a, Result<(), Error>> {
        if self.confirms { Box::pin(ready(Ok(()))) } else { Box::pin(pending()) }
    }
}
