use crate::Block;
use crate::unrolled::unrolled;

/// Transposes a bit matrix of 128 rows, each of `n` blocks. Bit `j` of `rows[i * n + k]` becomes
/// bit `i` of `columns[128 * k + j]`.
pub fn transpose(rows: &[Block], columns: &mut [Block]) {
    assert!(rows.len() == columns.len() && rows.len().is_multiple_of(128));
    let width = rows.len() / 128;
    for (k, square) in columns.as_chunks_mut().0.iter_mut().enumerate() {
        gather_square(|row| rows[row * width + k], square);
    }
}

/// Transposes one 128 by 128 matrix.
#[inline(never)]
pub(crate) fn transpose_square(rows: &[Block; 128], columns: &mut [Block; 128]) {
    gather_square(|row| rows[row], columns);
}

/// Moves each 8 by 8 tile to its place, and then transposes the tiles.
#[inline(always)]
fn gather_square(row: impl Fn(usize) -> Block, columns: &mut [Block; 128]) {
    for offset in 0..8 {
        let moved = transpose_bytes(unrolled!(16, |tile| row(8 * tile + offset)));
        unrolled!(16, |tile| columns[8 * tile + offset] = moved[tile]);
    }
    for tiles in columns.as_chunks_mut().0 {
        *tiles = transpose_bits(*tiles);
    }
}

/// Byte `j` of block `i` becomes byte `i` of block `j`.
#[inline(always)]
pub(crate) fn transpose_bytes(rows: [Block; 16]) -> [Block; 16] {
    #[inline(always)]
    fn riffle(rows: [Block; 16]) -> [Block; 16] {
        unrolled!(16, |i| Block(rows[i / 2].0.zip_bytes(rows[i / 2 + 8].0)[i % 2]))
    }
    riffle(riffle(riffle(riffle(rows))))
}

/// In each byte position, bit `j` of block `i` becomes bit `i` of block `j` (Eklundh's method).
#[inline(always)]
pub(crate) fn transpose_bits(mut rows: [Block; 8]) -> [Block; 8] {
    let masks = [Block::splat(0x55), Block::splat(0x33), Block::splat(0x0f)];
    unrolled!([0 1 2], |level| unrolled!([0 1 2 3], |pair| {
        let side = 1 << level;
        let top = pair / side * 2 * side + pair % side;
        let moved = (rows[top].halves_shr(side as u32) ^ rows[top + side]) & masks[level];
        rows[top + side] ^= moved;
        rows[top] ^= moved.halves_shl(side as u32);
    }));
    rows
}
