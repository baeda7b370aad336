//! The probe-resistant encoding of the evaluator's input (section 2.3).
//!
//! A garbler that spoils one side of a transfer learns the evaluator's bit from whether it aborts.
//! So the transferred bits `y'` are random, and the input is masked with `E y'`, where every sum of
//! rows of `E` has at least `DISTANCE` ones. Fewer probes than that say nothing of the mask, and
//! so many go unnoticed with a chance of 2^-`DISTANCE`.
//!
//! That asks for the generator matrix of a code, and `E` is that of a shortened BCH code of length
//! 1,023. A longer input is cut into blocks.

use std::ops::BitXor;
use std::sync::LazyLock;

use crate::Secrets;

pub const DISTANCE: usize = 45;
const LENGTH: usize = 1023;
/// x^10 + x^3 + 1, which is primitive.
const MODULUS: u16 = 0x409;

/// The degree of the code's generator polynomial.
pub const PARITY_BITS: usize = 215;
pub const BLOCK_BITS: usize = LENGTH - PARITY_BITS;

/// Row `i` lists the terms of x^(`PARITY_BITS` + i) modulo the generator polynomial.
static ROWS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let generator = generator();
    assert_eq!(generator.len(), PARITY_BITS + 1);
    let mut remainder = generator[..PARITY_BITS].to_vec();
    let row = |_| {
        let terms = (0..PARITY_BITS as u8).filter(|&term| remainder[usize::from(term)] == 1);
        let terms = terms.collect();
        remainder.insert(0, 0);
        if remainder.pop() == Some(1) {
            remainder.iter_mut().zip(&generator).for_each(|(term, other)| *term ^= other);
        }
        terms
    };
    (0..BLOCK_BITS).map(row).collect()
});

/// How many transfers an input of so many bits takes.
pub fn encoded_len(bits: usize) -> usize {
    bits + PARITY_BITS * bits.div_ceil(BLOCK_BITS)
}

/// `E y'`, on bits or on labels.
pub fn decode<T>(encoded: &[T]) -> Secrets<T>
where
    T: Copy + BitXor<Output = T> + zeroize::Zeroize,
{
    let mut decoded = Secrets::new(Vec::with_capacity(encoded.len()));
    for block in encoded.chunks(LENGTH) {
        let (parity, own) = block.split_at(PARITY_BITS);
        decoded.extend(
            own.iter().zip(ROWS.iter()).map(|(&own, row)| {
                row.iter().fold(own, |sum, &term| sum ^ parity[usize::from(term)])
            }),
        );
    }
    decoded
}

/// The least binary polynomial with the roots α to α^(`DISTANCE` - 1), lowest term first.
fn generator() -> Vec<u16> {
    let is_root = |power: usize| (0..10).any(|i| (1..DISTANCE).contains(&((power << i) % LENGTH)));
    let (mut product, mut root) = (vec![1], 1);
    for power in 0..LENGTH {
        if is_root(power) {
            product.insert(0, 0);
            for term in 0..product.len() - 1 {
                product[term] ^= multiply(product[term + 1], root);
            }
        }
        root = multiply(root, 2);
    }
    product
}

/// In GF(2^10), where α is 2. The operands are public.
fn multiply(a: u16, b: u16) -> u16 {
    (0..10).rev().fold(0, |sum, bit| (sum << 1) ^ ((sum >> 9) * MODULUS) ^ ((b >> bit & 1) * a))
}
