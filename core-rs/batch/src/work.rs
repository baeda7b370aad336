//! Spreads circuits over threads, and lets the host run between them.

use std::future::poll_fn;
use std::task::Poll;

use jurat_primitives::parallel;

/// The most circuits whose tables are in memory at once.
pub const MAX_AT_ONCE: usize = 4;

pub fn at_once() -> usize {
    parallel::threads().min(MAX_AT_ONCE)
}

/// Lets the host serve its socket and its timers. The channel takes this for a wait, and fails it
/// if the peer has left, so it is only for times when the peer is still expecting a message.
pub async fn pause() {
    let mut paused = false;
    poll_fn(|cx| {
        if std::mem::replace(&mut paused, true) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}

/// `work(0)` to `work(count - 1)`, with pauses.
pub async fn spread<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let mut results = Vec::with_capacity(count);
    while results.len() < count {
        let first = results.len();
        results.extend(parallel::map(parallel::threads().min(count - first), |i| work(first + i)));
        pause().await;
    }
    results
}
