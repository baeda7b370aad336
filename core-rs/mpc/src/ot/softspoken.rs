//! SoftSpokenOT (Roy, ePrint 2022/192) with k = 8 and the repetition code: correlated transfers on
//! random bits, for 15 bits each on the wire.
//!
//! Both of the paper's checks run: that of the punctured trees, and that of the subspace VOLE. The
//! latter's challenge is a hash of the message that it checks, as in FAEST, which saves a round
//! trip. A receiver that cheats passes only by guessing bits of delta, and learns no others.

use jurat_primitives::{Block, Prg, gf128, parallel, transpose};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use super::trees::{self, FullTrees, PuncturedTrees, Shape};
use super::{Domain, Secrets, base};
use crate::{Error, Lane, message};

const K: usize = 8;
const LEAVES: usize = 1 << K;
const TREES: usize = 128 / K;

/// The receiver's only message after the base transfers.
#[derive(Serialize, Deserialize)]
pub(super) struct Extension {
    pub level_sums: Vec<[Block; 2]>,
    /// The sum of each tree's leaf tags, from which the sender gets the tag that it lacks.
    pub tag_sums: [[Block; 2]; TREES],
    pub tags_digest: [u8; 32],
    /// Each later tree's bits, plus the first's.
    pub corrections: Vec<Block>,
    pub hashed_bits: Block,
    pub hashed_rows_digest: [u8; 32],
}
message!(Extension, 500 << 10);

/// What the receiver holds: `macs[i]` is the sender's key, plus delta if `bit(i)`.
pub(super) struct Received {
    bits: Secrets<Block>,
    pub macs: Secrets<Block>,
}

impl Received {
    pub fn bit(&self, index: usize) -> bool {
        self.bits[index / 128].to_u128() >> (index % 128) & 1 == 1
    }
}

/// The keys of `count` transfers, once both checks have passed.
pub(super) async fn send(
    lane: &mut Lane,
    domain: &Domain,
    prg: &mut Prg,
    delta: Block,
    count: usize,
) -> Result<Secrets<Block>, Error> {
    // Byte `i` of delta is the hole of tree `i`, whose levels go from its highest bit down.
    let choices = Block::from_bytes(delta.to_bytes().map(|hole| !hole.reverse_bits()));
    let base_keys = base::receive(lane, domain, prg, choices).await?;
    let message: Extension = lane.recv().await?;
    let width = width(count);
    if message.level_sums.len() != TREES * (K - 1)
        || message.corrections.len() != (TREES - 1) * width
    {
        return Err(Error::Malformed("Extension"));
    }

    let holes = Secrets::new(delta.to_bytes().map(u16::from).to_vec());
    let punctured =
        PuncturedTrees::new(Shape::new(domain, K), holes, base_keys, &message.level_sums);
    let mut seeds = Secrets::new(vec![Block::ZERO; TREES * LEAVES]);
    punctured.leaves(0, &mut seeds);
    let mut tags = split_off_tags(domain, &mut seeds);
    for ((tags, sums), &hole) in tags.iter_mut().zip(message.tag_sums).zip(punctured.holes()) {
        for (tags, sum) in tags.iter_mut().zip(sums) {
            let error = sum ^ trees::sum(tags);
            trees::add_at(tags, hole, error);
        }
    }
    if !bool::from(tags_digest(domain, &tags).ct_eq(&message.tags_digest)) {
        return Err(Error::Cheating("SoftSpoken trees"));
    }

    // The hole's stream is in both the row and the bits, and cancels: w = v + u * delta.
    let delta_bit = |row: usize| delta.to_u128() >> row & 1 == 1;
    let (mut bits, mut rows) = small_voles(&seeds, width);
    add_into(&mut bits[width..], &message.corrections);
    for (index, row) in rows.chunks_mut(width).enumerate() {
        let mask = trees::select([Block::ZERO, Block::from_u128(u128::MAX)], delta_bit(index));
        row.iter_mut().zip(&bits[index / K * width..]).for_each(|(w, u)| *w ^= *u & mask);
    }

    let mut hashed = UniversalHash::new(domain, &message, width).of_rows(&rows);
    for (index, row) in hashed.iter_mut().enumerate() {
        *row ^= trees::select([Block::ZERO, message.hashed_bits], delta_bit(index));
    }
    if !bool::from(rows_digest(domain, &hashed).ct_eq(&message.hashed_rows_digest)) {
        return Err(Error::Cheating("SoftSpoken consistency"));
    }
    Ok(columns(&rows, count))
}

/// `count` transfers on bits that the sender cannot influence.
pub(super) async fn receive(
    lane: &mut Lane,
    domain: &Domain,
    prg: &mut Prg,
    count: usize,
) -> Result<Received, Error> {
    let base_keys = base::send(lane, domain, prg).await?;
    let (mut message, bits, rows) = extend(domain, base_keys, width(count));
    answer_check(domain, &mut message, &bits, &rows);
    lane.send(&message).await?;
    Ok(Received { bits, macs: columns(&rows, count) })
}

/// The message without its answer to the check, the receiver's bits, and its 128 rows.
pub(super) fn extend(
    domain: &Domain,
    base_keys: Secrets<[Block; 2]>,
    width: usize,
) -> (Extension, Secrets<Block>, Secrets<Block>) {
    let mut seeds = Secrets::new(vec![Block::ZERO; TREES * LEAVES]);
    let full = FullTrees { shape: Shape::new(domain, K), keys: base_keys };
    let level_sums = full.leaves_and_sums(0, &mut seeds);
    let tags = split_off_tags(domain, &mut seeds);
    let (mut bits, rows) = small_voles(&seeds, width);
    let (first, later) = bits.split_at(width);
    let message = Extension {
        level_sums,
        tag_sums: std::array::from_fn(|tree| tags[tree].each_ref().map(|tags| trees::sum(tags))),
        tags_digest: tags_digest(domain, &tags),
        corrections: later.iter().zip(first.iter().cycle()).map(|(a, b)| *a ^ *b).collect(),
        hashed_bits: Block::ZERO,
        hashed_rows_digest: [0; 32],
    };
    bits.truncate(width);
    (message, bits, rows)
}

pub(super) fn answer_check(
    domain: &Domain,
    message: &mut Extension,
    bits: &[Block],
    rows: &[Block],
) {
    let hash = UniversalHash::new(domain, message, bits.len());
    message.hashed_bits = hash.of(bits);
    message.hashed_rows_digest = rows_digest(domain, &hash.of_rows(rows));
}

/// Blocks in a row. The last is given up, to mask the hash of the receiver's bits.
pub(super) fn width(count: usize) -> usize {
    count.div_ceil(128) + 1
}

/// The two halves of the 256-bit tag of each leaf of a tree.
type Tags = [[Block; LEAVES]; 2];

/// Replaces each leaf with a seed, and returns tags that commit to the leaves without showing them.
fn split_off_tags(domain: &Domain, leaves: &mut [Block]) -> Secrets<Tags> {
    let domain = domain.child("leaf");
    let mut tags = Secrets::new(vec![[[Block::ZERO; LEAVES]; 2]; TREES]);
    for (index, leaf) in leaves.iter_mut().enumerate() {
        let [low, high] = &mut tags[index / LEAVES];
        let digest: [u8; 48] = domain.hash(index as u64, &[&leaf.to_bytes()]);
        [*leaf, low[index % LEAVES], high[index % LEAVES]] = bytemuck::cast(digest);
    }
    tags
}

fn tags_digest(domain: &Domain, tags: &[Tags]) -> [u8; 32] {
    domain.child("tags").hash(0, &[bytemuck::cast_slice(tags)])
}

fn rows_digest(domain: &Domain, hashed: &[Block]) -> [u8; 32] {
    domain.child("rows").hash(0, &[bytemuck::cast_slice(hashed)])
}

/// For each tree, the sum of all its seeds' streams (its bits, u), and `K` rows (v), of which row
/// `b` sums the streams whose index has bit `b` set.
fn small_voles(seeds: &[Block], width: usize) -> (Secrets<Block>, Secrets<Block>) {
    let zeros = |rows: usize| Secrets::new(vec![Block::ZERO; rows * width]);
    let (mut bits, mut rows) = (zeros(TREES), zeros(128));
    let mut outputs: Vec<_> = bits.chunks_mut(width).zip(rows.chunks_mut(K * width)).collect();
    parallel::for_each_chunk(&mut outputs, 1, |tree, output| {
        let (bits, rows) = &mut output[0];
        // As in a binary counter, `waiting[b]` is the sum of a finished left subtree of height `b`.
        let mut waiting: Vec<_> = (0..=K).map(|_| zeros(1)).collect();
        let mut subtree = zeros(1);
        for (index, seed) in seeds[tree * LEAVES..][..LEAVES].iter().enumerate() {
            Prg::from_block(*seed, 0).fill_blocks(&mut subtree);
            let height = index.trailing_ones() as usize;
            for (row, left) in rows.chunks_mut(width).zip(&waiting[..height]) {
                add_into(row, &subtree);
                add_into(&mut subtree, left);
            }
            std::mem::swap(&mut subtree, &mut waiting[height]);
        }
        bits.copy_from_slice(&waiting[K]);
    });
    (bits, rows)
}

fn add_into(sums: &mut [Block], terms: &[Block]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum ^= *term);
}

fn columns(rows: &[Block], count: usize) -> Secrets<Block> {
    let mut columns = Secrets::new(vec![Block::ZERO; rows.len()]);
    transpose(rows, &mut columns);
    columns.truncate(count);
    columns
}

/// A random linear map from a row to 128 bits, which adds the row's last block as it is.
struct UniversalHash(Vec<Block>);

impl UniversalHash {
    fn new(domain: &Domain, message: &Extension, width: usize) -> Self {
        let parts = [
            bytemuck::cast_slice(&message.level_sums),
            bytemuck::cast_slice(&message.tag_sums),
            &message.tags_digest[..],
            bytemuck::cast_slice(&message.corrections),
        ];
        let mut coefficients = vec![Block::ONE; width];
        Prg::new(domain.child("challenge").hash(0, &parts))
            .fill_blocks(&mut coefficients[..width - 1]);
        Self(coefficients)
    }

    fn of(&self, row: &[Block]) -> Block {
        gf128::dot(&self.0, row)
    }

    fn of_rows(&self, rows: &[Block]) -> Secrets<Block> {
        let width = self.0.len();
        Secrets::new(parallel::map(128, |row| self.of(&rows[row * width..][..width])))
    }
}
