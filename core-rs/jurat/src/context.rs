//! What every step of a session works with.

use std::cell::Cell;

use jurat_channel::Lane;
use jurat_mpc::garble::GateCounter;
use jurat_mpc::zk;
use jurat_primitives::Prg;

use crate::background::Background;
use crate::failure::Result;
use crate::messages::Hello;
use crate::params::SessionParams;
use crate::{Profile, Route, VerifierHost};

/// One role's view of a session, from step 3 on. `Z` is its side of the proof system.
pub(crate) struct Session<'a, Z> {
    /// The main lane to the other party.
    pub lane: &'a mut Lane,
    /// Names the session in every hash.
    pub id: [u8; 32],
    pub route: Route,
    /// What the ClientHello offers. With `None` it offers what nearly every site accepts.
    pub offer: Option<Profile>,
    pub params: SessionParams,
    /// The size of [`SessionParams::key_schedule`].
    pub counts: GateCounter,
    /// The proof system, whose correlations are set up beside the other steps.
    pub proof: Background<Z>,
    pub prg: Prg,
}

pub(crate) type ProverSession<'a> = Session<'a, zk::Prover>;
pub(crate) type VerifierSession<'a> = Session<'a, zk::Verifier>;

impl<'a, Z> Session<'a, Z> {
    pub fn new(
        lane: &'a mut Lane,
        (hello, id): (&Hello, [u8; 32]),
        offer: Option<Profile>,
        proof: Background<Z>,
        prg: Prg,
    ) -> Self {
        let params = hello.params(offer);
        Self { lane, id, route: hello.route, offer, params, counts: params.count(), proof, prg }
    }
}

/// A byte of the requests is 128 bytes of wires, in a few copies.
pub(crate) const MEMORY_A_REQUEST_BYTE: usize = 768;

/// What a session has reserved with the verifier's host.
#[derive(Clone)]
pub(crate) struct Resources<'a> {
    host: &'a dyn VerifierHost,
    memory: Cell<usize>,
}

impl<'a> Resources<'a> {
    pub fn new(host: &'a dyn VerifierHost) -> Self {
        Self { host, memory: Cell::new(0) }
    }

    /// Asks the host for `more` bytes of memory, which it may refuse.
    pub fn reserve_memory(&self, more: usize) -> Result<()> {
        self.memory.set(self.memory.get() + more);
        Ok(self.host.reserve(self.memory.get())?)
    }

    /// Asks the host whether the prover may be sent this many more bytes.
    pub fn reserve_download(&self, bytes: usize) -> Result<()> {
        Ok(self.host.reserve_download(bytes as u64)?)
    }
}
