//! The verifier garbles the circuits, and supplies the labels of its share for each proof.

use async_trait::async_trait;
use jurat_batch::{Garbler, GarblerBucket};
use jurat_channel::Lane;
use jurat_primitives::Prg;
use jurat_tls::Secret;

use super::circuits::Stages;
use super::{SiteSecret, part_id};
use crate::connection::handshake::Greeted;
use crate::context::{Resources, VerifierSession};
use crate::engine::joint::verifier::HalfKey;
use crate::engine::verifier::{Engine, Keyed, Prepared};
use crate::failure::{Failure, Result};
use crate::schedule::{Transcript, share_bits};
use crate::{Profile, tamper_point};

/// What the verifier keeps of the circuits of all proofs of a batch.
pub(crate) struct Stock([Garbler; 2]);

impl Stock {
    /// Runs the cut-and-choose for `count` proofs.
    pub async fn prepare(
        lane: &mut Lane,
        id: &[u8; 32],
        (profile, count): (Profile, usize),
        resources: &Resources<'_>,
        prg: &mut Prg,
    ) -> Result<Self> {
        let stages = Stages::of(profile);
        let needs = stages.functions().map(|function| jurat_batch::garbler_memory(function, count));
        resources.reserve_memory(needs.iter().sum::<u64>() as usize)?;
        let mut prepare = async |stage: usize| {
            let (id, function) = (part_id(id, "stage", stage), stages.functions()[stage]);
            Garbler::prepare(lane, &id, function, count, prg).await
        };
        Ok(Self([prepare(0).await?, prepare(1).await?]))
    }

    /// The next proof's engine. Its buckets are spent now, whatever becomes of it (rule S6).
    pub fn next_engine(&mut self) -> Box<dyn Engine> {
        Box::new(Buckets(self.0.each_mut().map(|one| one.next_bucket().expect("one a proof"))))
    }
}

struct Buckets([GarblerBucket; 2]);

#[async_trait(?Send)]
impl Engine for Buckets {
    async fn prepare(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        _: &Resources<'_>,
    ) -> Result<Box<dyn Prepared>> {
        Ok(Box::new(HalfKey::prepare(session, async |_, _| Ok(*self)).await?))
    }
}

#[async_trait(?Send)]
impl Prepared for (HalfKey, Buckets) {
    fn key_share(&self) -> Option<Vec<u8>> {
        self.0.key_share()
    }

    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Box<dyn Keyed<'a> + 'a>> {
        let ((key, Buckets([first, second])), profile) = (*self, session.params.profile);
        let (mut share, _, handshake) = key.share_secret(session, greeted, 0).await?;
        let bits =
            tamper_point("verifier's share", share_bits(profile.group, share.secret.share()));

        first.run(session.lane, &bits).await?;
        let SiteSecret(site_secret) = session.lane.recv().await?;
        if site_secret.len() != profile.cipher.hash_len() {
            return Err(Failure::malformed("SiteSecret"));
        }
        // Rule S4: the site's flight is checked before the second stage.
        let (_, handshake) = handshake.check(&site_secret).await?;
        second.run(session.lane, &bits).await?;

        share.live.site_secret = Some(site_secret.into());
        share.into_keyed(session, handshake, Secret::default(), None)
    }
}
