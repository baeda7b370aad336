//! Counts a session's bytes. It stops reading at what the session may upload so far, and sends nothing
//! that has not been charged to the client's download budget.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::SeqCst};
use std::time::Duration;

use jurat::Error;
use tokio::sync::{SetOnce, watch};
use tokio::time::{Instant, sleep};

use crate::app::App;
use crate::limits::ClientId;

/// Enough for the prover's first message. More waits until the session has memory for it.
const BEFORE_ADMISSION: u64 = 128 << 10;
/// Enough to tell a prover why it is refused, even if its budget is spent.
const FREE_OF_CHARGE: u64 = 8 << 10;
/// How long a running session waits for its client's budget to refill by one MiB.
const REFILL_TIME: Duration = Duration::from_secs(3);

pub struct Meter {
    app: &'static App,
    client: ClientId,
    received: AtomicU64,
    allowed: watch::Sender<u64>,
    sent: AtomicU64,
    delivered: AtomicU64,
    /// What `sent` may reach before the budget is charged again.
    paid: AtomicU64,
    is_exempt: AtomicBool,
    /// Set once the budget has run out in the middle of the session.
    pub overdrawn: SetOnce<Error>,
}

impl Meter {
    pub fn new(app: &'static App, client: ClientId) -> Self {
        let (received, sent, delivered, is_exempt, overdrawn) = Default::default();
        let (allowed, paid) = (watch::Sender::new(BEFORE_ADMISSION), FREE_OF_CHARGE.into());
        Self { app, client, received, allowed, sent, delivered, paid, is_exempt, overdrawn }
    }

    /// Notes a frame that was read, and ends when the next may be.
    pub async fn count_received(&self, bytes: u64) {
        self.app.metrics.received.inc_by(bytes);
        let total = self.received.fetch_add(bytes, SeqCst) + bytes;
        let _ = self.allowed.subscribe().wait_for(|&allowed| total <= allowed).await;
    }

    /// Ends when a frame may be sent. What was not paid for ahead, such as the site's answer or a
    /// garbled proof, is paid for here. A short wait slows a proof down where a refusal would waste it.
    pub async fn count_sent(&self, bytes: u64) -> Result<(), Error> {
        let started = Instant::now();
        while let Err(error) =
            self.pay((self.sent() + bytes).saturating_sub(self.paid.load(SeqCst)))
        {
            if started.elapsed() >= REFILL_TIME {
                let _ = self.overdrawn.set(error.clone());
                return Err(error);
            }
            sleep(Duration::from_millis(100)).await;
        }
        self.app.metrics.sent.inc_by(bytes);
        self.sent.fetch_add(bytes, SeqCst);
        Ok(())
    }

    /// Notes that the prover has read `bytes` more of what was sent.
    pub fn count_delivered(&self, bytes: u64) {
        self.delivered.fetch_add(bytes, SeqCst);
    }

    /// Charges the client for `bytes` that are yet to be sent. Nothing is given back, so a client
    /// that starts a preparation and drops it has paid for all of it.
    pub fn pay(&self, bytes: u64) -> Result<(), Error> {
        if !self.is_exempt.load(SeqCst) {
            self.paid.fetch_add(self.app.capacity.charge_download(self.client, bytes)?, SeqCst);
        }
        Ok(())
    }

    /// Charges nothing from now on.
    pub fn exempt(&self) {
        self.is_exempt.store(true, SeqCst);
    }

    /// Lets the upload reach `total` bytes.
    pub fn allow(&self, total: u64) {
        self.allowed.send_replace(total);
    }

    pub fn received(&self) -> u64 {
        self.received.load(SeqCst)
    }

    pub fn sent(&self) -> u64 {
        self.sent.load(SeqCst)
    }

    pub fn delivered(&self) -> u64 {
        self.delivered.load(SeqCst)
    }
}
