//! The engine that keeps the uplink light. The verifier garbles the key schedule, and the prover
//! evaluates it and checks every gate. In `mpc` the keystream is then computed on XOR shares.
//!
//! The verifier is checked at once, by MACs on its bits, because the prover's secrets are
//! permanent. The prover is checked afterwards, by step 11, because the verifier's are not.
//! `docs/engines.md` has the argument.

mod prover;
mod verifier;

use jurat_mpc::checked_garble::{Cost, Program};
use jurat_mpc::garble::{GateCounter, Joint};
use jurat_mpc::kits::Count;

use crate::Mode;
use crate::failure::{Failure, Result};
use crate::params::SessionParams;
use crate::schedule::{Derived, Key};

pub(super) struct VerifierGarbles;

/// What the engine prepares for a session.
struct Sizes {
    /// Of the garbled key schedule.
    gates: Cost,
    kits: Count,
}

impl Sizes {
    fn of(params: &SessionParams, counts: &GateCounter) -> Self {
        let records = params.record_sizes(params.capacity);
        let kits = match params.mode {
            Mode::Mpc => Count::for_records(params.profile.cipher.key_len(), records.lengths()),
            _ => Count::default(),
        };
        Self { gates: Cost::of(counts, params.curve().field_bits()), kits }
    }

    /// The verifier's committed bits, for both parts.
    fn correlations(&self) -> usize {
        self.gates.correlations + self.kits.correlations()
    }

    /// About the bytes that the prover sends. The last two terms are Ferret's trees.
    fn upload(&self) -> usize {
        self.gates.up + self.kits.upload() + (330 << 10) + self.correlations() / 6
    }

    /// About the bytes that the verifier sends. The last term starts Ferret.
    fn download(&self) -> usize {
        self.gates.down + self.kits.download() + (150 << 10)
    }
}

/// The key schedule, as it runs before the connection.
impl Program for SessionParams {
    type Error = Failure;

    fn share_bits(&self) -> usize {
        self.curve().field_bits()
    }

    async fn run<M: Joint>(
        &self,
        m: &mut M,
        prover: &[M::Wire],
        verifier: &[M::Wire],
    ) -> Result<Vec<M::Wire>> {
        let (derived, ()) = self.key_schedule(m, [prover, verifier], &self.blank()).await?;
        Ok(key_wires(self, &derived))
    }
}

/// The wires that become shared bits: in `mpc` the client's key and then its IV, and else none.
fn key_wires<W: Copy>(params: &SessionParams, derived: &Derived<W>) -> Vec<W> {
    let key = derived.client_key.iter().filter(|_| params.mode == Mode::Mpc);
    key.flat_map(|key| key.key.iter().chain(&key.iv)).copied().collect()
}

/// The reverse of [`key_wires`].
fn shared_key<W: Copy>(params: &SessionParams, wires: &[W]) -> Option<Key<W>> {
    let (key, iv) = wires.split_at_checked(8 * params.profile.cipher.key_len())?;
    Some(Key { key: key.into(), iv: iv.into() })
}
