//! Random OTs made ahead of time, and their use on chosen messages (Beaver, CRYPTO 1995).
//!
//! From a COT `M = K + r·Δ`, the sender gets `k_0 = H(K)` and `k_1 = H(K + Δ)`, and the receiver
//! `k_r = H(M)`. To choose `c`, the receiver sends `d = c + r` ([`Choices`]). The sender returns
//! `m_0 + k_d` and `m_1 + k_(1+d)` ([`Answer`]), of which `k_r` decrypts `m_c`.

use jurat_channel::{Error, Lane, message};
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};

use super::{Domain, Secrets, softspoken};

const INSTANCE: &str = "random ot";
/// The most transfers in one [`Choices`] or [`Answer`].
const MAX_CHOSEN: usize = 4096;

/// The receiver's bits, each masked with the bit of one random transfer.
#[derive(Debug, Serialize, Deserialize)]
pub struct Choices(#[serde(with = "serde_bytes")] pub(crate) Vec<u8>);
message!(Choices, 2 + MAX_CHOSEN / 8);

/// The sender's pairs, masked so that the receiver can read one block of each.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer(pub(crate) Vec<[Block; 2]>);
message!(Answer, 2 + 32 * MAX_CHOSEN);

/// Holds both keys of each transfer. This is the prover.
pub struct RandomOtSender {
    keys: Secrets<[Block; 2]>,
    used: usize,
}

impl RandomOtSender {
    /// The most transfers of one set-up.
    pub const MAX_COUNT: usize = 1 << 15;

    /// Makes `count` transfers in one round trip.
    pub async fn setup(
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        count: usize,
    ) -> Result<Self, Error> {
        assert!(count <= Self::MAX_COUNT, "too many random transfers");
        let domain = Domain::new(session, INSTANCE);
        let delta = zeroize::Zeroizing::new(prg.block());
        let keys = softspoken::send(lane, &domain, prg, *delta, count).await?;
        let hash = domain.child("output");
        let pair = |(i, &key): (usize, &Block)| [hash.key(i, key), hash.key(i, key ^ *delta)];
        Ok(Self { keys: Secrets::new(keys.iter().enumerate().map(pair).collect()), used: 0 })
    }

    /// Returns both keys of the next `count` transfers, for a receiver that wants random bits.
    pub fn take(&mut self, count: usize) -> Secrets<[Block; 2]> {
        self.used += count;
        self.keys[self.used - count..self.used].to_vec().into()
    }

    /// Spends one transfer on each pair. Panics if `setup` was asked for too few.
    pub fn answer(&mut self, choices: Choices, pairs: &[[Block; 2]]) -> Result<Answer, Error> {
        let keys = self.keys_for(&choices, pairs.len())?;
        let masked = pairs.iter().zip(keys.iter());
        Ok(Answer(masked.map(|(pair, keys)| [pair[0] ^ keys[0], pair[1] ^ keys[1]]).collect()))
    }

    /// The next `count` pairs of keys, ordered so that the receiver has the one that it chose.
    pub(crate) fn keys_for(
        &mut self,
        Choices(flips): &Choices,
        count: usize,
    ) -> Result<Secrets<[Block; 2]>, Error> {
        let flip = |i: usize| usize::from(flips[i / 8] >> (i % 8) & 1);
        if flips.len() != count.div_ceil(8) || (count..8 * flips.len()).any(|i| flip(i) == 1) {
            return Err(Error::Malformed("Choices"));
        }
        let keys = self.keys[self.used..][..count].iter().enumerate();
        self.used += count;
        Ok(Secrets::new(keys.map(|(i, keys)| [keys[flip(i)], keys[1 - flip(i)]]).collect()))
    }
}

/// Holds one key of each transfer. This is the verifier.
pub struct RandomOtReceiver {
    bits: Secrets<bool>,
    keys: Secrets<Block>,
    used: usize,
}

impl RandomOtReceiver {
    /// The other side of [`RandomOtSender::setup`].
    pub async fn setup(
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        count: usize,
    ) -> Result<Self, Error> {
        assert!(count <= RandomOtSender::MAX_COUNT, "too many random transfers");
        let domain = Domain::new(session, INSTANCE);
        let received = softspoken::receive(lane, &domain, prg, count).await?;
        let hash = domain.child("output");
        Ok(Self {
            bits: Secrets::new((0..count).map(|i| received.bit(i)).collect()),
            keys: Secrets::new((0..count).map(|i| hash.key(i, received.macs[i])).collect()),
            used: 0,
        })
    }

    /// The other side of [`RandomOtSender::take`]: each transfer's bit, and that bit's key.
    pub fn take(&mut self, count: usize) -> (Secrets<bool>, Secrets<Block>) {
        let range = self.used..self.used + count;
        self.used = range.end;
        (self.bits[range.clone()].to_vec().into(), self.keys[range].to_vec().into())
    }

    /// Spends one transfer on each bit. Panics if `setup` was asked for too few.
    pub fn choose(&mut self, bits: &[bool]) -> (Choices, Pending) {
        let range = self.used..self.used + bits.len();
        self.used = range.end;
        let mut flips = vec![0; bits.len().div_ceil(8)];
        for (i, (bit, mask)) in bits.iter().zip(&self.bits[range.clone()]).enumerate() {
            flips[i / 8] |= u8::from(bit ^ mask) << (i % 8);
        }
        let (bits, keys) = (bits.to_vec().into(), self.keys[range].to_vec().into());
        (Choices(flips), Pending { bits, keys })
    }
}

/// Transfers that wait for the sender's [`Answer`].
pub struct Pending {
    pub(crate) bits: Secrets<bool>,
    pub(crate) keys: Secrets<Block>,
}

impl Pending {
    /// The chosen block of each pair.
    pub fn finish(self, Answer(pairs): Answer) -> Result<Vec<Block>, Error> {
        if pairs.len() != self.keys.len() {
            return Err(Error::Malformed("Answer"));
        }
        let transfers = pairs.into_iter().zip(self.bits.iter()).zip(self.keys.iter());
        Ok(transfers.map(|((pair, &bit), &key)| Block::select(pair, bit) ^ key).collect())
    }
}
