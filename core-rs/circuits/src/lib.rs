//! Boolean circuits, written once and run in the clear, garbled or inside a proof.
//! Private to Jurat: nothing here is a stable API.
//!
//! Bytes become wires in order, each with its least significant bit first.

pub mod aes;
pub mod bits;
mod builder;
mod cache;
mod circuit;
mod clear;
pub mod gcm;
pub mod ghash;
pub mod hmac;
mod machine;
pub mod modular;
pub mod sbox;
mod schedule;
mod sha2;
pub mod stream;

pub use self::sha2::Hash;
pub use builder::{Bit, Builder};
pub use circuit::{Backend, Byte, Circuit, Wire};
pub use clear::{Clear, ClearText};
pub use machine::{Machine, Plaintext, Proof};

#[cfg(test)]
mod tests;
