//! Correlated OT from SoftSpoken alone, for the garbled proof, which needs few transfers.
//!
//! The seeds are set up once. Each batch is then one message from the receiver, with a check of its
//! own, and costs no round trip. As with Ferret, a MAC's lowest bit is the bit that it
//! authenticates.

use std::collections::VecDeque;

use jurat_channel::{Error, Lane, Message, message};
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::softspoken::{self, Rows, SeedTrees, Seeds};
use super::supply::clear_low_bits;
use super::{Domain, Secrets, base};

const INSTANCE: &str = "batched ot";
/// Transfers in a batch. With the check's mask, a row is 1 KB.
pub const BATCH: usize = 63 * 128;
/// Over 4 million transfers, for which the sender holds at most 8 MB of messages.
pub const MAX_BATCHES: u64 = 512;

#[derive(Serialize, Deserialize)]
pub struct OtBatch(pub(super) Rows);
message!(OtBatch, 16 << 10);

/// Holds delta and the keys. This is the verifier.
pub struct SoftSpokenSender {
    delta: Zeroizing<Block>,
    seeds: Seeds,
    /// Batches wait as messages, which are an eighth the size of their keys.
    waiting: VecDeque<Rows>,
    opened: u64,
    unread: Secrets<Block>,
}

impl SoftSpokenSender {
    /// Sets up the seeds and receives the first batch, in one round trip.
    pub async fn setup(lane: &mut Lane, session: &[u8; 32], prg: &mut Prg) -> Result<Self, Error> {
        let domain = Domain::new(session, INSTANCE);
        let delta = Zeroizing::new(prg.block().with_lsb(true));
        let base_keys = base::receive(lane, &domain, prg, softspoken::base_choices(*delta)).await?;
        let trees: SeedTrees = lane.recv().await?;
        if !trees.has_valid_len() {
            return Err(Error::Malformed(SeedTrees::NAME));
        }
        let seeds = Seeds::punctured(&domain, *delta, base_keys, &trees)?;
        let mut sender =
            Self { delta, seeds, waiting: VecDeque::new(), opened: 0, unread: Secrets::default() };
        sender.receive(lane).await?;
        sender.open_next()?;
        Ok(sender)
    }

    pub fn delta(&self) -> Block {
        *self.delta
    }

    pub fn available(&self) -> usize {
        self.unread.len() + BATCH * self.waiting.len()
    }

    /// Receives one batch.
    pub async fn receive(&mut self, lane: &mut Lane) -> Result<(), Error> {
        let OtBatch(mut rows) = lane.recv().await?;
        if !rows.has_len_for(BATCH) || self.opened + self.waiting.len() as u64 == MAX_BATCHES {
            return Err(Error::Malformed(OtBatch::NAME));
        }
        rows.corrections.shrink_to_fit();
        self.waiting.push_back(rows);
        Ok(())
    }

    /// The next keys. Rule P7: each batch passes its check before any of them is used.
    pub fn take(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        let mut keys = Vec::with_capacity(count);
        while !fill(&mut keys, count, &mut self.unread) {
            self.open_next()?;
        }
        Ok(keys)
    }

    fn open_next(&mut self) -> Result<(), Error> {
        let rows = self.waiting.pop_front().ok_or(Error::Malformed(OtBatch::NAME))?;
        self.unread = self.seeds.keys(self.opened, *self.delta, &rows, BATCH)?;
        clear_low_bits(&mut self.unread);
        self.opened += 1;
        Ok(())
    }
}

/// Holds random bits and their MACs. This is the prover.
pub struct SoftSpokenReceiver {
    seeds: Seeds,
    made: u64,
    unsent: Vec<OtBatch>,
    unread: Secrets<Block>,
}

impl SoftSpokenReceiver {
    /// The other side of [`SoftSpokenSender::setup`].
    pub async fn setup(lane: &mut Lane, session: &[u8; 32], prg: &mut Prg) -> Result<Self, Error> {
        let domain = Domain::new(session, INSTANCE);
        let (seeds, trees) = Seeds::full(&domain, base::send(lane, &domain, prg).await?);
        lane.send(&trees).await?;
        let mut receiver = Self { seeds, made: 0, unsent: Vec::new(), unread: Secrets::default() };
        receiver.make_next()?;
        receiver.send(lane).await?;
        Ok(receiver)
    }

    /// The next MACs, each with its bit as the lowest. It makes as few batches as it can.
    pub fn take(&mut self, count: usize) -> Result<Vec<Block>, Error> {
        let mut macs = Vec::with_capacity(count);
        while !fill(&mut macs, count, &mut self.unread) {
            self.make_next()?;
        }
        Ok(macs)
    }

    /// The batches that [`Self::send`] would send.
    pub fn unsent(&self) -> usize {
        self.unsent.len()
    }

    pub async fn send(&mut self, lane: &mut Lane) -> Result<(), Error> {
        for batch in std::mem::take(&mut self.unsent) {
            lane.send(&batch).await?;
        }
        Ok(())
    }

    fn make_next(&mut self) -> Result<(), Error> {
        if self.made == MAX_BATCHES {
            return Err(Error::Unsupported("a garbled proof of over 4 million committed bits"));
        }
        let (rows, received) = self.seeds.macs(self.made, BATCH);
        self.unsent.push(OtBatch(rows));
        self.unread = received.with_low_bits();
        self.made += 1;
        Ok(())
    }
}

/// Moves blocks from the end of `unread`, and says whether `out` now has `count`.
fn fill(out: &mut Vec<Block>, count: usize, unread: &mut Vec<Block>) -> bool {
    let kept = unread.len().saturating_sub(count - out.len());
    out.extend(unread.drain(kept..).rev());
    out.len() == count
}
