//! One level of many GGM trees. A node's children are the start of the ChaCha8 stream that it keys.

use crate::{Block, kernels};

const NO_SALT: Block = Block::from_bytes(*b"jurat ggm expand");

/// Writes the two children of `parents[i]` to `children[2i]` and `children[2i + 1]`.
pub fn expand(parents: &[Block], children: &mut [Block]) {
    expand_salted(NO_SALT, parents, children);
}

/// Like [`expand`], with the public `salt` as the upper half of the key. One guess can be tested
/// against all hidden nodes that share a salt, so give each its own.
pub fn expand_salted(salt: Block, parents: &[Block], children: &mut [Block]) {
    assert_eq!(children.len(), 2 * parents.len());
    (kernels::best().expand2)(salt, parents, children.as_chunks_mut().0);
}

/// Writes four children of `parents[i]` to `children[4i..4i + 4]`, for about the cost of
/// [`expand`]. The first two are those of [`expand`], so give a node to only one of them.
pub fn expand4(parents: &[Block], children: &mut [Block]) {
    assert_eq!(children.len(), 4 * parents.len());
    (kernels::best().expand4)(NO_SALT, parents, children.as_chunks_mut().0);
}
