//! What the verifier's session asks of an engine. Each state is consumed by the step that follows it.

use async_trait::async_trait;
use jurat_mpc::e2f::Opening;
use jurat_mpc::zk::Verifying;
use jurat_primitives::Block;

use crate::connection::FrozenLog;
use crate::connection::handshake::{Finished, Greeted};
use crate::context::{Resources, VerifierSession};
use crate::failure::Result;
use crate::records::SealedRequests;
use crate::schedule::Completed;

/// An engine that has been chosen.
#[async_trait(?Send)]
pub(crate) trait Engine {
    /// Step 3: does all that needs no site.
    async fn prepare(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        resources: &Resources<'_>,
    ) -> Result<Box<dyn Prepared>>;
}

/// An engine that is ready for one connection (rule S6).
#[async_trait(?Send)]
pub(crate) trait Prepared {
    /// The client's key share, unless the prover makes it alone.
    fn key_share(&self) -> Option<Vec<u8>>;

    /// Steps 5 to 7: takes part in the key schedule, and checks the site on the way.
    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Box<dyn Keyed<'a> + 'a>>;
}

/// The client's key is ready for use.
#[async_trait(?Send)]
pub(crate) trait Keyed<'a> {
    /// Step 8: takes part in sealing the requests, unless the prover seals them alone.
    async fn send(self: Box<Self>, session: &mut VerifierSession<'_>) -> Result<Sent<'a>>;
}

/// The verifier has no more to compute on the live connection.
pub(crate) struct Sent<'a> {
    pub secrets: Box<dyn Secrets + 'a>,
    /// In `mpc`. In the other modes the prover's records are still to be relayed.
    pub joint: Option<JointRequests>,
}

/// What the client sent after its hello, in `mpc`.
pub(crate) struct JointRequests {
    /// The handshake's last records, on the prover's word until the proof opens their key.
    pub flight: Vec<u8>,
    pub requests: SealedRequests,
}

/// What the verifier holds of the connection's secrets.
#[async_trait(?Send)]
pub(crate) trait Secrets {
    /// Step 10: the verifier's share, if it has one. It gives the prover every key, so it can be
    /// had only with a frozen log (rule S3).
    fn opening(&self, log: &FrozenLog) -> Option<Opening>;

    /// How many bytes of secret the prover commits to after the freeze.
    fn committed_len(&self) -> usize;

    /// Step 11: derives both application keys in the proof. `committed` are those bytes' wires.
    async fn prove_keys(
        self: Box<Self>,
        zk: &mut Verifying<'_>,
        committed: Vec<Block>,
    ) -> Result<(Completed<Block>, Finished)>;
}
