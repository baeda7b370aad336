//! The verifier's side of a hidden site.

use async_trait::async_trait;
use jurat_channel::Lane;
use jurat_disclosure::ExpectedHost;
use jurat_ring::{Membership, Ring};

use super::{Hellos, Members, RingProof, hiding, ring_error};
use crate::Roots;
use crate::connection::Connection;
use crate::connection::handshake::Greeted;
use crate::context::{Resources, VerifierSession};
use crate::failure::{Failure, Result};
use crate::identity::VerifierIdentity;
use crate::messages::Hello;

/// For the chains, and the wires of a transcript.
const MEMORY: usize = 32 << 20;

pub(in crate::identity) struct Hidden(Ring);

impl Hidden {
    /// Receives the ring whose names `hello` gave, and checks every chain in it (rule S4).
    pub async fn receive(
        lane: &mut Lane,
        hello: &Hello,
        resources: &Resources<'_>,
        roots: &Roots,
        now: u64,
    ) -> Result<Self> {
        resources.reserve_memory(MEMORY)?;
        let Members(members) = lane.recv().await?;
        let ring = Ring::new(members, &roots.0, now).map_err(ring_error)?;
        if ring.names() != hello.options.sites {
            return Err(Failure::malformed("Members"));
        }
        Ok(Self(ring))
    }
}

#[async_trait(?Send)]
impl VerifierIdentity for Hidden {
    async fn greet<'a>(
        &self,
        session: &mut VerifierSession<'_>,
        connection: &'a Connection<'a>,
        _: Option<Vec<u8>>,
        _: &Roots,
        _: u64,
    ) -> Result<Greeted<'a>> {
        let (Hellos { site_share, hash }, params) = (session.lane.recv().await?, session.params);
        if hash.len() != params.profile.cipher.hash_len()
            || params.curve().check_site_share(&site_share).is_err()
        {
            return Err(Failure::malformed("Hellos"));
        }
        let hiding = hiding(session.lane, &self.0);
        Ok(Greeted::announced(connection, params.profile, site_share, hash, hiding))
    }

    async fn check_ring(&self, session: &mut VerifierSession<'_>) -> Result<Option<RingProof>> {
        let VerifierSession { lane, params, proof, prg, .. } = session;
        let (zk, cipher) = (proof.get(lane).await?, params.profile.cipher);
        let membership = Membership::verify(zk, lane, &self.0, cipher, prg).await?;
        Ok(Some(RingProof { membership, and_gates: self.0.and_gates(cipher, 1) }))
    }

    fn host_header(&self) -> ExpectedHost<'_> {
        ExpectedHost::Hidden { width: self.0.host_width() }
    }
}
