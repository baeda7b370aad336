//! SoftSpoken's small VOLEs `(u, v)`, and the map `R` that checks them.

use jurat_primitives::{Block, Prg, gf128, parallel, transpose};

use super::{K, LEAVES, Rows, TREES};
use crate::ot::{Domain, Secrets};

/// For each tree, the sum of all its seeds' streams (its bits, u), and `K` rows (v), of which row
/// `b` sums the streams whose index has bit `b` set.
pub fn small_voles(seeds: &[Block], stream: u64, width: usize) -> (Secrets<Block>, Secrets<Block>) {
    let zeros = |rows: usize| Secrets::new(vec![Block::ZERO; rows * width]);
    let (mut bits, mut rows) = (zeros(TREES), zeros(128));
    let mut outputs: Vec<_> = bits.chunks_mut(width).zip(rows.chunks_mut(K * width)).collect();
    parallel::for_each_chunk(&mut outputs, 1, |tree, output| {
        let (bits, rows) = &mut output[0];
        // As in a binary counter, `waiting[b]` is the sum of a finished left subtree of height `b`.
        let mut waiting: Vec<_> = (0..=K).map(|_| zeros(1)).collect();
        let mut subtree = zeros(1);
        for (index, seed) in seeds[tree * LEAVES..][..LEAVES].iter().enumerate() {
            Prg::from_block(*seed, stream).fill_blocks(&mut subtree);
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

pub fn add_into(sums: &mut [Block], terms: &[Block]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum ^= *term);
}

pub fn columns(rows: &[Block], count: usize) -> Secrets<Block> {
    let mut columns = Secrets::new(vec![Block::ZERO; rows.len()]);
    transpose(rows, &mut columns);
    columns.truncate(count);
    columns
}

/// A random linear map from a row to 128 bits, which adds the row's last block as it is.
pub struct UniversalHash(Vec<Block>);

impl UniversalHash {
    pub(super) fn new(domain: &Domain, stream: u64, message: &Rows, width: usize) -> Self {
        let mut coefficients = vec![Block::ONE; width];
        Prg::new(
            domain.child("challenge").hash(stream, &[bytemuck::cast_slice(&message.corrections)]),
        )
        .fill_blocks(&mut coefficients[..width - 1]);
        Self(coefficients)
    }

    pub fn of(&self, row: &[Block]) -> Block {
        gf128::dot(&self.0, row)
    }

    pub fn of_rows(&self, rows: &[Block]) -> Secrets<Block> {
        let width = self.0.len();
        Secrets::new(parallel::map(128, |row| self.of(&rows[row * width..][..width])))
    }
}
