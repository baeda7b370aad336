//! The prover checks the circuits, keeps them, and evaluates two buckets for each proof.

use std::sync::Arc;

use async_trait::async_trait;
use jurat_batch::{Evaluator, EvaluatorBucket, Store};
use jurat_channel::Lane;
use jurat_circuits::bits;
use jurat_mpc::garble::GateCounter;
use jurat_primitives::Prg;
use jurat_tls::Secret;
use zeroize::Zeroizing;

use super::circuits::Stages;
use super::{SiteSecret, part_id};
use crate::connection::handshake::Greeted;
use crate::context::ProverSession;
use crate::engine::joint::prover::{HalfKey, own_key};
use crate::engine::prover::{Engine, KeyShare, Keyed, Prepared};
use crate::failure::Result;
use crate::params::SessionParams;
use crate::schedule::Transcript;
use crate::{Profile, Transfer};

/// The checked circuits of all proofs of a batch.
pub(crate) struct Stock<'a> {
    stages: Arc<Stages>,
    store: &'a dyn Store,
    evaluators: [Evaluator; 2],
}

impl<'a> Stock<'a> {
    /// Runs the cut-and-choose for `count` proofs, and writes the buckets to `store`.
    pub async fn prepare(
        lane: &mut Lane,
        id: &[u8; 32],
        (profile, count): (Profile, usize),
        store: &'a dyn Store,
        prg: &mut Prg,
    ) -> Result<Self> {
        let stages = Stages::of(profile);
        let mut prepare = async |stage: usize| {
            let (id, function) = (part_id(id, "stage", stage), stages.functions()[stage]);
            Evaluator::prepare(lane, &id, function, count, store, prg).await
        };
        let evaluators = [prepare(0).await?, prepare(1).await?];
        Ok(Self { stages, store, evaluators })
    }

    /// The next proof's engine. Its buckets are spent now, whatever becomes of it (rule S6).
    pub fn next_engine(&mut self) -> Box<dyn Engine + 'a> {
        let buckets = self.evaluators.each_mut().map(|one| one.next_bucket().expect("one a proof"));
        Box::new(Buckets { stages: self.stages.clone(), store: self.store, buckets })
    }
}

struct Buckets<'a> {
    stages: Arc<Stages>,
    store: &'a dyn Store,
    buckets: [EvaluatorBucket; 2],
}

#[async_trait(?Send)]
impl Engine for Buckets<'_> {
    fn transfer(&self, params: &SessionParams, _: &GateCounter) -> Transfer {
        HalfKey::transfer(params)
    }

    async fn prepare<'e>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
    ) -> Result<Box<dyn Prepared + 'e>>
    where
        Self: 'e,
    {
        Ok(Box::new(HalfKey::prepare(session, async |_, _| Ok(*self)).await?))
    }
}

#[async_trait(?Send)]
impl Prepared for (HalfKey, Buckets<'_>) {
    fn key_share(&self) -> KeyShare {
        self.0.key_share()
    }

    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Keyed<'a>> {
        let (key, Buckets { stages, store, buckets: [first, second] }) = *self;
        let (functions, hello_hash) = (stages.functions(), greeted.hello_hash().to_vec());
        let (mut share, handshake) = key.share_secret(session, greeted, &[]).await?;
        let input =
            |hash: &[u8]| Zeroizing::new([&share.bits[..], &bits::from_bytes(hash)].concat());
        let secret = |bits: &[bool]| Secret::new(bits::to_bytes(bits));

        let both = first.run(session.lane, functions[0], store, &input(&hello_hash)).await?;
        let (client, site) = both.split_at(both.len() / 2);
        let (finished, site_secret) = (secret(client), secret(site));
        // Had the verifier entered a false share, this is a secret of no connection, and fails here.
        let (flight_hash, handshake) = handshake.check(&site_secret).await?;
        session.lane.send(&SiteSecret(site_secret.to_vec())).await?;
        let traffic = second.run(session.lane, functions[1], store, &input(&flight_hash)).await?;

        share.live.site_secret = Some(site_secret);
        let client_key = own_key(session.params.profile, secret(&traffic))?;
        share.into_keyed(session, handshake, finished, client_key)
    }
}
