//! A series of `split` proofs whose key schedules are prepared at once, by Lindell and Riva's
//! cut-and-choose. The verifier garbles, and no inner pad's state is opened on a live connection.
//!
//! One WebSocket carries the preparation, and then each proof as a session nested in it.

mod circuits;
mod nest;
pub(crate) mod prover;
pub(crate) mod verifier;

use std::time::Duration;

use jurat_channel::message;
pub use prover::{Batch, prove_batch};
use serde::{Deserialize, Serialize};

/// The most proofs in a batch.
pub const MAX_BATCH: usize = jurat_batch::MAX_EXECUTIONS;

/// For a silent party. A batch may last for days, so its deadline does not find one that is gone.
const PATIENCE: Duration = Duration::from_secs(90);

#[derive(Serialize, Deserialize)]
pub(crate) enum Turn {
    /// The next proof is not due yet.
    Wait,
    Prove,
}
message!(Turn, 1);

/// With it the verifier reads the site's flight. The proof binds it.
#[derive(Serialize, Deserialize)]
pub(crate) struct SiteSecret(pub Vec<u8>);
message!(SiteSecret, 64);

/// Names one part of a batch in every hash.
fn part_id(batch: &[u8; 32], part: &str, index: usize) -> [u8; 32] {
    let mut hasher = blake3::Hasher::new_derive_key("jurat 1 part of a batch");
    hasher.update(batch).update(&(index as u64).to_le_bytes()).update(part.as_bytes());
    hasher.finalize().into()
}
