//! The prover's side of a named site.

use async_trait::async_trait;
use jurat_channel::Lane;
use jurat_tls::Trust;

use super::ClientHelloParts;
use crate::connection::handshake::{Checked, Greeted};
use crate::connection::{Connection, Source};
use crate::context::ProverSession;
use crate::engine::prover::KeyShare;
use crate::failure::Result;
use crate::identity::ProverIdentity;
use crate::identity::hidden::RingWitness;
use crate::messages::Hello;
use crate::{Error, Pipe, Roots, tamper_point};

pub(in crate::identity) struct Named;

#[async_trait(?Send)]
impl ProverIdentity for Named {
    fn ring(&self) -> Option<(Vec<String>, Trust)> {
        None
    }

    fn host_width(&self) -> Option<usize> {
        None
    }

    fn accept(&self, _: &str) -> Result<(), Error> {
        Ok(())
    }

    async fn introduce(&self, lane: &mut Lane, hello: &mut Hello) -> Result<()> {
        Ok(hello.send(lane).await?)
    }

    fn source(&self, socket: Pipe, to_verifier: Lane) -> Source {
        Source::SharedSocket(socket, to_verifier)
    }

    async fn greet<'a>(
        &self,
        session: &mut ProverSession<'_>,
        connection: &'a Connection<'a>,
        name: &str,
        KeyShare { point, is_joint }: KeyShare,
        roots: &Roots,
    ) -> Result<Greeted<'a>> {
        let (prg, own_share) = (&mut session.prg, (!is_joint).then(|| point.clone()));
        let parts = ClientHelloParts { seed: prg.bytes(), session_id: prg.bytes(), own_share };
        let hello = parts.build(session, name, &tamper_point("prover's key share", point))?;
        session.lane.send(&parts).await?;
        Greeted::read(connection, hello, roots, connection.host.now().as_secs(), None).await
    }

    fn witness(&self, _: &str, _: &Checked<'_>) -> Result<Option<RingWitness<'_>>> {
        Ok(None)
    }

    async fn share_records(&self, _: &Lane, _: &[u8]) -> Result<()> {
        Ok(())
    }
}
