//! The verifier stores the tables, and evaluates them on the live connection.

use async_trait::async_trait;
use jurat_channel::Lane;
use jurat_mpc::garble::{Evaluator, Tables, opening};
use jurat_primitives::{Block, Prg};

use super::{ProverGarbles, Tags, count, program};
use crate::connection::handshake::Greeted;
use crate::context::{Resources, VerifierSession};
use crate::engine::joint::verifier::{HalfKey, Sealer};
use crate::engine::verifier::{Engine, Keyed, Prepared};
use crate::failure::Result;
use crate::records::{Keystream, RecordSizes, SealedRequests};
use crate::tamper_point;

#[async_trait(?Send)]
impl Engine for ProverGarbles {
    async fn prepare(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        resources: &Resources<'_>,
    ) -> Result<Box<dyn Prepared>> {
        let counts = count(&session.params);
        resources.reserve_memory(Tables::limit(&counts))?;
        let receive =
            async |lane: &mut Lane, _: &mut Prg| Ok(Tables::receive(lane, &counts).await?);
        let (key, tables) = HalfKey::prepare(session, receive).await?;
        Ok(Box::new(Stored { key, tables }))
    }
}

struct Stored {
    key: HalfKey,
    tables: Tables,
}

#[async_trait(?Send)]
impl Prepared for Stored {
    fn key_share(&self) -> Option<Vec<u8>> {
        self.key.key_share()
    }

    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Box<dyn Keyed<'a> + 'a>> {
        let (params, bits) = (session.params, session.params.curve().field_bits());
        let (mut share, own_labels, handshake) =
            self.key.share_secret(session, greeted, bits).await?;
        let mut evaluator = Evaluator::new(session.lane, self.tables);
        let prover_labels = evaluator.input(bits).await?;
        let run =
            program(&params, &mut evaluator, [&prover_labels, &own_labels], handshake).await?;
        share.live.opened = evaluator.into_opened();
        let sealer = run.keystream.map(|labels| Box::new(labels) as Box<dyn Sealer>);
        share.into_keyed(session, run.handshake, run.derived.finished, sealer)
    }
}

/// The wires are the active labels.
#[async_trait(?Send)]
impl Sealer for Keystream<Block> {
    async fn seal(
        self: Box<Self>,
        lane: &mut Lane,
        sizes: RecordSizes,
        prg: &mut Prg,
    ) -> Result<SealedRequests> {
        let ciphertext = opening::long_as_verifier(lane, &self.bits(&sizes), prg).await?;
        let ciphertext = tamper_point("verifier's ciphertext", ciphertext);
        let tags = opening::decode(lane, &self.into_tags(&sizes, &ciphertext)).await?;
        lane.send(&Tags(tags.clone())).await?;
        Ok(SealedRequests::new(sizes, ciphertext, tags))
    }
}
