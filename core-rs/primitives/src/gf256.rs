//! The AES field inside GF(2^128): a byte's bit `i` stands for `alpha^i`, where alpha is a root of
//! x^8 + x^4 + x^3 + x + 1. Sums and products of bytes carry over to their lifts.

use crate::gf128::times_x;
use crate::{Block, kernels, parallel};

/// The least of the eight roots.
const ALPHA: u128 = 0x053d8555a9979a1ca13fe8ac5560ce0d;

/// `alpha^0` to `alpha^14`.
pub(crate) const POWERS: [Block; 15] = {
    let mut powers = [Block::ONE; 15];
    let mut i = 1;
    while i < 15 {
        let (mut product, mut bit) = (0, 128);
        while bit > 0 {
            bit -= 1;
            product = times_x(product) ^ ((ALPHA >> bit & 1) * powers[i - 1].to_u128());
        }
        powers[i] = Block::from_u128(product);
        i += 1;
    }
    powers
};

/// The element that stands for `byte`, in constant time.
#[inline]
pub fn lift(byte: u8) -> Block {
    // The compiler must not know that the masks are all ones or zero, or it branches on them.
    let one = std::hint::black_box(1);
    (0..8).fold(Block::ZERO, |sum, i| {
        let mask = (u64::from(byte) >> i & one).wrapping_neg();
        sum ^ (POWERS[i] & Block::from_halves([mask; 2]))
    })
}

/// From the MACs or keys `m` of a byte's bits, least significant first, those of the lifted byte
/// and of its square: the sums of `alpha^i * m[i]` and of `alpha^(2i) * m[i]`.
pub fn lift_macs(bytes: &[[Block; 8]], plain: &mut [Block], squared: &mut [Block]) {
    assert!(bytes.len() == plain.len() && bytes.len() == squared.len());
    let kernels = kernels::best();
    let tasks = kernels.tasks_for(2 * bytes.len());
    if tasks < 2 {
        return (kernels.lift_macs)(bytes, plain, squared);
    }
    let step = bytes.len().div_ceil(tasks);
    let mut parts: Vec<_> = plain.chunks_mut(step).zip(squared.chunks_mut(step)).collect();
    parallel::for_each_chunk(&mut parts, 1, |task, part| {
        let (plain, squared) = &mut part[0];
        (kernels.lift_macs)(&bytes[task * step..][..plain.len()], plain, squared);
    });
}
