//! Committed bits in bulk, from a Ferret instance in which the verifier receives.
//!
//! Ferret's matrices come from a seed of its receiver's, so the prover has no say in what hides the
//! verifier's bits. To commit to a chosen bit, the verifier sends its difference from a random one.

use jurat_channel::{Error, Lane, Message, message};
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};
use zeroize::Zeroizing;

use super::{bit_at, holds_bits};
use crate::ot::{CotReceiver, CotSender, Domain};

/// Stands in for the session's id, so that no hash is shared with the proof's instance of Ferret.
fn instance(session: &[u8; 32]) -> [u8; 32] {
    Domain::new(session, "the verifier's bits").hash(0, &[])
}

/// What the next window should hold, once it is time to begin it. Its trees then fill the uplink while
/// the prover works through the rest of this window.
fn wanted_ahead(available: usize, expected: usize) -> Option<usize> {
    const AHEAD: usize = 2_500_000;
    (available < AHEAD.min(expected)).then(|| expected - available)
}

/// The prover's global key Δ. It is odd.
#[derive(Clone)]
pub struct Delta(Zeroizing<Block>);

impl Delta {
    #[inline(always)]
    pub fn block(&self) -> Block {
        *self.0
    }
}

/// The prover's side: Δ, and a key for each of the verifier's bits.
pub struct ProverKeys {
    transfers: CotSender,
    expected: usize,
}

impl ProverKeys {
    /// Takes five flights. `expected` is about how many bits will be taken in all. Both roles must
    /// say the same, and then take the same counts in the same order.
    pub async fn setup(
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        expected: usize,
    ) -> Result<Self, Error> {
        let transfers = CotSender::setup(lane, &instance(session), prg, expected).await?;
        Ok(Self { transfers, expected })
    }

    pub fn delta(&self) -> Delta {
        Delta(Zeroizing::new(self.transfers.delta()))
    }

    /// The keys of fresh random bits. They are even, and have passed Ferret's check. It uses the
    /// lane only for another window, which takes three flights.
    pub async fn random(
        &mut self,
        lane: &mut Lane,
        count: usize,
    ) -> Result<Zeroizing<Vec<Block>>, Error> {
        while self.transfers.available() < count {
            let wanted = self.expected.max(count) - self.transfers.available();
            self.transfers.extend(lane, wanted).await?;
        }
        if let Some(wanted) = wanted_ahead(self.transfers.available(), self.expected) {
            self.transfers.begin_extending(lane, wanted).await?;
        }
        self.expected = self.expected.saturating_sub(count);
        let mut keys = Zeroizing::new(vec![Block::ZERO; count]);
        self.transfers.take(&mut keys);
        Ok(keys)
    }
}

/// The verifier's side: random bits with their MACs.
pub struct VerifierBits {
    transfers: CotReceiver,
    expected: usize,
}

impl VerifierBits {
    /// The other side of [`ProverKeys::setup`].
    pub async fn setup(
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        expected: usize,
    ) -> Result<Self, Error> {
        let transfers = CotReceiver::setup(lane, &instance(session), prg, expected).await?;
        Ok(Self { transfers, expected })
    }

    /// The other side of [`ProverKeys::random`]: MACs, each with its bit as the lowest.
    pub async fn random(
        &mut self,
        lane: &mut Lane,
        count: usize,
    ) -> Result<Zeroizing<Vec<Block>>, Error> {
        while self.transfers.available() < count {
            let wanted = self.expected.max(count) - self.transfers.available();
            self.transfers.extend(lane, wanted).await?;
        }
        if let Some(wanted) = wanted_ahead(self.transfers.available(), self.expected) {
            self.transfers.begin_extending(lane, wanted).await?;
        }
        self.expected = self.expected.saturating_sub(count);
        let mut macs = Zeroizing::new(vec![Block::ZERO; count]);
        self.transfers.take(&mut macs);
        Ok(macs)
    }
}

/// A commitment to chosen bits: each one's difference from a random committed bit.
#[derive(Serialize, Deserialize)]
pub struct BitDifferences(#[serde(with = "serde_bytes")] pub Vec<u8>);
message!(BitDifferences, 1 << 20);

impl BitDifferences {
    /// Turns the MACs of unused random bits into those of `chosen(0)`, `chosen(1)` and so on.
    pub fn commit(macs: &mut [Block], mut chosen: impl FnMut(usize) -> bool) -> Self {
        let mut differences = vec![0; macs.len().div_ceil(8)];
        for (i, mac) in macs.iter_mut().enumerate() {
            let bit = chosen(i);
            differences[i / 8] |= u8::from(bit ^ mac.lsb()) << (i % 8);
            *mac = mac.with_lsb(bit);
        }
        Self(differences)
    }

    /// Turns the keys of the same random bits into those of the chosen ones. They stay even.
    pub fn apply(&self, delta: &Delta, keys: &mut [Block]) -> Result<(), Error> {
        if !holds_bits(&self.0, keys.len()) {
            return Err(Error::Malformed(Self::NAME));
        }
        let even = delta.block().with_lsb(false);
        for (i, key) in keys.iter_mut().enumerate() {
            *key ^= even.times_bit(bit_at(&self.0, i));
        }
        Ok(())
    }
}
