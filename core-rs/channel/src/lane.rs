use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;

use crate::driver::{CREDIT_STEP, LANES, Shared, Traffic};
use crate::frame::{self, MAX_PAYLOAD, Piece};
use crate::{Error, Message};

/// An ordered stream of messages each way. It works only inside [`Channel::run`](crate::Channel::run).
pub struct Lane {
    id: u8,
    shared: Rc<RefCell<Shared>>,
    hops: Rc<Cell<u16>>,
    uncredited: usize,
    digests: Option<Box<Digests>>,
}

#[derive(Default)]
struct Digests {
    sent: blake3::Hasher,
    received: blake3::Hasher,
}

impl Lane {
    pub(crate) fn first(shared: Rc<RefCell<Shared>>) -> Self {
        Self { id: 0, shared, hops: Rc::default(), uncredited: 0, digests: Some(Box::default()) }
    }

    /// Another lane (1 to 10, each used once), for a sub-protocol that runs beside this one.
    pub fn fork(&self, id: u8) -> Self {
        Self { hops: Rc::new(Cell::new(self.hops.get())), ..self.sibling(id) }
    }

    /// Like [`Lane::fork`], for a lane whose messages this one's wait for.
    pub fn sibling(&self, id: u8) -> Self {
        assert!((1..LANES).contains(&usize::from(id)), "no such lane");
        Self {
            id,
            shared: self.shared.clone(),
            hops: self.hops.clone(),
            uncredited: 0,
            digests: None,
        }
    }

    /// Lets more be in flight on this lane, so that a download goes on while its credit waits behind
    /// an upload or a computation. The receiver must widen before the sender does.
    pub fn widen(&self) {
        self.shared.borrow_mut().lanes[usize::from(self.id)].is_wide = true;
    }

    /// Notes that what follows on this lane had to wait for a fork.
    pub fn join(&mut self, fork: Self) {
        self.hops.set(self.hops.get().max(fork.hops.get()));
    }

    /// Round trips on the longest chain of messages so far, not counting credit.
    pub fn round_trips(&self) -> u32 {
        u32::from(self.hops.get()).div_ceil(2)
    }

    /// The whole channel's bytes so far.
    pub fn traffic(&self) -> Traffic {
        self.shared.borrow().traffic
    }

    /// A hash of every message sent on the first lane; the peer's `received_digest` equals it.
    pub fn sent_digest(&self) -> blake3::Hash {
        self.digests().sent.finalize()
    }

    /// A hash of every message received on the first lane.
    pub fn received_digest(&self) -> blake3::Hash {
        self.digests().received.finalize()
    }

    pub async fn send<M: Message>(&mut self, message: &M) -> Result<(), Error> {
        let bytes = postcard::to_allocvec(message).map_err(|_| Error::Malformed(M::NAME))?;
        #[cfg(any(test, feature = "tampering"))]
        for letter in crate::testing::apply(&self.shared, self.id, M::NAME, bytes) {
            self.send_bytes(letter.name, &letter.bytes).await;
        }
        #[cfg(not(any(test, feature = "tampering")))]
        self.send_bytes(M::NAME, &bytes).await;
        Ok(())
    }

    pub async fn recv<M: Message>(&mut self) -> Result<M, Error> {
        self.recv_at_most(M::LIMIT).await
    }

    /// For a message that this session can bound more tightly than its type does.
    pub async fn recv_at_most<M: Message>(&mut self, limit: usize) -> Result<M, Error> {
        let bytes = self.recv_bytes(M::NAME, limit.min(M::LIMIT)).await?;
        match postcard::take_from_bytes(&bytes) {
            Ok((message, [])) => Ok(message),
            _ => Err(Error::Malformed(M::NAME)),
        }
    }

    /// Waits until a message has begun to arrive. Unlike `recv`, it is safe to cancel.
    pub async fn readable(&self) {
        self.until(|shared| (!shared.lanes[usize::from(self.id)].inbox.is_empty()).then_some(()))
            .await;
    }

    async fn send_bytes(&mut self, name: &'static str, bytes: &[u8]) {
        if let Some(digests) = &mut self.digests {
            absorb(&mut digests.sent, bytes);
        }
        let hops = self.hops.get().saturating_add(1);
        let mut rest = bytes;
        loop {
            let payload;
            (payload, rest) = rest.split_at(rest.len().min(MAX_PAYLOAD));
            self.until(|shared| {
                let lane = &mut shared.lanes[usize::from(self.id)];
                (lane.in_flight + frame::cost(payload) <= lane.window()).then(|| {
                    lane.in_flight += frame::cost(payload);
                    let frame =
                        frame::data(self.id, rest.is_empty(), frame::tag(name), hops, payload);
                    shared.outbox.push_back(frame);
                })
            })
            .await;
            self.drained().await;
            if rest.is_empty() {
                return;
            }
        }
    }

    /// Waits until all that is queued now has left, whatever other lanes add meanwhile.
    async fn drained(&self) {
        let target = self.until(|shared| Some(shared.dequeued + shared.outbox.len() as u64)).await;
        self.until(|shared| (shared.dequeued >= target).then_some(())).await;
    }

    async fn recv_bytes(&mut self, name: &'static str, limit: usize) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        loop {
            let piece = self.next_piece().await;
            let stalls = !piece.last && piece.payload().len() < MAX_PAYLOAD;
            if piece.tag != frame::tag(name)
                || stalls
                || bytes.len() + piece.payload().len() > limit
            {
                return Err(Error::Malformed(name));
            }
            bytes.extend_from_slice(piece.payload());
            if piece.last {
                self.hops.set(self.hops.get().max(piece.hops));
                if let Some(digests) = &mut self.digests {
                    absorb(&mut digests.received, &bytes);
                }
                return Ok(bytes);
            }
        }
    }

    async fn next_piece(&mut self) -> Piece {
        let index = usize::from(self.id);
        let piece = self.until(|shared| shared.lanes[index].inbox.pop_front()).await;
        self.uncredited += frame::cost(piece.payload());
        if self.uncredited >= CREDIT_STEP {
            let amount = std::mem::take(&mut self.uncredited);
            let mut shared = self.shared.borrow_mut();
            shared.lanes[index].owed -= amount;
            shared.outbox.push_back(frame::credit(self.id, amount));
        }
        piece
    }

    async fn until<T>(&self, mut attempt: impl FnMut(&mut Shared) -> Option<T>) -> T {
        poll_fn(|_| attempt(&mut self.shared.borrow_mut()).map_or(Poll::Pending, Poll::Ready)).await
    }

    fn digests(&self) -> &Digests {
        self.digests.as_ref().expect("proofs run on the first lane")
    }
}

fn absorb(hasher: &mut blake3::Hasher, message: &[u8]) {
    hasher.update(&(message.len() as u64).to_le_bytes()).update(message);
}
