//! The memory that a batch takes, which a verifier must know before it accepts one.

use jurat_mpc::ot::RandomOtSender;

use crate::Function;
use crate::difference::{self, SPLITS};
use crate::spec::{BatchSpec, CircuitSizes};
use crate::work::MAX_AT_ONCE;

/// Lengths, small fields and frame headers, for one circuit.
const FRAMING: u64 = 256;
/// An OT extension at its peak, and the channel's window and buffers.
const WORKING_MEMORY: u64 = 96 * RandomOtSender::MAX_COUNT as u64 + (3 << 20);
/// One thread's wires and buffers.
const THREAD_MEMORY: u64 = 1 << 20;

/// An upper bound on the garbler's memory, in bytes, without the function's own circuit. Panics
/// unless `executions` is from 1 to [`MAX_EXECUTIONS`](crate::MAX_EXECUTIONS).
pub fn garbler_memory(function: Function<'_>, executions: usize) -> u64 {
    let spec =
        BatchSpec::new(&[0; 32], function, executions).expect("a valid number of executions");
    let largest = circuit_memory(&spec, &spec.main).max(circuit_memory(&spec, &spec.recovery));
    let kept = executions * (spec.parameters.main.size + spec.parameters.recovery.size);
    let bookkeeping = (16 * spec.circuit_count() + 80 * kept) as u64;
    WORKING_MEMORY + MAX_AT_ONCE as u64 * (largest + THREAD_MEMORY) + bookkeeping
}

/// The bytes of one circuit while it is made: its tables, and three copies of its other message.
fn circuit_memory(spec: &BatchSpec, shape: &CircuitSizes) -> u64 {
    let wires = 80 * shape.released() + 96 * shape.transferred() + 32 * shape.outputs;
    let signals = shape.garbler_bytes() + 64 * SPLITS + difference::opening_len(spec);
    shape.table_bytes as u64 + 3 * ((wires + signals) as u64 + FRAMING)
}
