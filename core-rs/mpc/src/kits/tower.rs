//! The AES S-box as a kit: six products in subfields of AES's field, in four layers.
//!
//! GF(4) has the basis (W, W²), GF(16) has (Z, Z⁴) over it, and GF(256) has (Y, Y¹⁶) over that.
//! Squares and constant factors are linear. To invert `a·Y + b·Y¹⁶`:
//!
//! | layer | opens | multiplies | which gives |
//! |---|---|---|---|
//! | 0 | a, b | a·b | the norm in GF(16), c·Z + d·Z⁴ = a·b + Y¹⁷(a + b)² |
//! | 1 | c, d | c·d | the inverse of its norm in GF(4), s = (c·d + Z⁵(c + d)²)² |
//! | 2 | s | s·d, s·c | the inverse of the first norm, w = s·d·Z + s·c·Z⁴ |
//! | 3 | w | w·b, w·a | the inverse, w·b·Y + w·a·Y¹⁶ |
//!
//! Q maps the 18 bits of (a, b, c, d, s, w) to the 18 of those products, in 36 terms. Here `n` is
//! an integer that holds the bits of `x + r` that are open so far. It is public.

use std::array::from_fn;
use std::ops::Range;
use std::sync::LazyLock;

use super::Word;
use super::shape::{Product, Shape, karatsuba};

pub const OPERAND_BITS: usize = 18;
pub const WIDTH: usize = 2 * OPERAND_BITS;

/// Where each operand begins in a kit.
const A: usize = 0;
const B: usize = 4;
const C: usize = 8;
const D: usize = 10;
const S: usize = 12;
const W: usize = 14;
/// The operand bits that each layer opens.
pub const LAYERS: [Range<usize>; 4] = [A..C, C..S, S..W, W..OPERAND_BITS];

/// Each product's two operands, and where it begins among the product bits.
type Places = ([usize; 2], usize);
const AB: Places = ([A, B], 0);
const CD: Places = ([C, D], 4);
const SD: Places = ([S, D], 6);
const SC: Places = ([S, C], 8);
const WB: Places = ([W, B], 10);
const WA: Places = ([W, A], 14);

/// (W, W²), (Z, Z⁴) and (Y, Y¹⁶), as bytes of AES's field.
const BASES: [[u128; 2]; 3] = [[0xbc, 0xbd], [0x5c, 0x5d], [0xfe, 0xff]];

pub static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    let [gf4, gf16] = [1, 2].map(|levels| {
        let terms = karatsuba(&BASES[..levels], mul).into_iter();
        terms.map(|(f, e)| (f, coordinates(1 << levels, e))).collect::<Vec<_>>()
    });
    let products = [(&gf16, AB), (&gf4, CD), (&gf4, SD), (&gf4, SC), (&gf16, WB), (&gf16, WA)];
    let products = products.map(|(terms, (operands, result))| Product { terms, operands, result });
    Shape::new(OPERAND_BITS, OPERAND_BITS, &products)
});

pub static TOWER: LazyLock<Tower> = LazyLock::new(|| Tower {
    gf4: Subfield::new(),
    gf16: Subfield::new(),
    from_aes: Linear::new(|byte| coordinates(8, byte)),
    to_aes: Linear::new(|inverse| {
        let byte = element(8, inverse) as u8;
        (0..5).fold(0, |sum, by| sum ^ byte.rotate_left(by)).into()
    }),
});

pub struct Tower {
    gf4: Subfield<2>,
    gf16: Subfield<4>,
    from_aes: Linear<8>,
    /// With the linear part of the S-box's affine map.
    to_aes: Linear<8>,
}

impl Tower {
    /// The operands of layer 0.
    pub fn input(&self, byte: [Word; 8]) -> [Word; 8] {
        self.from_aes.apply(byte)
    }

    /// The operands of a later layer, at the start of the result, given that all before it are open.
    pub fn operands(&self, layer: usize, open: Open<'_>) -> [Word; 4] {
        match layer {
            1 => self.gf16.norm(open, AB),
            // In a normal basis of GF(4), a square swaps the coordinates.
            2 => {
                let [low, high] = self.gf4.norm(open, CD);
                [high, low, 0, 0]
            }
            _ => bytemuck::cast([self.gf4.product(open, SD), self.gf4.product(open, SC)]),
        }
    }

    /// The S-box's result, once all layers are open.
    pub fn output(&self, open: Open<'_>) -> [Word; 8] {
        let inverse = bytemuck::cast([self.gf16.product(open, WB), self.gf16.product(open, WA)]);
        add(self.to_aes.apply(inverse), from_fn(|i| 0x63 >> i & open.one))
    }

    /// Shares of all of `Q(n + r)`.
    pub fn products(&self, open: Open<'_>) -> [Word; OPERAND_BITS] {
        let mut products = [0; OPERAND_BITS];
        for places in [AB, WB, WA] {
            products[places.1..][..4].copy_from_slice(&self.gf16.product(open, places));
        }
        for places in [CD, SD, SC] {
            products[places.1..][..2].copy_from_slice(&self.gf4.product(open, places));
        }
        products
    }
}

/// A kit, with what has been opened against it and this party's constant one.
#[derive(Clone, Copy)]
pub struct Open<'a> {
    pub kit: &'a [Word; WIDTH],
    pub n: usize,
    pub one: Word,
}

impl Open<'_> {
    #[inline(always)]
    fn words<const BITS: usize>(self, at: usize) -> [Word; BITS] {
        from_fn(|i| self.kit[at + i])
    }

    /// Shares of the operand `n + r`.
    #[inline(always)]
    fn operand<const BITS: usize>(self, at: usize) -> [Word; BITS] {
        add(self.words(at), from_fn(|i| (self.n >> (at + i)) as Word & self.one))
    }
}

struct Subfield<const BITS: usize> {
    /// Multiplication by each element.
    times: Vec<Linear<BITS>>,
    /// `x²` times the product of the next extension's basis, which is Z⁵ or Y¹⁷.
    scaled_square: Linear<BITS>,
}

impl<const BITS: usize> Subfield<BITS> {
    fn new() -> Self {
        let map =
            |f: &dyn Fn(u128) -> u128| Linear::new(|x| coordinates(BITS, f(element(BITS, x))));
        let [low, high] = BASES[BITS.ilog2() as usize];
        Self {
            times: (0..1 << BITS).map(|n| map(&|x| mul(element(BITS, n), x))).collect(),
            scaled_square: map(&|x| mul(mul(low, high), mul(x, x))),
        }
    }

    /// Shares of `x·y = n_x·y + n_y·r_x + r_x·r_y`.
    #[inline(always)]
    fn product(&self, open: Open<'_>, ([x, y], result): Places) -> [Word; BITS] {
        let times = |at: usize| &self.times[open.n >> at & ((1 << BITS) - 1)];
        let cross = add(times(x).apply(open.operand(y)), times(y).apply(open.words(x)));
        add(cross, open.words(OPERAND_BITS + result))
    }

    /// The norm of the next extension's element whose coordinates are this product's operands.
    #[inline(always)]
    fn norm(&self, open: Open<'_>, places: Places) -> [Word; BITS] {
        let sum = add(open.operand(places.0[0]), open.operand(places.0[1]));
        add(self.product(open, places), self.scaled_square.apply(sum))
    }
}

/// A public linear map, as columns whose entries are all zeros or all ones.
struct Linear<const BITS: usize>([[Word; BITS]; BITS]);

impl<const BITS: usize> Linear<BITS> {
    fn new(map: impl Fn(u128) -> u128) -> Self {
        let column = |image: u128| from_fn(|row| ((image >> row) as Word & 1).wrapping_neg());
        Self(from_fn(|i| column(map(1 << i))))
    }

    #[inline(always)]
    fn apply(&self, words: [Word; BITS]) -> [Word; BITS] {
        (0..BITS).fold([0; BITS], |sum, i| add(sum, from_fn(|row| self.0[i][row] & words[i])))
    }
}

#[inline(always)]
fn add<const BITS: usize>(left: [Word; BITS], right: [Word; BITS]) -> [Word; BITS] {
    from_fn(|i| left[i] ^ right[i])
}

/// The product of public elements of AES's field.
fn mul(x: u128, y: u128) -> u128 {
    (0..8).rfold(0, |sum, i| (sum << 1) ^ ((sum >> 7) * 0x11b) ^ ((y >> i & 1) * x))
}

/// The byte with these coordinates in the subfield of so many bits.
fn element(bits: usize, coordinates: u128) -> u128 {
    let half = bits / 2;
    if half == 0 {
        return coordinates & 1;
    }
    let [low, high] = BASES[half.ilog2() as usize];
    mul(element(half, coordinates), low) ^ mul(element(half, coordinates >> half), high)
}

fn coordinates(bits: usize, byte: u128) -> u128 {
    (0..1 << bits).find(|&x| element(bits, x) == byte).expect("an element of the subfield")
}
