//! Counts a session's upload, and stops reading it at what the session is allowed so far.

use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use tokio::sync::watch;

/// Enough for the prover's first message. More waits until the session has memory for it.
const BEFORE_ADMISSION: u64 = 128 << 10;

pub struct UploadMeter {
    received: AtomicU64,
    allowed: watch::Sender<u64>,
}

impl UploadMeter {
    pub fn new() -> Self {
        Self { received: AtomicU64::new(0), allowed: watch::Sender::new(BEFORE_ADMISSION) }
    }

    /// Notes a frame, and ends when the next may be read.
    pub async fn count(&self, bytes: usize) {
        let total = self.received.fetch_add(bytes as u64, SeqCst) + bytes as u64;
        let _ = self.allowed.subscribe().wait_for(|&allowed| total <= allowed).await;
    }

    pub fn allow(&self, total: u64) {
        self.allowed.send_replace(total);
    }

    pub fn received(&self) -> u64 {
        self.received.load(SeqCst)
    }
}
