//! GF(2^128) modulo x^128 + x^7 + x^2 + x + 1, where bit `i` of a block is the coefficient of x^i.
//! Time depends on no operand, except the coefficients that a function calls public.

use crate::{Block, Prg, kernels, parallel};

/// `a * b`. For many products, [`mul_many`] and [`dot`] are faster.
pub fn mul(a: Block, b: Block) -> Block {
    (kernels::best().mul)(a, b)
}

/// `a[i] *= b[i]`.
pub fn mul_many(a: &mut [Block], b: &[Block]) {
    assert_eq!(a.len(), b.len());
    (kernels::best().mul_many)(a, b);
}

/// The sum of `a[i] * b[i]`.
pub fn dot(a: &[Block], b: &[Block]) -> Block {
    assert_eq!(a.len(), b.len());
    (kernels::best().dot)(a, b)
}

/// The sum of `x^i * blocks[i]`.
pub fn pack(blocks: &[Block; 128]) -> Block {
    let sum = blocks.iter().rev().fold(0, |sum, block| times_x(sum) ^ block.to_u128());
    Block::from_u128(sum)
}

/// The sums of `chi[i] * a[i] * b[i]` and of `chi[i] * c[i]`, where `chi` is the next `a.len()`
/// blocks of `prg`. They must be public: memory is indexed by them.
pub fn fold_products(prg: &mut Prg, a: &[Block], b: &[Block], c: &[Block]) -> (Block, Block) {
    assert!(a.len() == b.len() && a.len() == c.len());
    let sums = in_tasks(prg, a.len(), |prg, range| {
        (kernels::best().fold_products)(prg, &a[range.clone()], &b[range.clone()], &c[range])
    });
    sums.into_iter().fold(Default::default(), |total, sum| (total.0 ^ sum.0, total.1 ^ sum.1))
}

/// Cuts `terms` into a range for each thread, and gives each its own part of the stream.
fn in_tasks<R: Send>(
    prg: &mut Prg,
    terms: usize,
    sum: impl Fn(&mut Prg, std::ops::Range<usize>) -> R + Send + Sync,
) -> Vec<R> {
    let tasks = kernels::best().tasks_for(terms);
    if tasks < 2 {
        return vec![sum(prg, 0..terms)];
    }
    let step = terms.div_ceil(tasks);
    let sums = parallel::map(tasks, |task| {
        sum(&mut prg.ahead(task * step), task * step..terms.min((task + 1) * step))
    });
    *prg = prg.ahead(terms);
    sums
}

#[inline(always)]
pub(crate) const fn times_x(a: u128) -> u128 {
    (a << 1) ^ ((a >> 127).wrapping_neg() & 0x87)
}
