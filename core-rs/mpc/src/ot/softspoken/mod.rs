//! SoftSpokenOT (Roy, ePrint 2022/192) with k = 8 and the repetition code: correlated OT on random
//! bits, for 15 bits each on the wire.
//!
//! The receiver has 16 trees of 256 seeds, and the sender all but seed `Δ_i`, byte `i` of Δ, in
//! tree `i`. With `r_x` the stream of seed `x`, a tree gives a VOLE over GF(2^8):
//!
//! ```text
//! receiver:  u = Σ r_x,  v = Σ r_x·x        sender:  w = Σ r_x·(x + Δ_i) = v + u·Δ_i
//! ```
//!
//! The receiver's `corrections` move every tree to the first one's `u` (`bits`). Stacked, the 128
//! `rows` are `W = V + u·Δ`: a column of `W` is a key, and that of `V` its MAC.
//!
//! Both of the paper's checks run. Tags of the leaves check the trees. For a random linear map `R`,
//! the receiver sends `R(u)` and a hash of `R(V)`, which must be that of `R(W) + R(u)·Δ`. `R` comes
//! from a hash of the corrections, as in FAEST, which saves a round trip. A receiver that cheats
//! passes only by guessing bits of Δ, and learns no others.

mod vole;

use jurat_channel::{Error, Lane, message};
use jurat_primitives::{Block, Prg};
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use vole::{UniversalHash, add_into, columns, small_voles};

use super::trees::{self, FullTrees, PuncturedTrees, TreeShape};
use super::{Domain, Secrets, base};

const K: usize = 8;
const LEAVES: usize = 1 << K;
const TREES: usize = 128 / K;

/// The receiver's only message after the base transfers.
#[derive(Serialize, Deserialize)]
pub(super) struct Extension {
    pub trees: SeedTrees,
    pub rows: Rows,
}
message!(Extension, 500 << 10);

/// Gives the sender every seed but one of each tree.
#[derive(Serialize, Deserialize)]
pub(super) struct SeedTrees {
    pub level_sums: Vec<[Block; 2]>,
    /// The sum of each tree's leaf tags, from which the sender gets the tag that it lacks.
    pub tag_sums: [[Block; 2]; TREES],
    pub tags_digest: [u8; 32],
}
message!(SeedTrees, 5 << 10);

/// The receiver's message that turns one stream of the seeds into transfers.
#[derive(Serialize, Deserialize)]
pub(super) struct Rows {
    /// Each later tree's bits, plus the first's.
    pub corrections: Vec<Block>,
    pub hashed_bits: Block,
    pub hashed_rows_digest: [u8; 32],
}

/// What the receiver holds: `macs[i]` is the sender's key, plus delta if `bit(i)`.
pub(super) struct Received {
    bits: Secrets<Block>,
    pub macs: Secrets<Block>,
}

impl Received {
    pub fn bit(&self, index: usize) -> bool {
        self.bits[index / 128].to_u128() >> (index % 128) & 1 == 1
    }

    /// The MACs under an odd delta and even keys: each holds its bit as the lowest.
    pub fn with_low_bits(mut self) -> Secrets<Block> {
        for i in 0..self.macs.len() {
            self.macs[i] = self.macs[i].with_lsb(self.bit(i));
        }
        self.macs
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
    let base_keys = base::receive(lane, domain, prg, base_choices(delta)).await?;
    let Extension { trees, rows } = lane.recv().await?;
    if !trees.has_valid_len() || !rows.has_len_for(count) {
        return Err(Error::Malformed("Extension"));
    }
    Seeds::punctured(domain, delta, base_keys, &trees)?.keys(0, delta, &rows, count)
}

/// `count` transfers on bits that the sender cannot influence.
pub(super) async fn receive(
    lane: &mut Lane,
    domain: &Domain,
    prg: &mut Prg,
    count: usize,
) -> Result<Received, Error> {
    let (seeds, trees) = Seeds::full(domain, base::send(lane, domain, prg).await?);
    let (rows, received) = seeds.macs(0, count);
    lane.send(&Extension { trees, rows }).await?;
    Ok(received)
}

/// Byte `i` of delta is the hole of tree `i`, whose levels go from its highest bit down.
pub(super) fn base_choices(delta: Block) -> Block {
    Block::from_bytes(delta.to_bytes().map(|hole| !hole.reverse_bits()))
}

impl SeedTrees {
    pub fn has_valid_len(&self) -> bool {
        self.level_sums.len() == TREES * (K - 1)
    }

    /// The oracle for the challenges of all rows that follow these trees.
    fn bind(&self, domain: &Domain) -> Domain {
        let parts = [
            bytemuck::cast_slice(&self.level_sums),
            bytemuck::cast_slice(&self.tag_sums),
            &self.tags_digest[..],
        ];
        Domain::new(&domain.child("trees").hash(0, &parts), "seeds")
    }
}

impl Rows {
    pub fn has_len_for(&self, count: usize) -> bool {
        self.corrections.len() == (TREES - 1) * width(count)
    }
}

/// One party's seeds. Each of their streams may be used once.
pub(super) struct Seeds {
    domain: Domain,
    seeds: Secrets<Block>,
}

impl Seeds {
    /// Grows the receiver's seeds, and the message that gives the sender all but one of each tree.
    pub fn full(domain: &Domain, base_keys: Secrets<[Block; 2]>) -> (Self, SeedTrees) {
        let mut seeds = Secrets::new(vec![Block::ZERO; TREES * LEAVES]);
        let full = FullTrees { shape: TreeShape::new(domain, K), keys: base_keys };
        let level_sums = full.leaves_and_sums(0, &mut seeds);
        let tags = split_off_tags(domain, &mut seeds);
        let message = SeedTrees {
            level_sums,
            tag_sums: std::array::from_fn(|tree| {
                tags[tree].each_ref().map(|tags| trees::sum(tags))
            }),
            tags_digest: tags_digest(domain, &tags),
        };
        (Self { domain: message.bind(domain), seeds }, message)
    }

    /// Checks the trees, and rebuilds the sender's seeds.
    pub fn punctured(
        domain: &Domain,
        delta: Block,
        base_keys: Secrets<Block>,
        message: &SeedTrees,
    ) -> Result<Self, Error> {
        let holes = Secrets::new(delta.to_bytes().map(u16::from).to_vec());
        let punctured =
            PuncturedTrees::new(TreeShape::new(domain, K), holes, base_keys, &message.level_sums);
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
        Ok(Self { domain: message.bind(domain), seeds })
    }

    /// The sender's keys, once the rows have passed their check.
    pub fn keys(
        &self,
        stream: u64,
        delta: Block,
        message: &Rows,
        count: usize,
    ) -> Result<Secrets<Block>, Error> {
        // The hole's stream is in both the row and the bits, and cancels: w = v + u * delta.
        let (width, delta_bit) = (width(count), |row: usize| delta.to_u128() >> row & 1 == 1);
        let (mut bits, mut rows) = small_voles(&self.seeds, stream, width);
        add_into(&mut bits[width..], &message.corrections);
        for (index, row) in rows.chunks_mut(width).enumerate() {
            let mask = Block::from_u128(u128::MAX).times_bit(delta_bit(index));
            row.iter_mut().zip(&bits[index / K * width..]).for_each(|(w, u)| *w ^= *u & mask);
        }

        let mut hashed = UniversalHash::new(&self.domain, stream, message, width).of_rows(&rows);
        for (index, row) in hashed.iter_mut().enumerate() {
            *row ^= message.hashed_bits.times_bit(delta_bit(index));
        }
        if !bool::from(rows_digest(&self.domain, &hashed).ct_eq(&message.hashed_rows_digest)) {
            return Err(Error::Cheating("SoftSpoken consistency"));
        }
        Ok(columns(&rows, count))
    }

    /// The receiver's message and transfers.
    pub fn macs(&self, stream: u64, count: usize) -> (Rows, Received) {
        let (mut message, bits, rows) = self.extend(stream, width(count));
        self.answer_check(stream, &mut message, &bits, &rows);
        (message, Received { bits, macs: columns(&rows, count) })
    }

    /// The message without its answer to the check, the receiver's bits, and its 128 rows.
    pub fn extend(&self, stream: u64, width: usize) -> (Rows, Secrets<Block>, Secrets<Block>) {
        let (mut bits, rows) = small_voles(&self.seeds, stream, width);
        let (first, later) = bits.split_at(width);
        let corrections = later.iter().zip(first.iter().cycle()).map(|(a, b)| *a ^ *b).collect();
        bits.truncate(width);
        (Rows { corrections, hashed_bits: Block::ZERO, hashed_rows_digest: [0; 32] }, bits, rows)
    }

    /// Writes `R(u)` and the hash of `R(V)` into the message.
    pub fn answer_check(&self, stream: u64, message: &mut Rows, bits: &[Block], rows: &[Block]) {
        let hash = UniversalHash::new(&self.domain, stream, message, bits.len());
        message.hashed_bits = hash.of(bits);
        message.hashed_rows_digest = rows_digest(&self.domain, &hash.of_rows(rows));
    }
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
