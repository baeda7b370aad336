//! Ferret (Yang, Weng, Lan, Zhang and Wang, ePrint 2020/924): correlated OT in bulk, from LPN. One
//! iteration, a *window*, turns `k` COTs `w = v + u·Δ` into `n` COTs `z = y + x·Δ`:
//!
//! ```text
//! sender:  y = v·A + s        receiver:  z = w·A + r,  x = u·A + e
//! ```
//!
//! `A` is a public sparse matrix. `t` punctured trees give `r = s + e·Δ`, where the noise `e` is 1
//! at each tree's hole. To check the trees, the receiver picks coefficients `χ` and sends
//! `x' = Σχ·e + x*`. 128 more COTs, packed as `Z = Y + x*·Δ`, are the mask. The sender answers with
//! a hash of `Σχ·s + Y + x'·Δ`, which must be that of `Σχ·r + Z`.
//!
//! Δ's lowest bit is 1 and every key's is 0, so a MAC's lowest bit is the bit that it
//! authenticates. The holes are read off the bits of earlier COTs, and the receiver's first
//! challenge seeds every `A`. So all of the receiver's bits are fixed once the set-up is over.

use jurat_channel::{Error, Lane, message};
use jurat_primitives::{Block, Prg, gf128, parallel};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use zeroize::Zeroizing;

use super::supply::{KeptLeaves, NextWindow, Noise, Size, Supply, TREES, Window, clear_low_bits};
use super::trees::{self, FullTrees, PuncturedTrees};
use super::{Domain, Secrets, softspoken};

const INSTANCE: &str = "correlated ot";
/// The pieces whose leaves stay in memory, which is 16 MB. A receiver keeps half of a larger window.
const KEPT_PIECES: usize = 500;

#[derive(Serialize, Deserialize)]
pub(super) struct FerretTrees {
    pub level_sums: Vec<[Block; 2]>,
    /// Each tree's sum of leaves, plus delta.
    pub totals: Vec<Block>,
}
message!(FerretTrees, 700 << 10);

#[derive(Serialize, Deserialize)]
pub(super) struct FerretChallenge {
    pub seed: [u8; 32],
    /// `x'`: the sum of the holes' coefficients, masked.
    pub masked_holes: Block,
}
message!(FerretChallenge, 48);

#[derive(Serialize, Deserialize)]
pub(super) struct FerretResponse(pub [u8; 32]);
message!(FerretResponse, 32);

/// Holds delta and a key for each transfer. In the proof, this is the verifier.
pub struct CotSender {
    delta: Zeroizing<Block>,
    supply: Supply,
    /// A window whose trees are sent, and which is not yet checked.
    begun: Option<(NextWindow, Noise, KeptLeaves)>,
}

impl CotSender {
    /// Makes at least `first` transfers, or 3,827,712 if that is fewer, in five flights.
    pub async fn setup(
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        first: usize,
    ) -> Result<Self, Error> {
        let domain = Domain::new(session, INSTANCE);
        let size = Size::fitting(first, Size::largest());
        let delta = Zeroizing::new(prg.block().with_lsb(true));
        let mut keys = softspoken::send(lane, &domain, prg, *delta, size.cost()).await?;
        clear_low_bits(&mut keys);
        let (supply, next) = Supply::new(domain, size, keys);
        let mut sender = Self { delta, supply, begun: None };
        sender.send_trees(lane, next, KeptLeaves::default()).await?;
        sender.extend(lane, first).await?;
        Ok(sender)
    }

    /// The global key. Its low bit is 1.
    pub fn delta(&self) -> Block {
        *self.delta
    }

    /// The transfers that [`Self::take`] can give now.
    pub fn available(&self) -> usize {
        self.supply.available()
    }

    /// Adds at least 206,848 transfers, in three flights. Both parties pass the same `wanted`, a
    /// guess of how many more they need. A window is at most twice as large as the one before it.
    pub async fn extend(&mut self, lane: &mut Lane, wanted: usize) -> Result<(), Error> {
        self.begin_extending(lane, wanted).await?;
        let (next, noise, kept) = self.begun.take().ok_or(Error::Closed)?;
        let challenge: FerretChallenge = lane.recv().await?;
        let window = self.supply.window(&next, &challenge.seed, noise, kept);
        let value = Coefficients::new(&next, &challenge.seed).combine(&window)
            ^ gf128::pack(&next.for_mask())
            ^ gf128::mul(challenge.masked_holes, *self.delta);
        // Only a hash goes back: after a false challenge, the value itself would give delta away.
        lane.send(&FerretResponse(digest(&next, value))).await?;
        self.supply.push(window);
        Ok(())
    }

    /// Does the first flight of the next [`Self::extend`] ahead of time, unless it is done.
    pub async fn begin_extending(&mut self, lane: &mut Lane, wanted: usize) -> Result<(), Error> {
        if self.begun.is_some() {
            return Ok(());
        }
        let (next, kept) = self.supply.pay_for_next(wanted).ok_or(Error::Closed)?;
        self.send_trees(lane, next, kept).await
    }

    /// Writes the next keys, whose low bits are 0. Panics if too few are available.
    pub fn take(&mut self, out: &mut [Block]) {
        self.supply.take(out);
    }

    async fn send_trees(
        &mut self,
        lane: &mut Lane,
        next: NextWindow,
        mut kept: KeptLeaves,
    ) -> Result<(), Error> {
        let (size, delta) = (next.size, *self.delta);
        let (hash, transfers) = (next.domain.child("level"), next.for_trees());
        let keys = Secrets::new(parallel::map(transfers.len(), |i| {
            [hash.key(i, transfers[i]), hash.key(i, transfers[i] ^ delta)]
        }));
        let full = FullTrees { shape: next.shape(), keys };
        let pieces = kept.fill(size, KEPT_PIECES, |piece, leaves| {
            let level_sums = full.leaves_and_sums(piece * size.trees_a_piece(), leaves);
            clear_low_bits(leaves);
            let totals = leaves.chunks(1 << size.depth).map(|leaves| trees::sum(leaves) ^ delta);
            (level_sums, totals.collect::<Vec<_>>())
        });
        let (level_sums, totals): (Vec<_>, Vec<_>) = pieces.into_iter().unzip();
        lane.send(&FerretTrees { level_sums: level_sums.concat(), totals: totals.concat() })
            .await?;
        self.begun = Some((next, Noise::Sender(full), kept));
        Ok(())
    }
}

/// Holds a random bit and its MAC for each transfer. In the proof, this is the prover.
pub struct CotReceiver {
    prg: Prg,
    supply: Supply,
    /// A window that is not yet checked, and the response that would pass.
    begun: Option<(Window, [u8; 32])>,
}

impl CotReceiver {
    /// The other side of [`CotSender::setup`].
    pub async fn setup(
        lane: &mut Lane,
        session: &[u8; 32],
        prg: &mut Prg,
        first: usize,
    ) -> Result<Self, Error> {
        let domain = Domain::new(session, INSTANCE);
        let size = Size::fitting(first, Size::largest());
        let received = softspoken::receive(lane, &domain, prg, size.cost()).await?;
        let (supply, next) = Supply::new(domain, size, received.with_low_bits());
        let mut receiver = Self { prg: prg.fork(), supply, begun: None };
        receiver.receive_trees(lane, next, KeptLeaves::default()).await?;
        receiver.extend(lane, first).await?;
        Ok(receiver)
    }

    /// The transfers that [`Self::take`] can give now.
    pub fn available(&self) -> usize {
        self.supply.available()
    }

    /// The other side of [`CotSender::extend`].
    pub async fn extend(&mut self, lane: &mut Lane, wanted: usize) -> Result<(), Error> {
        self.begin_extending(lane, wanted).await?;
        let (window, expected) = self.begun.take().ok_or(Error::Closed)?;
        let FerretResponse(response) = lane.recv().await?;
        if !bool::from(response.ct_eq(&expected)) {
            return Err(Error::Cheating("Ferret consistency"));
        }
        self.supply.push(window);
        Ok(())
    }

    /// The other side of [`CotSender::begin_extending`].
    pub async fn begin_extending(&mut self, lane: &mut Lane, wanted: usize) -> Result<(), Error> {
        if self.begun.is_some() {
            return Ok(());
        }
        let (next, kept) = self.supply.pay_for_next(wanted).ok_or(Error::Closed)?;
        self.receive_trees(lane, next, kept).await
    }

    /// Writes the next MACs: each is the sender's key, plus delta if its low bit is set. Panics if
    /// too few are available.
    pub fn take(&mut self, out: &mut [Block]) {
        self.supply.take(out);
    }

    async fn receive_trees(
        &mut self,
        lane: &mut Lane,
        next: NextWindow,
        mut kept: KeptLeaves,
    ) -> Result<(), Error> {
        let size = next.size;
        let (hash, transfers) = (next.domain.child("level"), next.for_trees());
        let keys = Secrets::new(parallel::map(transfers.len(), |i| hash.key(i, transfers[i])));
        let hole =
            |path: &[Block]| path.iter().fold(0, |hole, mac| hole << 1 | u16::from(!mac.lsb()));
        let holes = Secrets::new(transfers.chunks(size.depth).map(hole).collect());

        let seed = self.prg.bytes();
        let coefficients = Coefficients::new(&next, &seed);
        let mask = Zeroizing::new(next.for_mask());
        let mask_bits = mask.iter().rev().fold(0, |bits, mac| bits << 1 | u128::from(mac.lsb()));
        let masked_holes = coefficients.sum_at(&holes) ^ Block::from_u128(mask_bits);

        // The challenge is ready, but must not leave before the trees are fixed.
        let FerretTrees { level_sums, totals } = lane.recv().await?;
        if level_sums.len() != TREES * (size.depth - 1) || totals.len() != TREES {
            return Err(Error::Malformed("FerretTrees"));
        }
        lane.send(&FerretChallenge { seed, masked_holes }).await?;

        let punctured = PuncturedTrees::new(next.shape(), holes, keys, &level_sums);
        let noise = Noise::Receiver(punctured, totals);
        let pieces = kept.fill(size, KEPT_PIECES.max(size.pieces() / 2), |piece, leaves| {
            noise.grow(size, piece, leaves);
            coefficients.within_trees(leaves)
        });
        let value = coefficients.across_trees(&pieces) ^ gf128::pack(&mask);
        self.begun = Some((self.supply.window(&next, &seed, noise, kept), digest(&next, value)));
        Ok(())
    }
}

fn digest(next: &NextWindow, value: Block) -> [u8; 32] {
    next.domain.child("check").hash(0, &[&value.to_bytes()])
}

/// The check's coefficient for leaf `j` of tree `i` is `trees[i] * leaves[j]`. That spares a random
/// block for each leaf, and a fixed error still vanishes with probability at most 2^-127.
struct Coefficients {
    trees: Vec<Block>,
    leaves: Vec<Block>,
}

impl Coefficients {
    fn new(next: &NextWindow, seed: &[u8; 32]) -> Self {
        let mut prg = next.domain.child("challenge").prg(seed);
        Self { trees: prg.blocks(TREES), leaves: prg.blocks(1 << next.size.depth) }
    }

    fn sum_at(&self, holes: &[u16]) -> Block {
        let chosen = parallel::map(TREES, |tree| trees::read_at(&self.leaves, holes[tree]));
        gf128::dot(&self.trees, &Secrets::new(chosen))
    }

    fn combine(&self, window: &Window) -> Block {
        self.across_trees(&window.map_leaves(|leaves| self.within_trees(leaves)))
    }

    fn within_trees(&self, piece: &[Block]) -> Secrets<Block> {
        let trees = piece.chunks(self.leaves.len());
        Secrets::new(trees.map(|leaves| gf128::dot(&self.leaves, leaves)).collect())
    }

    fn across_trees(&self, pieces: &[Secrets<Block>]) -> Block {
        let terms = self.trees.chunks(TREES / pieces.len()).zip(pieces);
        terms.fold(Block::ZERO, |sum, (coefficients, trees)| sum ^ gf128::dot(coefficients, trees))
    }
}
