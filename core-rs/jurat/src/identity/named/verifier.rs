//! The verifier's side of a named site.

use async_trait::async_trait;
use jurat_disclosure::ExpectedHost;

use super::ClientHelloParts;
use crate::Roots;
use crate::connection::Connection;
use crate::connection::handshake::Greeted;
use crate::context::VerifierSession;
use crate::failure::{Failure, Result};
use crate::identity::VerifierIdentity;
use crate::identity::hidden::RingProof;

pub(crate) struct Named {
    pub site: String,
    pub port: u16,
}

#[async_trait(?Send)]
impl VerifierIdentity for Named {
    async fn greet<'a>(
        &self,
        session: &mut VerifierSession<'_>,
        connection: &'a Connection<'a>,
        joint_share: Option<Vec<u8>>,
        roots: &Roots,
        now: u64,
    ) -> Result<Greeted<'a>> {
        let parts: ClientHelloParts = session.lane.recv().await?;
        let ((Some(share), None) | (None, Some(share))) = (&joint_share, &parts.own_share) else {
            return Err(Failure::malformed("ClientHelloParts"));
        };
        // Rule S4: the verifier builds the ClientHello, and the site's signature will cover it.
        let hello = parts.build(session, &self.site, share)?;
        Greeted::read(connection, hello, roots, now, None).await
    }

    async fn check_ring(&self, _: &mut VerifierSession<'_>) -> Result<Option<RingProof>> {
        Ok(None)
    }

    fn host_header(&self) -> ExpectedHost<'_> {
        ExpectedHost::Named { site: &self.site, port: self.port }
    }
}
