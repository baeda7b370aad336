//! Two-party computation against a malicious party, prepared for many executions at once (Lindell
//! and Riva, CCS 2015). Private to Jurat: nothing here is a stable API.
//!
//! The garbler P1 has `x`, and the evaluator P2 has `y` and alone gets `f(x, y)`. For `N`
//! executions, P1 commits to `M` garbled circuits (`bundle`). P2 checks all but `N·B`, and deals
//! those into buckets of `B` (`cut`). In a bucket, `difference` holds P1 to one `x`, and
//! `transfers` holds P2 to one `y`. One good circuit is enough: if two disagree, P2 learns a
//! trapdoor `D`, for which a second, small circuit gives it `x` (`recovery`).
//!
//! Every check of the evaluator's is on values that do not depend on its input, and it does the
//! same work and sends the same messages whether or not the circuits disagreed.

mod bundle;
mod cut;
mod difference;
mod encoding;
mod evaluator;
mod garbler;
mod gates;
mod memory;
mod messages;
mod parameters;
mod raw;
mod recovery;
mod spec;
mod store;
#[cfg(test)]
mod tests;
mod transfers;
mod work;

pub use evaluator::{Evaluator, EvaluatorBucket};
pub use garbler::{Garbler, GarblerBucket};
use jurat_circuits::Circuit;
use jurat_mpc::ot::{Domain, Secrets};
use jurat_primitives::Block;
pub use memory::garbler_memory;
pub use parameters::{CutSizes, Parameters};
pub use store::{STORE_CORRUPT, STORE_FAILED, Store};

/// The most executions in a batch.
pub const MAX_EXECUTIONS: usize = 1024;

/// The most bits in either party's input, and in the output.
pub const MAX_BITS: usize = 8192;

/// What is computed. The circuit's inputs are the garbler's bits, and then the evaluator's.
#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub circuit: &'a Circuit,
    pub garbler_bits: usize,
}

/// A hash of 256 bits, because the garbler must not find collisions.
type Digest = [Block; 2];
