//! Blocks, generators, hashes and field kernels. Private to Jurat: nothing here is a stable API.

mod block;

pub use block::Block;
