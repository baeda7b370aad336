//! A quadratic map as Karatsuba's terms: `Q(v) = Σ f(v)·g(v)·e`, where `f` and `g` are sums of
//! operand bits, and `e` is a constant vector of product bits.

use std::collections::BTreeMap;

/// The terms `(f, e)` of a field's product, with `x·y = Σ f(x)·f(y)·e`. A sum is a mask of bits.
///
/// The field is a tower of extensions of degree two, and `bases` has the basis of each, the lowest
/// first. There, `(x₀l + x₁h)(y₀l + y₁h) = x₀y₀(l² + lh) + x₁y₁(h² + lh) + (x₀ + x₁)(y₀ + y₁)lh`.
pub fn karatsuba(bases: &[[u128; 2]], mul: fn(u128, u128) -> u128) -> Vec<(u128, u128)> {
    let Some((&[low, high], below)) = bases.split_last() else { return vec![(1, 1)] };
    let half = 1 << below.len();
    let factors = [mul(low, low ^ high), mul(high, low ^ high), mul(low, high)];
    let terms = karatsuba(below, mul).into_iter().flat_map(|(f, e)| {
        [f, f << half, f | f << half].into_iter().zip(factors.map(|factor| mul(e, factor)))
    });
    terms.collect()
}

/// One product of Q, with where its two operands and its result begin.
pub struct Product<'a> {
    pub terms: &'a [(u128, u128)],
    pub operands: [usize; 2],
    pub result: usize,
}

/// Q, arranged by its sums.
pub struct Shape {
    pub operand_bits: usize,
    pub product_bits: usize,
    pub sums: Vec<Sum>,
}

/// A sum `f` of operand bits, and the one or two terms that it is in.
pub struct Sum {
    pub bits: Vec<usize>,
    pub terms: Vec<Term>,
}

/// A term, as one of its two sums sees it.
pub struct Term {
    /// Which sum is `g`.
    pub other: usize,
    /// The product bits that `e` has.
    pub results: Vec<usize>,
    /// The operand bit that `g` is, if it is one bit and no earlier term has it for its `g`.
    pub defines: Option<usize>,
}

impl Shape {
    pub fn new(operand_bits: usize, product_bits: usize, products: &[Product<'_>]) -> Self {
        let (mut sums, mut places) = (Vec::<Sum>::new(), BTreeMap::new());
        let mut defined = vec![false; operand_bits];
        for product in products {
            for &(mask, e) in product.terms {
                let [x, y] = product.operands.map(|at| {
                    *places.entry((at, mask)).or_insert_with(|| {
                        sums.push(Sum { bits: set_bits(mask, at), terms: Vec::new() });
                        sums.len() - 1
                    })
                });
                for (own, other) in [(x, y), (y, x)] {
                    let defines = match sums[other].bits[..] {
                        [bit] if !std::mem::replace(&mut defined[bit], true) => Some(bit),
                        _ => None,
                    };
                    let results = set_bits(e, product.result);
                    sums[own].terms.push(Term { other, results, defines });
                }
            }
        }
        // A term's mask is a bit of its sum's hash, which has two.
        assert!(sums.iter().all(|sum| sum.terms.len() <= 2) && !defined.contains(&false));
        Self { operand_bits, product_bits, sums }
    }

    /// The shared bits of a kit.
    pub fn width(&self) -> usize {
        self.operand_bits + self.product_bits
    }

    /// How many `t` the prover sends for a raw kit.
    pub fn sent_bits(&self) -> usize {
        self.sums.iter().map(|sum| sum.terms.len()).sum::<usize>() - self.operand_bits
    }
}

fn set_bits(mut mask: u128, offset: usize) -> Vec<usize> {
    let mut bits = Vec::new();
    while mask != 0 {
        bits.push(offset + mask.trailing_zeros() as usize);
        mask &= mask - 1;
    }
    bits
}
