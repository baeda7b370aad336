//! One level of many GGM trees. A node's children are the start of the ChaCha8 stream that it keys.

use crate::{Block, kernels};

/// Writes the two children of `parents[i]` to `children[2i]` and `children[2i + 1]`.
pub fn expand(parents: &[Block], children: &mut [Block]) {
    assert_eq!(children.len(), 2 * parents.len());
    (kernels::best().expand2)(parents, children.as_chunks_mut().0);
}

/// Writes four children of `parents[i]` to `children[4i..4i + 4]`, for about the cost of
/// [`expand`]. The first two are those of [`expand`], so give a node to only one of them.
pub fn expand4(parents: &[Block], children: &mut [Block]) {
    assert_eq!(children.len(), 4 * parents.len());
    (kernels::best().expand4)(parents, children.as_chunks_mut().0);
}
