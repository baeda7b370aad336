use std::cell::RefCell;
use std::collections::VecDeque;
use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Poll};

use futures::StreamExt;

use crate::frame::{self, Frame, Piece};
use crate::{Error, Lane, Pipe};

pub(crate) const LANES: usize = 11;
/// Bytes in flight on a lane: above 100 Mbit/s times 50 ms, and little for other lanes to queue behind.
pub(crate) const WINDOW: usize = 1 << 20;
/// The same on a lane that both parties have widened.
pub(crate) const WIDE_WINDOW: usize = 4 << 20;
/// Credit goes back in steps of at least this many bytes.
pub(crate) const CREDIT_STEP: usize = WINDOW / 8;
/// A flood of frames must not keep the host from its deadlines.
const FRAMES_PER_POLL: usize = 256;

/// What crossed the link.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traffic {
    pub sent: u64,
    pub received: u64,
}

#[derive(Default)]
pub(crate) struct LaneState {
    pub inbox: VecDeque<Piece>,
    /// Received, and not yet credited back.
    pub owed: usize,
    /// Sent, and not yet credited back.
    pub in_flight: usize,
    pub is_wide: bool,
}

impl LaneState {
    pub fn window(&self) -> usize {
        if self.is_wide { WIDE_WINDOW } else { WINDOW }
    }
}

#[derive(Default)]
pub(crate) struct Shared {
    pub lanes: [LaneState; LANES],
    pub outbox: VecDeque<Vec<u8>>,
    /// Frames that have left the outbox.
    pub dequeued: u64,
    pub traffic: Traffic,
    #[cfg(any(test, feature = "tampering"))]
    pub hooks: crate::testing::Hooks,
}

/// Moves frames between a [`Pipe`] and its lanes.
pub struct Channel {
    pipe: Pipe,
    pub(crate) shared: Rc<RefCell<Shared>>,
    ended: Option<Error>,
}

impl Channel {
    /// The channel and its first lane.
    pub fn new(pipe: Pipe) -> (Self, Lane) {
        let shared = Rc::new(RefCell::new(Shared::default()));
        (Self { pipe, shared: shared.clone(), ended: None }, Lane::first(shared))
    }

    /// Runs a protocol that uses this channel's lanes. It fails as soon as the link has ended and
    /// the protocol has to wait, whatever for.
    ///
    /// Lanes register no wakers: this loop polls the protocol after every change. So combine them
    /// with `join` and `select`, and not with a combinator that has wakers of its own.
    pub async fn run<T, E: From<Error>>(
        &mut self,
        protocol: impl Future<Output = Result<T, E>>,
    ) -> Result<T, E> {
        let mut protocol = pin!(protocol);
        poll_fn(|cx| {
            self.receive(cx);
            if let Poll::Ready(result) = protocol.as_mut().poll(cx) {
                return Poll::Ready(result);
            }
            if self.transmit(cx) {
                // Yielding here lets a host on the same thread write to its socket.
                cx.waker().wake_by_ref();
            } else if let Some(error) = &self.ended {
                return Poll::Ready(Err(error.clone().into()));
            }
            Poll::Pending
        })
        .await
    }

    /// Tells the other party why the session is over, unless it has stopped listening.
    pub fn abort(self, reason: &[u8]) {
        // A new sender has a slot of its own, so this never waits for a stalled peer.
        let _ = self.pipe.tx.clone().try_send(frame::abort(reason));
    }

    fn receive(&mut self, cx: &mut Context<'_>) {
        for _ in 0..FRAMES_PER_POLL {
            if self.ended.is_some() {
                return;
            }
            self.ended = match self.pipe.rx.poll_next_unpin(cx) {
                Poll::Pending => return,
                Poll::Ready(None) => Some(Error::Closed),
                Poll::Ready(Some(bytes)) => self.dispatch(bytes).err(),
            };
        }
        cx.waker().wake_by_ref();
    }

    fn dispatch(&self, bytes: Vec<u8>) -> Result<(), Error> {
        let mut shared = self.shared.borrow_mut();
        shared.traffic.received += bytes.len() as u64;
        let no_such_lane = Error::Malformed("frame");
        match Frame::parse(bytes)? {
            Frame::Data { lane, piece } => {
                let lane = shared.lanes.get_mut(usize::from(lane)).ok_or(no_such_lane)?;
                lane.owed += frame::cost(piece.payload());
                if lane.owed > lane.window() {
                    return Err(Error::Malformed("data beyond its credit"));
                }
                lane.inbox.push_back(piece);
            }
            Frame::Credit { lane, amount } => {
                let lane = shared.lanes.get_mut(usize::from(lane)).ok_or(no_such_lane)?;
                // Endless empty credit would pass for a peer that is still working.
                let left = lane.in_flight.checked_sub(amount).filter(|_| amount >= CREDIT_STEP);
                lane.in_flight = left.ok_or(Error::Malformed("credit"))?;
            }
            Frame::Abort(reason) => return Err(Error::Aborted(reason)),
        }
        Ok(())
    }

    /// Whether any frame left the outbox.
    fn transmit(&mut self, cx: &mut Context<'_>) -> bool {
        let mut shared = self.shared.borrow_mut();
        let queued = shared.outbox.len();
        while !shared.outbox.is_empty() && self.pipe.tx.poll_ready(cx).is_ready() {
            let bytes = shared.outbox.pop_front().unwrap_or_default();
            shared.dequeued += 1;
            shared.traffic.sent += bytes.len() as u64;
            // If the peer is gone, the receiving half says so, and may still bring its reason.
            let _ = self.pipe.tx.start_send(bytes);
        }
        shared.outbox.len() < queued
    }
}
