//! GCM's tag (NIST SP 800-38D) of public data under a secret hash key `H`. In GF(2^128),
//!
//! ```text
//! T = AES_K(J0) + X_1·H^m + X_2·H^(m-1) + … + X_m·H
//! ```
//!
//! where `AES_K(J0)` is the record's `mask`, and the `X_i` are the blocks of the additional data,
//! the ciphertext and their lengths. With the powers of `H` on wires, `T` is linear, and so free.

use crate::cache::component;
use crate::{Bit, Builder, Machine, Wire};

/// Wire `i` is the coefficient of `x^i`.
pub type Element<W> = [W; 128];

/// The AND gates of one product.
pub const PRODUCT_ANDS: usize = 2187;

/// The hash key's powers, from the first.
pub struct Powers<W>(Vec<Element<W>>);

/// One product for each odd power above the first; squares are linear. Each of a product's factors
/// has half of its exponent's bits, so up to 510 powers are at most three products deep.
pub async fn powers<M: Machine>(
    m: &mut M,
    hash_key: &[M::Wire],
    count: usize,
) -> Result<Powers<M::Wire>, M::Error> {
    let mut powers = vec![reflect(hash_key); count];
    for depth in 0.. {
        let deep = |exponent: &usize| exponent.count_ones().next_power_of_two() == 1 << depth;
        let exponents: Vec<usize> = (1..=count).step_by(2).filter(deep).collect();
        if exponents.is_empty() {
            break;
        }
        if depth > 0 {
            let factors = exponents.iter().map(|&exponent| {
                let high = (0..exponent.count_ones() / 2).fold(exponent, |e, _| e & (e - 1));
                [powers[high - 1], powers[exponent - high - 1]]
            });
            let products = m.multiply(&factors.collect::<Vec<_>>()).await?;
            exponents.iter().zip(products).for_each(|(e, product)| powers[e - 1] = product);
        }
        for mut exponent in exponents {
            while 2 * exponent <= count {
                powers[2 * exponent - 1] = square(&powers[exponent - 1]);
                exponent *= 2;
            }
        }
    }
    Ok(Powers(powers))
}

/// A product by AND gates.
pub(crate) async fn multiply<M: Machine>(
    m: &mut M,
    factors: &[Element<M::Wire>; 2],
) -> Result<Element<M::Wire>, M::Error> {
    let product = component("polynomial product".into(), |b| {
        let (left, right) = (b.inputs(128), b.inputs(128));
        karatsuba(b, &left, &right)
    });
    Ok(reduce(m.run(&product, factors.as_flattened()).await?))
}

/// The sum of products with public factors, in which bit `i` is the coefficient of `x^i`.
pub fn combine<'a, W: Wire + 'a>(
    terms: impl IntoIterator<Item = (u128, &'a Element<W>)>,
) -> Element<W> {
    let mut polynomial = vec![W::default(); 255];
    for (factor, element) in terms {
        for shift in (0..128).filter(|i| factor >> i & 1 == 1) {
            for (sum, &coefficient) in polynomial[shift..].iter_mut().zip(element) {
                *sum = *sum ^ coefficient;
            }
        }
    }
    reduce(polynomial)
}

fn square<W: Wire>(element: &Element<W>) -> Element<W> {
    reduce(element.iter().flat_map(|&coefficient| [coefficient, W::default()]).collect())
}

/// How many powers a record needs, if its additional data fits one block.
pub const fn powers_needed(ciphertext_len: usize) -> usize {
    ciphertext_len.div_ceil(16) + 2
}

impl<W: Wire> Powers<W> {
    /// The 16 bytes of a GCM tag, given those of the record's mask.
    pub fn tag(&self, mask: &[W], aad: &[u8], ciphertext: &[u8]) -> Vec<W> {
        let lengths = [aad, ciphertext].map(|part| (8 * part.len() as u64).to_be_bytes());
        let blocks: Vec<&[u8]> =
            aad.chunks(16).chain(ciphertext.chunks(16)).chain([lengths.as_flattened()]).collect();
        let factors = blocks.iter().rev().map(|block| {
            let padded = std::array::from_fn(|i| block.get(i).copied().unwrap_or(0));
            u128::from_be_bytes(padded).reverse_bits()
        });
        let hash = combine(factors.zip(&self.0[..blocks.len()]));
        reflect(&hash).iter().zip(mask).map(|(&hash, &mask)| hash ^ mask).collect()
    }
}

/// GCM puts the lowest coefficient in each byte's highest bit.
fn reflect<W: Wire>(wires: &[W]) -> Element<W> {
    std::array::from_fn(|i| wires[i ^ 7])
}

/// Modulo x^128 + x^7 + x^2 + x + 1.
fn reduce<W: Wire>(mut polynomial: Vec<W>) -> Element<W> {
    for high in (128..polynomial.len()).rev() {
        for tap in [0, 1, 2, 7] {
            polynomial[high - 128 + tap] = polynomial[high - 128 + tap] ^ polynomial[high];
        }
    }
    std::array::from_fn(|i| polynomial[i])
}

fn karatsuba(b: &mut Builder, left: &[Bit], right: &[Bit]) -> Vec<Bit> {
    let half = left.len() / 2;
    if half == 0 {
        return vec![b.and(left[0], right[0])];
    }
    let ((left_low, left_high), (right_low, right_high)) =
        (left.split_at(half), right.split_at(half));
    let (low, high) = (karatsuba(b, left_low, right_low), karatsuba(b, left_high, right_high));
    let (left_sum, right_sum) =
        (b.xor_words(left_low, left_high), b.xor_words(right_low, right_high));
    let (cross, ends) = (karatsuba(b, &left_sum, &right_sum), b.xor_words(&low, &high));
    let mut product = [&low[..], &[Bit::ZERO], &high].concat();
    for (i, middle) in b.xor_words(&cross, &ends).into_iter().enumerate() {
        product[half + i] = b.xor(product[half + i], middle);
    }
    product
}
