//! A batch: a series of `split` proofs that share one preparation, by the
//! [batched engine](crate::engine::batched).
//!
//! One WebSocket carries the preparation, and then each proof as a session nested in it.

mod nest;
mod prover;
pub(crate) mod verifier;

use std::time::Duration;

use jurat_channel::message;
pub use prover::{Batch, prove_batch};
use serde::{Deserialize, Serialize};

/// The most proofs in a batch.
pub const MAX_BATCH: usize = jurat_batch::MAX_EXECUTIONS;

/// For a silent party. A batch may last for days, so its deadline does not find one that is gone.
const PATIENCE: Duration = Duration::from_secs(90);

/// What the prover says between two proofs.
#[derive(Serialize, Deserialize)]
pub(crate) enum Turn {
    /// The next proof is not due yet.
    Wait,
    Prove,
}
message!(Turn, 1);
