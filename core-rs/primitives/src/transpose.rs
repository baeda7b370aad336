use crate::Block;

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
        let moved = transpose_bytes(std::array::from_fn(|tile| row(8 * tile + offset)));
        for (tile, block) in moved.into_iter().enumerate() {
            columns[8 * tile + offset] = block;
        }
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
        let mut out = rows;
        for i in 0..8 {
            [out[2 * i].0, out[2 * i + 1].0] = rows[i].0.zip_bytes(rows[i + 8].0);
        }
        out
    }
    riffle(riffle(riffle(riffle(rows))))
}

/// In each byte position, bit `j` of block `i` becomes bit `i` of block `j` (Eklundh's method).
#[inline(always)]
pub(crate) fn transpose_bits(mut rows: [Block; 8]) -> [Block; 8] {
    #[inline(always)]
    fn swap_quadrants(rows: &mut [Block; 8], side: usize, tops: [usize; 4], mask: u8) {
        for top in tops {
            let moved = (rows[top].halves_shr(side as u32) ^ rows[top + side]) & Block::splat(mask);
            rows[top + side] ^= moved;
            rows[top] ^= moved.halves_shl(side as u32);
        }
    }
    swap_quadrants(&mut rows, 1, [0, 2, 4, 6], 0x55);
    swap_quadrants(&mut rows, 2, [0, 1, 4, 5], 0x33);
    swap_quadrants(&mut rows, 4, [0, 1, 2, 3], 0x0f);
    rows
}
