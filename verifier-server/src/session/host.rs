//! The protocol's view of the server, for one session.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::LocalBoxFuture;
use jurat::{Admission, Engine, Error, Host, Mode, Phase, Pipe, Verified, VerifierHost};
use tokio::time::Instant;

use super::meter::Meter;
use super::policy::{self, Answering};
use crate::app::App;
use crate::limits::{ClientId, Slot};
use crate::refusals;

/// The socket's buffers, the pipes' queues and the thread's stack, which the protocol cannot count.
const OVERHEAD: usize = 4 << 20;

pub struct SessionHost {
    pub app: &'static App,
    pub meter: Arc<Meter>,
    client: ClientId,
    /// Known once the prover has said what it wants.
    pub mode: Cell<Option<Mode>>,
    pub engine: Cell<Option<Engine>>,
    /// The current phase and when it began; `None` until the session is admitted.
    pub phase: Cell<Option<(Phase, Instant)>>,
    /// In a batch: when its current proof began.
    pub batch: Cell<Option<Instant>>,
    slot: RefCell<Option<Slot<'static>>>,
    answering: RefCell<Option<Answering>>,
}

impl SessionHost {
    pub fn new(app: &'static App, meter: Arc<Meter>, client: ClientId) -> Self {
        let (mode, engine, phase, batch, slot, answering) = Default::default();
        Self { app, meter, client, mode, engine, phase, batch, slot, answering }
    }
}

impl Host for SessionHost {
    fn now(&self) -> Duration {
        jurat_net::now()
    }

    fn entropy(&self) -> [u8; 32] {
        jurat_net::random()
    }

    fn sleep(&self, duration: Duration) -> LocalBoxFuture<'_, ()> {
        tokio::time::sleep(duration).boxed_local()
    }

    fn dial<'a>(&'a self, site: &'a str, port: u16) -> LocalBoxFuture<'a, Result<Pipe, Error>> {
        jurat_net::dial_site(&self.app.tunnel, site, port).boxed_local()
    }
}

impl VerifierHost for SessionHost {
    fn admit<'a>(&'a self, admission: &'a Admission) -> LocalBoxFuture<'a, Result<(), Error>> {
        Box::pin(async move {
            self.mode.set(Some(admission.mode));
            self.engine.set(admission.engine);
            self.batch.set(admission.batch.map(|_| Instant::now()));
            self.app.capacity.charge(self.client)?;
            self.answering.replace(policy::admit(self.app, admission).await?);
            if self.slot.borrow().is_some() {
                // The next proof of a batch.
                return Ok(());
            }
            self.slot.replace(Some(self.app.capacity.enter(self.client).await?));
            self.reserve(0)?;
            // The policy has checked the token, and the operator can revoke it.
            if admission.token.is_some() {
                self.meter.exempt();
            }
            // A client whose budget is spent hears so before any work is done for it.
            self.meter.pay(1 << 20)?;
            self.phase.set(Some((Phase::Start, Instant::now())));
            self.meter.allow(self.app.config.limits.upload_bytes());
            Ok(())
        })
    }

    fn reserve(&self, bytes: usize) -> Result<(), Error> {
        let mut slot = self.slot.borrow_mut();
        let slot = slot.as_mut().ok_or_else(|| refusals::internal("memory before admission"))?;
        slot.reserve(bytes.saturating_add(OVERHEAD))
    }

    fn reserve_download(&self, bytes: u64) -> Result<(), Error> {
        self.meter.pay(bytes)
    }

    fn phase(&self, phase: Phase) {
        if self.phase.get().is_some_and(|(current, _)| current != phase) {
            self.phase.set(Some((phase, Instant::now())));
        }
    }

    fn batched_proof_ended(&self, error: Option<&Error>) {
        let time = self.batch.get().map(|began| began.elapsed()).unwrap_or_default();
        super::report(self, error.map_or(Ok("attested"), Err), time, (0, 0));
    }

    fn pseudonym_key(&self) -> Option<&[u8; 32]> {
        Some(&self.app.pseudonym_key)
    }

    fn issue(&self, verified: Verified) -> LocalBoxFuture<'_, Result<String, Error>> {
        policy::issue(self.app, verified, self.answering.take()).boxed_local()
    }
}
