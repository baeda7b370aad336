//! Boolean circuits, written once and run in the clear, garbled or inside a proof.
//! Private to Jurat: nothing here is a stable API.
//!
//! Bytes become wires in order, each with its least significant bit first.

pub mod bits;
mod builder;
mod circuit;
mod clear;
mod machine;
mod schedule;

pub use builder::{Bit, Builder};
pub use circuit::{Backend, Circuit, Wire};
pub use clear::{Clear, ClearText};
pub use machine::{Machine, Plaintext, Proof};
