//! Native sockets for Jurat's protocol. Private to Jurat.
//!
//! The protocol's futures compute for long stretches. Run each with `block_on` on a thread of its
//! own; the pumps here run on the workers of a multi-threaded tokio runtime.

mod address;
mod client;
mod dial;
mod files;
mod prover;
pub mod relay;
mod tcp;
pub mod websocket;

use std::time::{Duration, SystemTime};

pub use address::{Endpoint, Resolution, is_public, route_of};
pub use client::{Client, ClientError, ClientResponse, crypto_provider};
pub use dial::{DialError, Dialer};
pub use files::{ExtraRoots, read_bytes, read_text};
pub use prover::NativeProver;
pub use tcp::dial_site;
pub use websocket::Stream;

/// Frames that a pipe queues each way: enough to keep a socket busy while the protocol computes.
pub const PIPE_CAPACITY: usize = 8;

/// The time since 1970.
pub fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Whole seconds since 1970.
pub fn unix_time() -> u64 {
    now().as_secs()
}

/// Secret bytes from the system's generator.
pub fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a random generator");
    bytes
}

/// The system's generator.
pub fn rng() -> impl rand_core::CryptoRng {
    rand_core::UnwrapErr(getrandom::SysRng)
}
