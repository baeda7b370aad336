//! The test that turns a batch of raw kits into kits.
//!
//! The verifier's one freedom is to commit to `σ + ε`, for an ε that it knows. To compare two kits,
//! both parties open `n = r + r'`. Then `Q(r) + Q(r') + B(n, r') + Q(n)` is shared, and is `ε + ε'`.
//! The second kit is spent on that. A seed that the prover sends after the commitments says which
//! kits are compared.
//!
//! - S-boxes are shuffled into N + 1 buckets of four. The first bucket's kits are compared with the
//!   kit of all zeros. Each other bucket's first kit is compared with its three others, and kept.
//!   Errors pass only if they fill whole buckets, at best with chance N / C(4N + 4, 4).
//! - GHASH's kits come in pairs. The first, scaled by a random χ, is compared with the second, and
//!   kept. An error passes only if `χ·ε = ε'`.

use jurat_primitives::{Block, Prg, parallel};

use super::shape::Shape;
use super::tower::{Open, TOWER};
use super::{Role, Word, bits_at, field, sum, tower, widen};
use crate::ot::Secrets;
use crate::shared::{MacHash, low_bits};

/// With fewer kits in a batch of S-boxes, errors would pass with a chance above 2^-40 (rule P19).
pub const MIN_SBOXES: usize = 5000;
/// Comparisons that are hashed on their own, so that threads can share them. Their bits fill bytes.
const COMPARISONS_A_HASH: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Sbox,
    Product,
}

impl Kind {
    pub fn shape(self) -> &'static Shape {
        match self {
            Self::Sbox => &tower::SHAPE,
            Self::Product => &field::SHAPE,
        }
    }
}

/// What a batch makes, and from how many raw kits. That is a multiple of 8.
#[derive(Clone, Copy)]
pub struct Size {
    pub kind: Kind,
    pub raw: usize,
}

impl Size {
    pub fn sboxes(kits: usize) -> Self {
        Self { kind: Kind::Sbox, raw: (4 * kits.max(MIN_SBOXES) + 4).next_multiple_of(8) }
    }

    pub fn products(kits: usize) -> Self {
        Self { kind: Kind::Product, raw: (2 * kits).next_multiple_of(8) }
    }

    /// The bits of every `n`.
    pub fn opened_bits(self) -> usize {
        let comparisons = match self.kind {
            Kind::Sbox => self.raw / 4 * 3 + 1,
            Kind::Product => self.raw / 2,
        };
        comparisons * self.kind.shape().operand_bits
    }
}

/// A uniform order of `count` raw kits. Each four in it are a bucket.
pub fn shuffle(seed: [u8; 32], count: usize) -> Vec<usize> {
    let (mut prg, mut order) = (Prg::new(seed), Vec::from_iter(0..count));
    for last in 1..count {
        // Over a batch, rounding changes an order's chance by a factor below 1 + 2^-33.
        let other = (u128::from(u64::from_le_bytes(prg.bytes())) * (last as u128 + 1)) >> 64;
        order.swap(last, other as usize);
    }
    order
}

/// A batch whose seed is known.
pub struct Test {
    pub kind: Kind,
    width: usize,
    raw: Secrets<Word>,
    /// The zero kit, or the scaled ones. They are numbered after the raw kits.
    derived: Secrets<Word>,
    comparisons: Vec<[usize; 2]>,
    kept: Vec<usize>,
}

impl Test {
    pub fn new(kind: Kind, raw: Secrets<Word>, seed: [u8; 32]) -> Self {
        let width = kind.shape().width();
        let count = raw.len() / width;
        let (derived, comparisons, kept) = match kind {
            Kind::Sbox => {
                let order = shuffle(seed, count);
                let (first, buckets) = (&order[..4], order[4..].as_chunks().0);
                let opened = first.iter().map(|&kit| [count, kit]);
                let others = buckets.iter().flat_map(|&[a, b, c, d]| [[a, b], [a, c], [a, d]]);
                let kept = buckets.iter().map(|bucket| bucket[0]).collect();
                (vec![0; width], opened.chain(others).collect(), kept)
            }
            Kind::Product => {
                let chi = Prg::new(seed).block().to_u128();
                let scaled = raw.chunks(2 * width).map(|pair| field::scaled(pair, chi));
                let scaled = scaled.collect::<Vec<_>>().into_flattened().into_flattened();
                let comparisons = (0..count / 2).map(|i| [count + i, 2 * i + 1]).collect();
                (scaled, comparisons, (0..count).step_by(2).collect())
            }
        };
        Self { kind, width, raw, derived: derived.into(), comparisons, kept }
    }

    /// This party's shares of every `n`, packed.
    pub fn shares(&self) -> Vec<u8> {
        self.in_parts(|_, comparisons| low_bits(&self.masked(comparisons))).concat()
    }

    /// Hashes of the verifier's MACs on its shares of every `n`, and on its shares of zero. The
    /// prover's are the same if the shares of `n` are the committed ones, and the zeros are zeros.
    pub fn hashes(&self, role: &Role, provers: &[u8], verifiers: &[u8]) -> Vec<[u8; 32]> {
        let opened = sum(provers, verifiers);
        self.in_parts(|first, comparisons| {
            let at = first * self.kind.shape().operand_bits / 8;
            let masked = self.masked(comparisons);
            let zeros = self.zeros(comparisons, &opened[at..], role.one());
            let mut hash = MacHash::default();
            match role {
                Role::Prover(delta) => {
                    hash.add_keys(delta, &masked, &verifiers[at..]);
                    hash.add_keys(delta, &zeros, &Secrets::new(low_bits(&zeros)));
                }
                Role::Verifier => {
                    hash.add_macs(&masked);
                    hash.add_macs(&zeros);
                }
            }
            hash.finish().into()
        })
    }

    /// The kits that the test does not spend.
    pub fn kept(&self) -> impl Iterator<Item = &[Word]> {
        self.kept.iter().map(|&index| self.kit(index))
    }

    fn in_parts<R: Send>(&self, work: impl Fn(usize, &[[usize; 2]]) -> R + Send + Sync) -> Vec<R> {
        let parts = Vec::from_iter(self.comparisons.chunks(COMPARISONS_A_HASH));
        parallel::map(parts.len(), |part| work(part * COMPARISONS_A_HASH, parts[part]))
    }

    #[inline(always)]
    fn kit(&self, index: usize) -> &[Word] {
        let at = index * self.width;
        match at.checked_sub(self.raw.len()) {
            None => &self.raw[at..][..self.width],
            Some(at) => &self.derived[at..][..self.width],
        }
    }

    /// Each `r + r'`.
    fn masked(&self, comparisons: &[[usize; 2]]) -> Secrets<Block> {
        let bits = self.kind.shape().operand_bits;
        let mut masked = Secrets::new(Vec::with_capacity(bits * comparisons.len()));
        for &[first, second] in comparisons {
            masked.extend(add(&self.kit(first)[..bits], self.kit(second)));
        }
        masked
    }

    /// Each `Q(r) + Q(n + r')`.
    fn zeros(&self, comparisons: &[[usize; 2]], opened: &[u8], one: Word) -> Secrets<Block> {
        let (shape, tower) = (self.kind.shape(), &*TOWER);
        let mut zeros = Secrets::new(Vec::with_capacity(shape.product_bits * comparisons.len()));
        for (i, &[first, second]) in comparisons.iter().enumerate() {
            let (products, kit) = (&self.kit(first)[shape.operand_bits..], self.kit(second));
            match self.kind {
                Kind::Sbox => {
                    let n = bits_at(opened, i * tower::OPERAND_BITS, tower::OPERAND_BITS);
                    let open = Open { kit: &kit.as_chunks().0[0], n, one };
                    zeros.extend(add(products, &tower.products(open)));
                }
                Kind::Product => zeros.extend(add(products, &field::product(kit, opened, i, one))),
            }
        }
        zeros
    }
}

#[inline(always)]
fn add(left: &[Word], right: &[Word]) -> impl Iterator<Item = Block> {
    left.iter().zip(right).map(|(left, right)| widen(left ^ right))
}
