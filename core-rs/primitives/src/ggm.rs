//! One level of many GGM trees. A node's children are the start of the ChaCha8 stream that it keys.

use crate::{Block, kernels};

/// Writes the two children of `parents[i]` to `children[2i]` and `children[2i + 1]`. The public
/// `salt` is the upper half of the key. One guess can be tested against all hidden nodes that share
/// a salt, so give each its own.
pub fn expand_salted(salt: Block, parents: &[Block], children: &mut [Block]) {
    assert_eq!(children.len(), 2 * parents.len());
    (kernels::best().expand2)(salt, parents, children.as_chunks_mut().0);
}
