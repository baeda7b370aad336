//! Two-party computation against a malicious party, prepared for many executions at once (Lindell
//! and Riva, CCS 2015). Private to Jurat: nothing here is a stable API.
//!
//! The garbler commits to many garbled circuits. The evaluator checks some, and throws the others
//! into buckets, one for each execution. One good circuit in a bucket is enough: if two disagree,
//! the evaluator learns a trapdoor, for which a second, small computation gives it the garbler's
//! input. Only the evaluator gets an output.
//!
//! Every check of the evaluator's is on values that do not depend on its input, and it does the
//! same work and sends the same messages whether or not the circuits disagreed.

mod bundle;
mod cost;
mod cut;
mod difference;
mod encoding;
mod evaluator;
mod garbler;
mod gates;
mod messages;
mod oracle;
mod parameters;
mod plan;
mod recovery;
mod store;
#[cfg(test)]
mod tests;
mod transfers;
mod work;

pub use cost::{Cost, cost};
pub use evaluator::{Evaluator, EvaluatorBucket};
pub use garbler::{Garbler, GarblerBucket};
use jurat_circuits::Circuit;
pub use parameters::{Buckets, Parameters};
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

/// Values that are wiped when dropped.
type Secrets<T> = zeroize::Zeroizing<Vec<T>>;
