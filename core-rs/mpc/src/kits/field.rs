//! A product in GHASH's field as a kit: `r = (u, v)` and `Q(r) = u·v`, in 2,187 terms.

use std::sync::LazyLock;

use jurat_circuits::ghash::{self, Element};
use jurat_primitives::{Block, gf128};

use super::Word;
use super::shape::{Product, Shape, karatsuba};

pub const OPERAND_BITS: usize = 256;
pub const WIDTH: usize = OPERAND_BITS + 128;

pub static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    let bases: [_; 7] = std::array::from_fn(|level| [1, 1 << (1 << level)]);
    let terms = &karatsuba(&bases, mul);
    Shape::new(OPERAND_BITS, 128, &[Product { terms, operands: [0, 128], result: 0 }])
});

fn mul(x: u128, y: u128) -> u128 {
    gf128::mul(Block::from_u128(x), Block::from_u128(y)).to_u128()
}

fn parts(kit: &[Word]) -> [&Element<Word>; 3] {
    std::array::from_fn(|i| &kit.as_chunks().0[i])
}

/// Shares of `Q(n + r)`, for the `index`th `n` of those packed in `opened`.
pub fn product(kit: &[Word], opened: &[u8], index: usize, one: Word) -> Element<Word> {
    let [u, v, uv] = parts(kit);
    let [n_u, n_v] = [0, 1].map(|i| u128::from_le_bytes(opened.as_chunks().0[2 * index + i]));
    let (cross, constant) = (ghash::combine([(n_u, v), (n_v, u), (1, uv)]), mul(n_u, n_v));
    std::array::from_fn(|i| cross[i] ^ (constant >> i) as Word & one)
}

/// The kit `(χ·u, v)` with `χ·u·v`. An error in the product is multiplied by χ too.
pub fn scaled(kit: &[Word], chi: u128) -> [Element<Word>; 3] {
    let [u, v, uv] = parts(kit);
    [ghash::combine([(chi, u)]), *v, ghash::combine([(chi, uv)])]
}
