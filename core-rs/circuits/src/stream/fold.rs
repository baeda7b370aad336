//! A fingerprint of the symbols that an automaton marks, which does not tell where they stood.
//!
//! The fold of s₁ … sₙ is rⁿ + s₁rⁿ⁻¹ + … + sₙ in GF(2^64), by Horner's rule. Two different sequences
//! of at most n symbols have the same fold for at most n values of r. So r must be chosen at random
//! after both are fixed.
//!
//! Elements are held in the basis 1, r, …, r⁶³. There a product with r is a shift, and takes about 32
//! XORs in place of 2,000.

use super::{Signal, Step};

/// The width of a fold, and the most bits in a symbol.
pub const FOLD_BITS: usize = 64;

/// The field's modulus is x⁶⁴ + x⁴ + x³ + x + 1.
const MODULUS: u64 = 0b1_1011;

/// The fold for one value of r.
#[derive(Clone, Debug)]
pub struct Fold {
    /// The coordinates of r⁶⁴.
    overflow: u64,
    /// The coordinates of xⁱ, which is what bit i of a symbol stands for.
    symbol_bits: [u64; FOLD_BITS],
}

impl Fold {
    /// The fold of no symbols.
    pub const EMPTY: u64 = 1;

    /// `None` if the powers of `r` do not span the field, as for one value in 2^32.
    pub fn new(r: u64) -> Option<Self> {
        // Gaussian elimination. Row i comes to hold xⁱ, beside its coordinates.
        let (mut rows, mut power) = (Vec::new(), 1);
        for at in 0..FOLD_BITS {
            rows.push((power, 1u64 << at));
            power = multiply(power, r);
        }
        for column in 0..FOLD_BITS {
            let pivot = (column..FOLD_BITS).find(|&row| rows[row].0 >> column & 1 == 1)?;
            rows.swap(column, pivot);
            let pivot = rows[column];
            for (at, row) in rows.iter_mut().enumerate() {
                if at != column && row.0 >> column & 1 == 1 {
                    *row = (row.0 ^ pivot.0, row.1 ^ pivot.1);
                }
            }
        }
        let symbol_bits = std::array::from_fn(|at| rows[at].1);
        Some(Self { overflow: coordinates(&symbol_bits, power), symbol_bits })
    }

    /// A fixed r. It serves to count gates, which do not depend on r, and to rehearse a proof.
    pub fn for_rehearsal() -> Self {
        Self::new(0x9e37_79b9_7f4a_7c15).expect("this value spans the field")
    }

    /// Appends public symbols to the sequence whose fold is `fold`.
    pub fn extend(&self, fold: u64, symbols: impl IntoIterator<Item = u64>) -> u64 {
        symbols.into_iter().fold(fold, |fold, symbol| {
            (fold << 1) ^ ((fold >> 63) * self.overflow) ^ coordinates(&self.symbol_bits, symbol)
        })
    }

    /// Appends `symbol` if `marked` is set: 64 ANDs. The register holds the fold plus [`Self::EMPTY`],
    /// so that it can start at zero, and `restart` takes it back there for 64 more.
    pub fn absorb<'a>(
        &self,
        step: &'a Step,
        register: &'static str,
        symbol: &[Signal<'a>],
        marked: Signal<'a>,
        restart: Signal<'a>,
    ) {
        self.absorb_each(step, register, &[(symbol, marked)], restart);
    }

    /// Appends each of several symbols that is marked, in one step: 64 ANDs for each.
    pub fn absorb_each<'a>(
        &self,
        step: &'a Step,
        register: &'static str,
        symbols: &[(&[Signal<'a>], Signal<'a>)],
        restart: Signal<'a>,
    ) {
        let mut fold = step.get_word(register, FOLD_BITS);
        fold[0] = !fold[0];
        for &(symbol, marked) in symbols {
            fold = self.append(step, &fold, symbol, marked);
        }
        fold[0] = !fold[0];
        step.set_word(register, fold.into_iter().map(|bit| bit & !restart).collect::<Vec<_>>());
    }

    fn append<'a>(
        &self,
        step: &'a Step,
        fold: &[Signal<'a>],
        symbol: &[Signal<'a>],
        marked: Signal<'a>,
    ) -> Vec<Signal<'a>> {
        let sum = |terms: &[Signal<'a>], vectors: &[u64], at: usize| {
            let used = terms.iter().zip(vectors).filter(|(_, vector)| *vector >> at & 1 == 1);
            step.one_of(used.map(|(&term, _)| term))
        };
        let next = (0..FOLD_BITS).map(|at| {
            let shifted = at.checked_sub(1).map_or(step.constant(false), |below| fold[below]);
            // In groups of four there are few different sums, and each is built once.
            let groups = symbol.chunks(4).zip(self.symbol_bits.chunks(4));
            let added = step.one_of(groups.map(|(terms, vectors)| sum(terms, vectors, at)));
            let appended = shifted ^ sum(&fold[63..], &[self.overflow], at) ^ added;
            marked.select(appended, fold[at])
        });
        next.collect()
    }

    /// What a register of [`Self::absorb`] holds when its fold is `fold`.
    pub fn register_bits(fold: u64) -> Vec<bool> {
        crate::bits::from_bytes(&(fold ^ Self::EMPTY).to_le_bytes())
    }
}

fn coordinates(basis: &[u64; FOLD_BITS], mut element: u64) -> u64 {
    let mut sum = 0;
    while element != 0 {
        sum ^= basis[element.trailing_zeros() as usize];
        element &= element - 1;
    }
    sum
}

fn multiply(a: u64, b: u64) -> u64 {
    (0..FOLD_BITS).rev().fold(0, |product: u64, at| {
        (product << 1) ^ ((product >> 63) * MODULUS) ^ ((b >> at & 1) * a)
    })
}

#[test]
fn a_fold_is_horners_rule_in_the_field() {
    let (r, symbols) = (0x0123_4567_89ab_cdef, (0..200).map(|at| at * 0x0001_0f0f_3355));
    let fold = Fold::new(r).unwrap();
    let expected = symbols.clone().fold(1, |sum, symbol| multiply(sum, r) ^ symbol);
    assert_eq!(fold.extend(Fold::EMPTY, symbols), coordinates(&fold.symbol_bits, expected));
    assert!(Fold::new(0).is_none() && Fold::new(1).is_none());
}
