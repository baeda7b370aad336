//! The verifier reads the hellos as they pass, and the rest of the handshake inside the proof.

use async_trait::async_trait;
use jurat_mpc::e2f::Opening;
use jurat_mpc::garble::Replay;
use jurat_mpc::zk::Verifying;
use jurat_primitives::Block;

use super::{OwnShare, Proxy};
use crate::Mode;
use crate::connection::FrozenLog;
use crate::connection::handshake::{Finished, Greeted, Unchecked};
use crate::context::{Resources, VerifierSession};
use crate::engine::verifier::{Engine, Keyed, Prepared, Secrets, Sent};
use crate::failure::Result;
use crate::schedule::{self, Completed, Transcript};

#[async_trait(?Send)]
impl Engine for Proxy {
    async fn prepare(
        self: Box<Self>,
        _: &mut VerifierSession<'_>,
        _: &Resources<'_>,
    ) -> Result<Box<dyn Prepared>> {
        Ok(self)
    }
}

#[async_trait(?Send)]
impl Prepared for Proxy {
    fn key_share(&self) -> Option<Vec<u8>> {
        None
    }

    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Box<dyn Keyed<'a> + 'a>> {
        let OwnShare(share) = session.lane.recv().await?;
        Ok(Box::new(greeted.answer(share)?))
    }
}

#[async_trait(?Send)]
impl<'a> Keyed<'a> for Unchecked<'a> {
    async fn send(self: Box<Self>, _: &mut VerifierSession<'_>) -> Result<Sent<'a>> {
        Ok(Sent { secrets: self, joint: None })
    }
}

#[async_trait(?Send)]
impl Secrets for Unchecked<'_> {
    fn opening(&self, _: &FrozenLog) -> Option<Opening> {
        None
    }

    fn committed_len(&self) -> usize {
        schedule::root_len(self.inputs().profile)
    }

    /// Step 7 happens here: the proof opens the secret with which the site's flight is checked.
    async fn prove_keys(
        self: Box<Self>,
        zk: &mut Verifying<'_>,
        root: Vec<Block>,
    ) -> Result<(Completed<Block>, Finished)> {
        let mut replay = Replay::new(zk, &[], &[]);
        let (derived, handshake) = schedule::derive(&mut replay, Mode::Proxy, &root, *self).await?;
        let handshake = handshake.finish(&derived.finished).await?;
        Ok((derived.complete(&mut replay, &handshake.site_finished_seed).await?, handshake))
    }
}
