//! Spreads circuits over threads, and lets the host run between them.

use jurat_primitives::parallel;

/// The most circuits whose tables are in memory at once.
pub const MAX_AT_ONCE: usize = 4;

pub fn at_once() -> usize {
    parallel::threads().min(MAX_AT_ONCE)
}

/// `work(0)` to `work(count - 1)`, with pauses.
pub async fn spread<R: Send>(count: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    let mut results = Vec::with_capacity(count);
    while results.len() < count {
        let first = results.len();
        results.extend(parallel::map(parallel::threads().min(count - first), |i| work(first + i)));
        parallel::yield_now().await;
    }
    results
}
