//! Makes kits, a batch at a time:
//!
//! 1. The prover sends each `t`, with a seed for the hash that it draws once the bits are committed.
//! 2. The verifier commits to each σ.
//! 3. Only then does the prover draw the test's seed. It sends it with its shares of each `n`.
//! 4. The verifier sends its shares of each `n`.
//!
//! One comparison then ends the tests of all batches. The verifier commits to a hash of its MACs,
//! the prover sends the hash that it expects, and the verifier opens only if the two are equal. A
//! wrong `t` makes a share of zero depend on λ, so the verifier never shows those (rule S19).

use std::collections::VecDeque;

use jurat_channel::{Error, Lane, Message};
use jurat_primitives::{BitHash, Block, Prg, parallel};

use super::batch::{Kind, Size, Test};
use super::messages::*;
use super::raw::{self, GROUP};
use super::{Count, Kits, Role, Word, field, tower};
use crate::ot::{Domain, Secrets};
use crate::shared::{ProverKeys, VerifierBits, holds_bits};

/// The prover starts this many more batches before it waits for an answer about one.
pub(super) const AHEAD: usize = 2;
/// The committed bits behind one message of `t`: 32 groups of S-boxes, or a batch of products.
pub(super) const PIECE: usize = 32 * GROUP * tower::WIDTH;

pub(super) const FAILED_TEST: &str = "the test of the kits";

/// The prover's side. `supply_lane` is another lane, on which `supply` makes more correlations.
pub async fn prepare_as_prover(
    lane: &mut Lane,
    supply_lane: &mut Lane,
    supply: &mut ProverKeys,
    session: &[u8; 32],
    prg: &mut Prg,
    count: Count,
) -> Result<Kits, Error> {
    let delta = supply.delta();
    let mut tested = Tested::new(Role::Prover(delta.clone()), count);
    let (sizes, mut offered, mut challenged) = (count.batches(), VecDeque::new(), VecDeque::new());
    if sizes.is_empty() {
        return Ok(tested.kits);
    }
    for step in 0..sizes.len() + 2 * AHEAD {
        let behind = |steps: usize| sizes.get(step.checked_sub(steps)?).copied();
        if let Some(size) = behind(0) {
            let (shape, mut kits) = (size.kind.shape(), raw_kits(size));
            for piece in kits.chunks_mut(PIECE) {
                let keys = supply.random(supply_lane, piece.len()).await?;
                let seed = prg.block();
                let terms = in_groups(size, seed, &keys, piece, |_, hash, keys, kits| {
                    raw::offer(shape, hash, delta.block(), keys, kits)
                });
                lane.send(&KitTerms { seed, terms }).await?;
            }
            offered.push_back(kits);
        }
        if let Some(size) = behind(AHEAD) {
            let (shape, mut kits) = (size.kind.shape(), offered.pop_front().expect("a batch"));
            let KitProducts(differences) = lane.recv().await?;
            expect_bits::<KitProducts>(&differences, size.raw * shape.product_bits)?;
            let differences = differences.chunks(GROUP / 8 * shape.product_bits);
            for (kits, differences) in kits.chunks_mut(GROUP * shape.width()).zip(differences) {
                raw::commit(shape, delta.block(), differences, kits);
            }
            // Rule P19: the seed is fresh, and does not exist until the verifier is committed.
            let seed = prg.bytes();
            let test = Test::new(size.kind, kits, seed);
            let challenge = KitChallenge { seed, shares: test.shares() };
            lane.send(&challenge).await?;
            challenged.push_back((test, challenge.shares));
        }
        if let Some(size) = behind(2 * AHEAD) {
            let (test, shares) = challenged.pop_front().expect("a batch");
            let KitOpenings(openings) = lane.recv().await?;
            expect_bits::<KitOpenings>(&openings, size.opened_bits())?;
            tested.add(&test, &shares, &openings);
        }
    }

    let KitCommitment(commitment) = lane.recv().await?;
    lane.send(&KitExpectation(tested.hash.finalize().into())).await?;
    let KitSalt(salt) = lane.recv().await?;
    if tested.commitment(session, &salt) != commitment {
        return Err(Error::Cheating(FAILED_TEST));
    }
    Ok(tested.kits)
}

/// The other side of [`prepare_as_prover`].
pub async fn prepare_as_verifier(
    lane: &mut Lane,
    supply_lane: &mut Lane,
    supply: &mut VerifierBits,
    session: &[u8; 32],
    prg: &mut Prg,
    count: Count,
) -> Result<Kits, Error> {
    let mut tested = Tested::new(Role::Verifier, count);
    let (sizes, mut committed) = (count.batches(), VecDeque::new());
    if sizes.is_empty() {
        return Ok(tested.kits);
    }
    for step in 0..sizes.len() + AHEAD {
        let behind = |steps: usize| sizes.get(step.checked_sub(steps)?).copied();
        if let Some(size) = behind(0) {
            let (shape, mut kits) = (size.kind.shape(), raw_kits(size));
            let (sent_bits, mut differences) = (shape.sent_bits(), Vec::new());
            for piece in kits.chunks_mut(PIECE) {
                let macs = supply.random(supply_lane, piece.len()).await?;
                let KitTerms { seed, terms } = lane.recv().await?;
                expect_bits::<KitTerms>(&terms, piece.len() / shape.width() * sent_bits)?;
                differences.extend(in_groups(size, seed, &macs, piece, |i, hash, macs, kits| {
                    raw::answer(shape, hash, &terms[i * GROUP / 8 * sent_bits..], macs, kits)
                }));
            }
            lane.send(&KitProducts(differences)).await?;
            committed.push_back(kits);
        }
        if let Some(size) = behind(AHEAD) {
            let KitChallenge { seed, shares } = lane.recv().await?;
            expect_bits::<KitChallenge>(&shares, size.opened_bits())?;
            let test = Test::new(size.kind, committed.pop_front().expect("a batch"), seed);
            let openings = KitOpenings(test.shares());
            lane.send(&openings).await?;
            tested.add(&test, &shares, &openings.0);
        }
    }

    let salt = prg.bytes();
    lane.send(&KitCommitment(tested.commitment(session, &salt).into())).await?;
    let KitExpectation(expected) = lane.recv().await?;
    if tested.hash.finalize() != expected {
        return Err(Error::Cheating(FAILED_TEST));
    }
    lane.send(&KitSalt(salt)).await?;
    Ok(tested.kits)
}

/// The kits that are kept if the comparison passes, and what it compares.
struct Tested {
    kits: Kits,
    count: Count,
    /// Comparing its result takes constant time.
    hash: blake3::Hasher,
}

impl Tested {
    fn new(role: Role, count: Count) -> Self {
        let sboxes = Vec::with_capacity(count.sboxes * tower::WIDTH).into();
        let products = Vec::with_capacity(count.products * field::WIDTH).into();
        Self { kits: Kits { role, sboxes, products }, count, hash: blake3::Hasher::new() }
    }

    fn add(&mut self, test: &Test, provers: &[u8], verifiers: &[u8]) {
        self.hash.update(test.hashes(&self.kits.role, provers, verifiers).as_flattened());
        let (kits, wanted) = match test.kind {
            Kind::Sbox => (&mut self.kits.sboxes, self.count.sboxes),
            Kind::Product => (&mut self.kits.products, self.count.products),
        };
        let missing = wanted - kits.len() / test.kind.shape().width();
        test.kept().take(missing).for_each(|kit| kits.extend_from_slice(kit));
    }

    fn commitment(&self, session: &[u8; 32], salt: &[u8; 32]) -> blake3::Hash {
        let hash = self.hash.finalize();
        blake3::Hash::from_bytes(Domain::new(session, "kits").hash(0, &[salt, hash.as_bytes()]))
    }
}

fn raw_kits(size: Size) -> Secrets<Word> {
    Secrets::new(vec![0; size.raw * size.kind.shape().width()])
}

/// Gives `work` each group's number, hash, committed bits and kits, and joins what it returns.
fn in_groups(
    size: Size,
    seed: Block,
    blocks: &[Block],
    kits: &mut [Word],
    work: impl Fn(usize, BitHash, &[Block], &mut [Word]) -> Vec<u8> + Send + Sync,
) -> Vec<u8> {
    let len = GROUP * size.kind.shape().width();
    let mut groups = Vec::from_iter(kits.chunks_mut(len).map(|kits| (kits, Vec::new())));
    parallel::for_each_chunk(&mut groups, 1, |i, group| {
        let (kits, bytes) = &mut group[0];
        *bytes = work(i, BitHash::new(seed, i as u64), &blocks[i * len..][..kits.len()], kits);
    });
    groups.into_iter().flat_map(|(_, bytes)| bytes).collect()
}

pub(super) fn expect_bits<M: Message>(bytes: &[u8], count: usize) -> Result<(), Error> {
    if holds_bits(bytes, count) { Ok(()) } else { Err(Error::Malformed(M::NAME)) }
}
