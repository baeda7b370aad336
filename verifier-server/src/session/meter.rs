//! Counts a session's upload, and holds it back until the session has memory for it.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use tokio::sync::SetOnce;

/// Enough for the prover's first message.
const BEFORE_ADMISSION: usize = 128 << 10;

#[derive(Default)]
pub struct Meter {
    received: AtomicUsize,
    released: SetOnce<()>,
}

impl Meter {
    /// Notes a frame, and ends when the next may be read.
    pub async fn count(&self, bytes: usize) {
        if self.received.fetch_add(bytes, SeqCst) + bytes > BEFORE_ADMISSION {
            self.released.wait().await;
        }
    }

    /// Lets the upload flow: into the session, or into the void once that is over.
    pub fn release(&self) {
        let _ = self.released.set(());
    }

    pub fn received(&self) -> usize {
        self.received.load(SeqCst)
    }
}
