//! Blocks, generators, hashes and field kernels. Private to Jurat: nothing here is a stable API.
//!
//! Every output is part of the wire protocol, and is the same on every processor and with any
//! number of threads. Functions panic if slices that belong together differ in length, so callers
//! check the length of what a peer sent; no content can cause a panic.

#[cfg(target_endian = "big")]
compile_error!("Jurat runs only on little-endian processors");

mod bit_hash;
mod block;
mod cipher;
pub mod gates;
pub mod gf128;
pub mod gf256;
pub mod ggm;
mod kernels;
pub mod parallel;
mod prg;
pub mod privacy_free;
#[cfg(test)]
mod tests;
mod transpose;
mod unrolled;

pub use bit_hash::BitHash;
pub use block::Block;
pub use cipher::FixedKeyAes;
pub use prg::Prg;
pub use transpose::transpose;
