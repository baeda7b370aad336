//! GGM trees of which the receiver learns every leaf but one, from one random transfer a level.
//!
//! The first transfer's two keys are the root's children, so that level costs no bytes. Each later
//! one masks the sums of the level's left and right nodes. The receiver gets one sum, and its
//! missing leaf, the hole, lies on the other side.
//!
//! Any node on the path to a hole would give the hole away, and the receiver can test a guess of
//! one against its known child. So each level of each tree is expanded under a salt of its own:
//! a guess then serves for one node, and not for those of all trees and sessions at once.

use jurat_primitives::{Block, ggm};
use subtle::{ConditionallySelectable, ConstantTimeEq};

use super::{Domain, Secrets};

/// What both parties know of a set of trees.
#[derive(Clone, Copy)]
pub(super) struct TreeShape {
    depth: usize,
    salt: Block,
}

impl TreeShape {
    pub fn new(domain: &Domain, depth: usize) -> Self {
        Self { depth, salt: Block::from_bytes(domain.child("tree salt").hash(0, &[])) }
    }
}

/// The sender's trees.
pub(super) struct FullTrees {
    pub shape: TreeShape,
    /// `depth` pairs for each tree, from the top down.
    pub keys: Secrets<[Block; 2]>,
}

impl FullTrees {
    /// Fills `leaves` with whole trees, from tree `first` on.
    pub fn leaves(&self, first: usize, leaves: &mut [Block]) {
        let top = |tree: usize| self.keys[(first + tree) * self.shape.depth];
        descend(self.shape, first, leaves, top, |_, _, _| ());
    }

    /// Like [`Self::leaves`], and returns the `depth - 1` masked pairs of sums of each tree.
    pub fn leaves_and_sums(&self, first: usize, leaves: &mut [Block]) -> Vec<[Block; 2]> {
        let depth = self.shape.depth;
        let key = |tree: usize, level: usize| self.keys[(first + tree) * depth + level];
        let mut masked = vec![[Block::ZERO; 2]; (leaves.len() >> depth) * (depth - 1)];
        let mask_sums = |tree: usize, level: usize, nodes: &mut [Block]| {
            let ([left, right], key) = (side_sums(nodes), key(tree, level));
            masked[tree * (depth - 1) + level - 1] = [left ^ key[0], right ^ key[1]];
        };
        descend(self.shape, first, leaves, |tree| key(tree, 0), mask_sums);
        masked
    }
}

/// The receiver's trees.
pub(super) struct PuncturedTrees {
    shape: TreeShape,
    holes: Secrets<u16>,
    /// For each tree and level, the sum of the nodes on the side away from the hole.
    sums: Secrets<Block>,
}

impl PuncturedTrees {
    /// `keys` are those received by choosing the complement of each hole's bits, highest first.
    pub fn new(
        shape: TreeShape,
        holes: Secrets<u16>,
        mut keys: Secrets<Block>,
        masked: &[[Block; 2]],
    ) -> Self {
        let depth = shape.depth;
        let trees = keys.chunks_mut(depth).zip(masked.chunks(depth - 1)).zip(holes.iter());
        for ((keys, masked), &hole) in trees {
            for level in 1..depth {
                keys[level] ^=
                    Block::select(masked[level - 1], sibling(hole, depth, level) & 1 == 1);
            }
        }
        Self { shape, holes, sums: keys }
    }

    pub fn holes(&self) -> &[u16] {
        &self.holes
    }

    /// Fills `leaves` with whole trees, from tree `first` on. Each hole holds a meaningless value.
    pub fn leaves(&self, first: usize, leaves: &mut [Block]) {
        let depth = self.shape.depth;
        let sum = |tree: usize, level: usize| self.sums[(first + tree) * depth + level];
        // The path to the hole is expanded like any other, from a wrong value. Only one node off
        // that path is then wrong on each level, and by as much as the sum of its side.
        let repair = |tree: usize, level: usize, nodes: &mut [Block]| {
            let sibling = sibling(self.holes[first + tree], depth, level);
            let error = Block::select(side_sums(nodes), sibling & 1 == 1) ^ sum(tree, level);
            add_at(nodes, sibling, error);
        };
        descend(self.shape, first, leaves, |tree| [sum(tree, 0); 2], repair);
    }
}

/// Expands many trees level by level, and shows `visit` each tree's nodes below level 0.
fn descend(
    TreeShape { depth, salt }: TreeShape,
    first: usize,
    leaves: &mut [Block],
    top: impl Fn(usize) -> [Block; 2],
    mut visit: impl FnMut(usize, usize, &mut [Block]),
) {
    let trees = leaves.len() >> depth;
    let mut scratch = Secrets::new(vec![Block::ZERO; leaves.len() / 2]);
    let (mut parents, mut children) = (&mut scratch[..], leaves);
    if depth % 2 == 1 {
        std::mem::swap(&mut parents, &mut children);
    }
    for (tree, pair) in parents[..2 * trees].as_chunks_mut().0.iter_mut().enumerate() {
        *pair = top(tree);
    }
    for level in 1..depth {
        let nodes = &mut children[..trees << (level + 1)];
        for (tree, nodes) in nodes.chunks_mut(2 << level).enumerate() {
            let place = Block::from_halves([(first + tree) as u64, level as u64]);
            ggm::expand_salted(salt ^ place, &parents[tree << level..][..1 << level], nodes);
            visit(tree, level, nodes);
        }
        std::mem::swap(&mut parents, &mut children);
    }
}

/// The node beside the path to `hole`, on a level of `2 << level` nodes.
fn sibling(hole: u16, depth: usize, level: usize) -> u16 {
    (hole >> (depth - 1 - level)) ^ 1
}

fn side_sums(nodes: &[Block]) -> [Block; 2] {
    let pairs = nodes.as_chunks::<2>().0.iter();
    pairs.fold([Block::ZERO; 2], |[left, right], pair| [left ^ pair[0], right ^ pair[1]])
}

pub(super) fn sum(blocks: &[Block]) -> Block {
    blocks.iter().fold(Block::ZERO, |sum, block| sum ^ *block)
}

/// The hole's position is secret, so it is reached by masks: one for each group of this many
/// blocks, and one for each place within a group.
const GROUP: usize = 16;

/// `blocks[index] ^= value` in constant time.
pub(super) fn add_at(blocks: &mut [Block], index: u16, value: Block) {
    let spread = place_masks(index).map(|mask| mask & value);
    for (blocks, group) in blocks.chunks_mut(GROUP).zip(0..) {
        let mask = mask_if_equal(group, index / GROUP as u16);
        blocks.iter_mut().zip(&spread).for_each(|(block, value)| *block ^= *value & mask);
    }
}

/// `blocks[index]` in constant time.
pub(super) fn read_at(blocks: &[Block], index: u16) -> Block {
    let mut found = [Block::ZERO; GROUP];
    for (blocks, group) in blocks.chunks(GROUP).zip(0..) {
        let mask = mask_if_equal(group, index / GROUP as u16);
        found.iter_mut().zip(blocks).for_each(|(found, block)| *found ^= *block & mask);
    }
    found.into_iter().zip(place_masks(index)).fold(Block::ZERO, |sum, (a, b)| sum ^ (a & b))
}

fn place_masks(index: u16) -> [Block; GROUP] {
    std::array::from_fn(|place| mask_if_equal(place as u16, index % GROUP as u16))
}

fn mask_if_equal(a: u16, b: u16) -> Block {
    Block::from_halves([u64::conditional_select(&0, &u64::MAX, a.ct_eq(&b)); 2])
}
