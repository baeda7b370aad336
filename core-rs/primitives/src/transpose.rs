use crate::Block;

/// Transposes a bit matrix of 128 rows, each of `n` blocks. Bit `j` of `rows[i * n + k]` becomes
/// bit `i` of `columns[128 * k + j]`.
pub fn transpose(rows: &[Block], columns: &mut [Block]) {
    assert!(rows.len() == columns.len() && rows.len().is_multiple_of(128));
    let width = rows.len() / 128;
    for (k, square) in columns.as_chunks_mut::<128>().0.iter_mut().enumerate() {
        for i in 0..64 {
            let (top, bottom) = (rows[i * width + k].halves(), rows[(i + 64) * width + k].halves());
            square[i] = Block::from_halves([top[0], bottom[0]]);
            square[i + 64] = Block::from_halves([top[1], bottom[1]]);
        }
        swap_quadrants::<32>(square);
        swap_quadrants::<16>(square);
        swap_quadrants::<8>(square);
        swap_quadrants::<4>(square);
        swap_quadrants::<2>(square);
        swap_quadrants::<1>(square);
    }
}

/// Eklundh's step: in every square of side `2 * SIDE`, swaps the two quadrants off the diagonal.
#[inline(always)]
fn swap_quadrants<const SIDE: usize>(square: &mut [Block; 128]) {
    let mask = Block::from_halves([u64::MAX / ((1 << SIDE) + 1); 2]);
    for rows in square.chunks_exact_mut(2 * SIDE) {
        let (top, bottom) = rows.split_at_mut(SIDE);
        for (top, bottom) in top.iter_mut().zip(bottom) {
            let difference = (top.halves_shr(SIDE as u32) ^ *bottom) & mask;
            *bottom ^= difference;
            *top ^= difference.halves_shl(SIDE as u32);
        }
    }
}
