//! Typed, size-capped messages over one ordered link.
//!
//! A channel carries several [`Lane`]s, so that independent sub-protocols share their round trips.
//! Each lane has its own credit, because a browser's WebSocket has no receive backpressure.

mod driver;
mod error;
mod frame;
mod lane;
#[cfg(any(test, feature = "tampering"))]
pub mod testing;

pub use driver::{Channel, Traffic};
pub use error::Error;
pub use frame::{MAX_FRAME, credit_in};
use futures::channel::mpsc;
pub use lane::Lane;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// One end of a two-way link, which the host pumps to and from a socket. Dropping it closes the
/// link, after what was already sent.
#[derive(Debug)]
#[non_exhaustive]
pub struct Pipe {
    /// What this end sends.
    pub tx: mpsc::Sender<Vec<u8>>,
    /// What this end receives. It ends when the other end is gone.
    pub rx: mpsc::Receiver<Vec<u8>>,
}

impl Pipe {
    /// Two connected ends that queue `capacity` items, and one more, each way.
    pub fn pair(capacity: usize) -> (Self, Self) {
        let (left_tx, right_rx) = mpsc::channel(capacity);
        let (right_tx, left_rx) = mpsc::channel(capacity);
        (Self { tx: left_tx, rx: left_rx }, Self { tx: right_tx, rx: right_rx })
    }
}

/// A protocol message. Declare one with [`message!`](crate::message).
pub trait Message: Serialize + DeserializeOwned {
    /// Part of the wire format: the tag is a hash of it.
    const NAME: &'static str;
    /// The most bytes that a receiver will buffer for it.
    const LIMIT: usize;
}

/// `message!(Type, limit)` makes a serde type a [`Message`] of at most `limit` encoded bytes.
#[macro_export]
macro_rules! message {
    ($type:ident, $limit:expr) => {
        impl $crate::Message for $type {
            const NAME: &'static str = stringify!($type);
            const LIMIT: usize = $limit;
        }
    };
}

#[cfg(test)]
mod tests;
