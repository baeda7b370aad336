//! Work spread over rayon's pool under the feature `threads`, and plain loops without it. The
//! results are the same either way.

use std::future::poll_fn;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::Poll;

#[cfg(feature = "threads")]
use rayon::prelude::*;

static WORKERS_SEEN: AtomicUsize = AtomicUsize::new(0);

/// Calls `work(index, chunk)` for each chunk of `chunk_len` items; the last may be shorter.
pub fn for_each_chunk<T: Send>(
    items: &mut [T],
    chunk_len: usize,
    work: impl Fn(usize, &mut [T]) + Send + Sync,
) {
    #[cfg(feature = "threads")]
    let chunks = items.par_chunks_mut(chunk_len).inspect(|_| count_worker());
    #[cfg(not(feature = "threads"))]
    let chunks = items.chunks_mut(chunk_len);
    chunks.enumerate().for_each(|(index, chunk)| work(index, chunk));
}

/// Returns `work(0)` to `work(count - 1)`, in that order.
pub fn map<R: Send>(count: usize, work: impl Fn(usize) -> R + Send + Sync) -> Vec<R> {
    let indexes = 0..count;
    #[cfg(feature = "threads")]
    let indexes = indexes.into_par_iter().inspect(|_| count_worker());
    indexes.map(work).collect()
}

/// How many tasks can run at once.
pub fn threads() -> usize {
    cfg_select! {
        feature = "threads" => rayon::current_num_threads(),
        _ => 1,
    }
}

/// How many distinct pool threads have run a task of this module.
pub fn workers_seen() -> usize {
    WORKERS_SEEN.load(Ordering::Relaxed)
}

#[cfg(feature = "threads")]
fn count_worker() {
    thread_local!(static COUNTED: std::cell::Cell<bool> = const { std::cell::Cell::new(false) });
    if rayon::current_thread_index().is_some() && !COUNTED.replace(true) {
        WORKERS_SEEN.fetch_add(1, Ordering::Relaxed);
    }
}

/// Yields once, so that the host can serve its sockets and timers during a long computation.
/// A channel takes this for a wait and fails it if the peer has left, so yield only while the peer
/// still expects a message.
pub async fn yield_now() {
    let mut yielded = false;
    poll_fn(|cx| {
        if std::mem::replace(&mut yielded, true) {
            return Poll::Ready(());
        }
        cx.waker().wake_by_ref();
        Poll::Pending
    })
    .await;
}
