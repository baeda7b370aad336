//! Garble-then-Prove: the prover garbles the key schedule, and in `mpc` the keystream too. The
//! verifier evaluates, and returns what is to be opened.
//!
//! Nothing checks the circuit while it runs. But step 11 proves every value that the verifier
//! returned, so a prover that garbled anything else gets no attestation (rule S1).

mod prover;
mod verifier;

use jurat_channel::message;
use serde::{Deserialize, Serialize};

pub(super) struct ProverGarbles;

/// The tags of the client's records, end to end, as the verifier decoded them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tags(pub Vec<u8>);
message!(Tags, 16 << 10);
