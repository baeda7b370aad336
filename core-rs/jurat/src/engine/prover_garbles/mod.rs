//! Garble-then-Prove: the prover garbles the key schedule, and in `mpc` the keystream too. The
//! verifier evaluates, and returns what is to be opened.
//!
//! Nothing checks the circuit while it runs. But step 11 proves every value that the verifier
//! returned, so a prover that garbled anything else gets no attestation (rule S1).

mod prover;
mod verifier;

use jurat_channel::message;
use jurat_mpc::garble::{GateCounter, Joint, NoWire};
use serde::{Deserialize, Serialize};

use crate::Mode;
use crate::failure::Result;
use crate::params::{SessionParams, run_counter};
use crate::records::Keystream;
use crate::schedule::{Derived, Transcript};

pub(super) struct ProverGarbles;

/// What a run of [`program`] leaves.
pub(crate) struct ProgramRun<W, C> {
    pub derived: Derived<W>,
    /// In `mpc`.
    pub keystream: Option<Keystream<W>>,
    /// The handshake, once it is checked.
    pub handshake: C,
}

/// All that is garbled: the key schedule, and in `mpc` the keystream for the longest requests.
pub(crate) async fn program<M: Joint, T: Transcript>(
    params: &SessionParams,
    m: &mut M,
    shares: [&[M::Wire]; 2],
    transcript: T,
) -> Result<ProgramRun<M::Wire, T::Checked>> {
    let (derived, handshake) = params.key_schedule(m, shares, transcript).await?;
    let keystream = match &derived.client_key {
        Some(key) if params.mode == Mode::Mpc => {
            Some(Keystream::new(m, key, &params.record_sizes(params.capacity)).await?)
        }
        _ => None,
    };
    Ok(ProgramRun { derived, keystream, handshake })
}

/// The size of [`program`].
pub(crate) fn count(params: &SessionParams) -> GateCounter {
    let (mut counter, share) = (GateCounter::default(), vec![NoWire; params.curve().field_bits()]);
    run_counter(program(params, &mut counter, [&share, &share], &params.blank()));
    counter
}

/// The tags of the client's records, end to end, as the verifier decoded them.
#[derive(Serialize, Deserialize)]
pub(crate) struct Tags(pub Vec<u8>);
message!(Tags, 16 << 10);
