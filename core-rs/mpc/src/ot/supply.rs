//! Ferret's LPN step, which is the same for both roles: `secret·A + leaves` is the sender's
//! `v·A + s` and the receiver's `w·A + r`. Rows are computed only when they are taken, to save
//! memory.

use std::collections::VecDeque;

use jurat_primitives::{Block, Prg, parallel};

use super::trees::{self, FullTrees, PuncturedTrees, TreeShape};
use super::{Domain, Secrets};

/// The noise's weight, t: one tree for each noisy row.
pub(super) const TREES: usize = 2000;
/// Transfers that mask the consistency check.
pub(super) const MASK: usize = 128;
pub(super) const ENTRIES_A_ROW: usize = 10;
/// Rows made in one go. They are whole trees at every depth, and fit in the first-level cache.
pub(super) const PIECE: usize = 2048;
/// Pieces made at once, to be shared among threads.
const BATCH: usize = 32;

/// An LPN instance with regular noise: `TREES << depth` rows (n) over `secret` columns (k).
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub depth: usize,
    pub secret: usize,
}

/// Each takes over 2^140 operations by the two attacks that the `lpn` tests estimate. Those use the
/// matrix's sparseness, and so call for a longer secret than estimators for random codes do.
pub(super) const SIZES: [Size; 5] = [
    Size { depth: 7, secret: 18_432 },
    Size { depth: 8, secret: 32_768 },
    Size { depth: 9, secret: 61_440 },
    Size { depth: 10, secret: 122_880 },
    Size { depth: 11, secret: 245_760 },
];

impl Size {
    /// The smallest size that yields `wanted`, or else the largest, up to `limit`.
    pub fn fitting(wanted: usize, limit: Self) -> Self {
        let fits =
            |size: &Self| size.depth == limit.depth || size.output_pieces() * PIECE >= wanted;
        SIZES.into_iter().find(fits).unwrap_or(limit)
    }

    pub fn largest() -> Self {
        SIZES[SIZES.len() - 1]
    }

    /// The transfers that a window consumes.
    pub fn cost(self) -> usize {
        TREES * self.depth + MASK + self.secret
    }

    /// A window's last rows are held back to pay for a next one, of up to this size.
    fn next(self) -> Self {
        SIZES.into_iter().find(|size| size.depth > self.depth).unwrap_or(self)
    }

    pub fn pieces(self) -> usize {
        (TREES << self.depth) / PIECE
    }

    fn output_pieces(self) -> usize {
        self.pieces() - self.next().cost().div_ceil(PIECE)
    }

    pub fn trees_a_piece(self) -> usize {
        PIECE >> self.depth
    }
}

/// One party's share of the noise vector times delta.
pub(super) enum Noise {
    Sender(FullTrees),
    /// With each tree's sum of leaves plus delta.
    Receiver(PuncturedTrees, Vec<Block>),
}

impl Noise {
    /// Expands one piece's trees into the sender's `s` or the receiver's `r`.
    pub fn grow(&self, size: Size, piece: usize, leaves: &mut [Block]) {
        let first = piece * size.trees_a_piece();
        match self {
            Self::Sender(full) => {
                full.leaves(first, leaves);
                clear_low_bits(leaves);
            }
            Self::Receiver(punctured, totals) => {
                punctured.leaves(first, leaves);
                clear_low_bits(leaves);
                for (leaves, tree) in leaves.chunks_mut(1 << size.depth).zip(first..) {
                    // The low bit is the noise itself, which the sender must not be able to clear.
                    let error = (totals[tree] ^ trees::sum(leaves)).with_lsb(true);
                    trees::add_at(leaves, punctured.holes()[tree], error);
                }
            }
        }
    }
}

pub(super) fn clear_low_bits(blocks: &mut [Block]) {
    let mask = Block::from_u128(!1);
    blocks.iter_mut().for_each(|block| *block = *block & mask);
}

/// The leaves of a window's first pieces.
#[derive(Default)]
pub(super) struct KeptLeaves(Secrets<Block>);

impl KeptLeaves {
    /// Lends `work` a buffer for each piece's leaves, and keeps those of at most `most` pieces.
    /// The others are grown again when needed.
    pub fn fill<R: Send>(
        &mut self,
        size: Size,
        most: usize,
        work: impl Fn(usize, &mut [Block]) -> R + Send + Sync,
    ) -> Vec<R> {
        let len = most.min(size.pieces()) * PIECE;
        if self.0.len() != len {
            // Freed first, so that the two buffers never exist at once.
            self.0 = Secrets::default();
            self.0 = Secrets::new(vec![Block::ZERO; len]);
        }
        let mut kept = self.0.chunks_mut(PIECE);
        let mut tasks: Vec<_> = (0..size.pieces()).map(|_| (kept.next(), None)).collect();
        parallel::for_each_chunk(&mut tasks, 1, |piece, task| {
            let (kept, result) = &mut task[0];
            *result = Some(match kept {
                Some(leaves) => work(piece, leaves),
                None => work(piece, &mut piece_buffer()),
            });
        });
        tasks.into_iter().filter_map(|(_, result)| result).collect()
    }

    fn piece(&self, piece: usize) -> Option<&[Block]> {
        self.0.get(piece * PIECE..(piece + 1) * PIECE)
    }
}

fn piece_buffer() -> Secrets<Block> {
    Secrets::new(vec![Block::ZERO; PIECE])
}

/// One iteration of Ferret, whose rows are computed on demand.
pub(super) struct Window {
    size: Size,
    matrix_seed: Block,
    secret: Secrets<Block>,
    noise: Noise,
    kept: KeptLeaves,
    next_piece: usize,
}

impl Window {
    /// What `work` makes of each piece's leaves.
    pub fn map_leaves<R: Send>(&self, work: impl Fn(&[Block]) -> R + Send + Sync) -> Vec<R> {
        parallel::map(self.size.pieces(), |piece| match self.kept.piece(piece) {
            Some(leaves) => work(leaves),
            None => {
                let mut leaves = piece_buffer();
                self.noise.grow(self.size, piece, &mut leaves);
                work(&leaves)
            }
        })
    }

    fn pieces_left(&self) -> usize {
        self.size.output_pieces() - self.next_piece
    }

    /// Whole pieces of `A * secret + noise`, from piece `first` on.
    fn rows(&self, first: usize, rows: &mut [Block]) {
        parallel::for_each_chunk(rows, PIECE, |offset, rows| {
            let piece = first + offset;
            match self.kept.piece(piece) {
                Some(leaves) => rows.copy_from_slice(leaves),
                None => self.noise.grow(self.size, piece, rows),
            }
            add_code(Prg::from_block(self.matrix_seed, piece as u64), &self.secret, rows);
        });
    }
}

/// Adds to each row the entries of `secret` that the public matrix selects. A row takes 32 bytes of
/// the stream. An entry scales four of them to the secret's length, and the top three are its own.
pub(super) fn add_code(mut matrix: Prg, secret: &[Block], rows: &mut [Block]) {
    const ROWS: usize = 128;
    let (mut coins, mut entries) = ([[0; 32]; ROWS], [[0; ENTRIES_A_ROW]; ROWS]);
    for rows in rows.as_chunks_mut::<ROWS>().0 {
        matrix.fill_bytes(coins.as_flattened_mut());
        for (entries, coins) in entries.iter_mut().zip(&coins) {
            for (entry, bytes) in entries.iter_mut().zip(coins.array_windows().step_by(3)) {
                *entry =
                    ((u64::from(u32::from_le_bytes(*bytes)) * secret.len() as u64) >> 32) as u32;
            }
        }
        // A loop of its own, so that the processor waits for many rows' cache misses at once.
        for (row, entries) in rows.iter_mut().zip(&entries) {
            *row = entries.iter().fold(*row, |sum, &entry| sum ^ secret[entry as usize]);
        }
    }
}

/// A window about to be made, and the transfers that pay for it.
pub(super) struct NextWindow {
    pub domain: Domain,
    pub size: Size,
    transfers: Secrets<Block>,
}

impl NextWindow {
    pub fn shape(&self) -> TreeShape {
        TreeShape::new(&self.domain, self.size.depth)
    }

    pub fn for_trees(&self) -> &[Block] {
        &self.transfers[..TREES * self.size.depth]
    }

    pub fn for_mask(&self) -> [Block; MASK] {
        std::array::from_fn(|i| self.transfers[TREES * self.size.depth + i])
    }

    fn secret(&self) -> &[Block] {
        &self.transfers[TREES * self.size.depth + MASK..self.size.cost()]
    }
}

/// The checked windows that still have rows, oldest first.
pub(super) struct Supply {
    domain: Domain,
    begun: u64,
    first_challenge: Option<[u8; 32]>,
    windows: VecDeque<Window>,
    /// Whether the newest window's held-back rows are unspent.
    can_extend: bool,
    buffer: Secrets<Block>,
    unread: std::ops::Range<usize>,
}

impl Supply {
    /// An empty supply, and its first window to be made.
    pub fn new(domain: Domain, size: Size, transfers: Secrets<Block>) -> (Self, NextWindow) {
        let mut supply = Self {
            domain: domain.child("window"),
            begun: 0,
            first_challenge: None,
            windows: VecDeque::new(),
            can_extend: false,
            buffer: Secrets::new(vec![Block::ZERO; BATCH * PIECE]),
            unread: 0..0,
        };
        let next = supply.begin(size, transfers);
        (supply, next)
    }

    /// Spends the newest window's held-back rows on a next one, and hands on its memory. They are
    /// the same rows however many each party has taken. `None` if the last window was never
    /// finished.
    pub fn pay_for_next(&mut self, wanted: usize) -> Option<(NextWindow, KeptLeaves)> {
        let newest = self.windows.back_mut().filter(|_| self.can_extend)?;
        self.can_extend = false;
        let size = Size::fitting(wanted, newest.size.next());
        let mut transfers = Secrets::new(vec![Block::ZERO; size.cost().next_multiple_of(PIECE)]);
        newest.rows(newest.size.output_pieces(), &mut transfers);
        let kept = std::mem::take(&mut newest.kept);
        self.windows.retain(|window| window.pieces_left() > 0);
        Some((self.begin(size, transfers), kept))
    }

    fn begin(&mut self, size: Size, transfers: Secrets<Block>) -> NextWindow {
        self.begun += 1;
        NextWindow { domain: self.domain.nth(self.begun), size, transfers }
    }

    /// The matrices hide the receiver's bits, so they come from its first challenge. The sender has
    /// the last word on the session's id, and could search for one that gives a row with no entries.
    pub fn window(
        &mut self,
        next: &NextWindow,
        challenge: &[u8; 32],
        noise: Noise,
        kept: KeptLeaves,
    ) -> Window {
        let seed = self.first_challenge.get_or_insert(*challenge);
        Window {
            size: next.size,
            matrix_seed: Block::from_bytes(next.domain.child("matrix").hash(0, &[seed])),
            secret: Secrets::new(next.secret().to_vec()),
            noise,
            kept,
            next_piece: 0,
        }
    }

    pub fn push(&mut self, checked: Window) {
        self.windows.push_back(checked);
        self.can_extend = true;
    }

    pub fn available(&self) -> usize {
        self.unread.len() + PIECE * self.windows.iter().map(Window::pieces_left).sum::<usize>()
    }

    pub fn take(&mut self, mut out: &mut [Block]) {
        while !out.is_empty() {
            if self.unread.is_empty() {
                self.refill();
            }
            let count = out.len().min(self.unread.len());
            let head;
            (head, out) = out.split_at_mut(count);
            head.copy_from_slice(&self.buffer[self.unread.start..][..count]);
            self.unread.start += count;
        }
    }

    fn refill(&mut self) {
        let window = self.windows.iter_mut().find(|window| window.pieces_left() > 0);
        let window = window.expect("the caller takes no more than is available");
        let pieces = window.pieces_left().min(BATCH);
        self.unread = 0..pieces * PIECE;
        window.rows(window.next_piece, &mut self.buffer[self.unread.clone()]);
        window.next_piece += pieces;
    }
}
