//! Work spread over rayon's pool under the feature `threads`, and plain loops without it. The
//! results are the same either way.

pub use backend::{for_each_chunk, join, map, threads, workers_seen};

#[cfg(feature = "threads")]
mod backend {
    use std::cell::Cell;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rayon::prelude::*;

    static WORKERS_SEEN: AtomicUsize = AtomicUsize::new(0);

    fn task<R>(work: impl FnOnce() -> R) -> R {
        thread_local!(static COUNTED: Cell<bool> = const { Cell::new(false) });
        if rayon::current_thread_index().is_some() && !COUNTED.replace(true) {
            WORKERS_SEEN.fetch_add(1, Ordering::Relaxed);
        }
        work()
    }

    /// Runs both closures, at once if a thread is free.
    pub fn join<A: Send, B: Send>(
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        rayon::join(|| task(a), || task(b))
    }

    /// Calls `work(index, chunk)` for each chunk of `chunk_len` items; the last may be shorter.
    pub fn for_each_chunk<T: Send>(
        items: &mut [T],
        chunk_len: usize,
        work: impl Fn(usize, &mut [T]) + Send + Sync,
    ) {
        let chunks = items.par_chunks_mut(chunk_len).enumerate();
        chunks.for_each(|(index, chunk)| task(|| work(index, chunk)));
    }

    /// `work(0)` to `work(count - 1)`, in that order.
    pub fn map<R: Send>(count: usize, work: impl Fn(usize) -> R + Send + Sync) -> Vec<R> {
        (0..count).into_par_iter().map(|index| task(|| work(index))).collect()
    }

    /// How many tasks can run at once.
    pub fn threads() -> usize {
        rayon::current_num_threads()
    }

    /// How many distinct pool threads have run a task of this module.
    pub fn workers_seen() -> usize {
        WORKERS_SEEN.load(Ordering::Relaxed)
    }
}

#[cfg(not(feature = "threads"))]
mod backend {
    /// Runs both closures.
    pub fn join<A: Send, B: Send>(
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        (a(), b())
    }

    /// Calls `work(index, chunk)` for each chunk of `chunk_len` items; the last may be shorter.
    pub fn for_each_chunk<T: Send>(
        items: &mut [T],
        chunk_len: usize,
        work: impl Fn(usize, &mut [T]) + Send + Sync,
    ) {
        items.chunks_mut(chunk_len).enumerate().for_each(|(index, chunk)| work(index, chunk));
    }

    /// `work(0)` to `work(count - 1)`, in that order.
    pub fn map<R: Send>(count: usize, work: impl Fn(usize) -> R + Send + Sync) -> Vec<R> {
        (0..count).map(work).collect()
    }

    /// How many tasks can run at once.
    pub fn threads() -> usize {
        1
    }

    /// How many distinct pool threads have run a task of this module: there is no pool.
    pub fn workers_seen() -> usize {
        0
    }
}
