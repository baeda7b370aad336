//! What a batch takes, known before it starts.

use jurat_mpc::ot::RandomOtSender;

use crate::difference::{self, SPLITS};
use crate::plan::{Plan, Shape};
use crate::work::MAX_AT_ONCE;
use crate::{Function, transfers};

/// Lengths, small fields and frame headers, for one circuit.
const FRAMING: u64 = 256;
/// The garbler's share of an extension's base transfers.
const BASE_TRANSFERS: u64 = 16 << 10;
/// An extension at its peak, and the channel's window and buffers.
const WORKING_MEMORY: u64 = 96 * RandomOtSender::MAX_COUNT as u64 + (3 << 20);
/// One thread's wires and buffers.
const THREAD_MEMORY: u64 = 1 << 20;

/// Upper bounds, in bytes. The function's own circuit is not counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// What the garbler sends, in preparation and in all executions.
    pub download: u64,
    /// What the evaluator puts into its [`Store`](crate::Store).
    pub stored: u64,
    pub garbler_memory: u64,
    pub evaluator_memory: u64,
}

/// Panics unless `executions` is from 1 to [`MAX_EXECUTIONS`](crate::MAX_EXECUTIONS).
pub fn cost(function: Function<'_>, executions: usize) -> Cost {
    let plan = Plan::new(&[0; 32], function, executions).expect("a valid number of executions");
    let (main, recovery) = (Sizes::of(&plan, &plan.main), Sizes::of(&plan, &plan.recovery));
    let [in_main, in_recovery] =
        [plan.parameters.main, plan.parameters.recovery].map(|buckets| buckets.size as u64);
    let extensions =
        (0..executions).filter_map(|bucket| transfers::extension_before(&plan, bucket));
    let (executions, circuits) = (executions as u64, plan.circuit_count() as u64);

    let locks = 32 * plan.main.outputs as u64;
    let bucket = in_main * (main.sent + locks) + in_recovery * recovery.sent + 2 * locks;
    let download = executions * (bucket + FRAMING + plan.main.garbler_bytes() as u64)
        + 68 * circuits
        + BASE_TRANSFERS * extensions.count() as u64;

    let at_once = MAX_AT_ONCE as u64 * (main.held.max(recovery.held) + THREAD_MEMORY);
    let kept = executions * (in_main + in_recovery);
    let masks = executions * (plan.main.evaluator_bits as u64 + 512);
    let outputs = in_main * locks + in_recovery * 16 * plan.recovery.outputs as u64;
    Cost {
        download: download + download / 4096,
        stored: executions * (in_main * main.stored + in_recovery * recovery.stored),
        garbler_memory: WORKING_MEMORY + at_once + 16 * circuits + 80 * kept,
        evaluator_memory: WORKING_MEMORY + at_once + 48 * circuits + 160 * kept + masks + outputs,
    }
}

/// For one circuit of a bucket.
struct Sizes {
    sent: u64,
    stored: u64,
    /// While it is made or evaluated.
    held: u64,
}

impl Sizes {
    fn of(plan: &Plan, shape: &Shape) -> Self {
        let tables = shape.table_bytes as u64;
        let both = (64 * shape.released() + 32 * shape.outputs + shape.garbler_bytes()) as u64;
        let wires = 96 * shape.transferred() + 16 * shape.released();
        let sent = both + (wires + 64 * SPLITS + difference::opening_len(plan)) as u64 + FRAMING;
        Self {
            sent: tables + sent,
            stored: tables + both + 16 * shape.evaluator_bits as u64 + FRAMING,
            held: tables + 3 * sent,
        }
    }
}
