//! The verifier garbles the key schedule, commits to its bits, and records all that is opened.

use async_trait::async_trait;
use futures::channel::oneshot;
use futures::future::try_join3;
use jurat_channel::{Error as ChannelError, Lane};
use jurat_mpc::checked_garble::{Committed, Garbling, LiveGarbler};
use jurat_mpc::kits::{self, Kits, Live};
use jurat_mpc::shared::{VerifierBits, output};
use jurat_primitives::{Block, Prg};

use super::{Sizes, VerifierGarbles, shared_key};
use crate::connection::handshake::Greeted;
use crate::context::{Resources, VerifierSession};
use crate::engine::joint::verifier::{HalfKey, Sealer};
use crate::engine::verifier::{Engine, Keyed, Prepared};
use crate::failure::Result;
use crate::messages::lanes;
use crate::records::{Keystream, RecordSizes, SealedRequests};
use crate::schedule::{Key, share_bits};
use crate::tamper_point;

/// For the largest window of the second Ferret instance, and three more lanes' queues, and a wide one.
const SUPPLY_MEMORY: usize = 52 << 20;
/// For each AND gate: two MACs, and what its rows are made from.
const MEMORY_A_GATE: usize = 48;

#[async_trait(?Send)]
impl Engine for VerifierGarbles {
    async fn prepare(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        resources: &Resources<'_>,
    ) -> Result<Box<dyn Prepared>> {
        let (id, params, counts) = (session.id, session.params, session.counts);
        let sizes = Sizes::of(&params, &counts);
        resources.reserve_memory(
            SUPPLY_MEMORY + MEMORY_A_GATE * counts.ands + sizes.kits.verifier_memory(),
        )?;
        resources.reserve_download(sizes.download())?;
        let send = async |table_lane: &mut Lane, prg: &mut Prg| {
            let mut bits_lane = table_lane.fork(lanes::VERIFIER_BITS);
            let [mut check_lane, mut kit_lane] =
                [lanes::GATE_CHECKS, lanes::KITS].map(|id| bits_lane.sibling(id));
            let ((hand_over, gate_macs), mut kit_prg) = (oneshot::channel(), prg.fork());
            let [bits, tables] =
                [lanes::VERIFIER_BITS, lanes::ENGINE].map(|id| table_lane.sibling(id));
            // The prover has widened the lane before it says anything of Ferret. Until then, few
            // tables are in flight for Ferret's set-up to queue behind.
            let widen = async {
                bits.readable().await;
                tables.widen();
                Ok(())
            };
            // The tables are most of the download and need no committed bit, so they leave at once.
            let gates = async {
                let garbling = Garbling::send(table_lane, prg, &params).await?;
                let macs = gate_macs.await.or(Err(ChannelError::Closed))?;
                garbling.commit(&mut check_lane, macs, &params).await
            };
            let kits = async {
                let (lane, prg) = (&mut bits_lane, &mut kit_prg);
                let mut supply = VerifierBits::setup(lane, &id, prg, sizes.correlations()).await?;
                hand_over.send(supply.random(lane, sizes.gates.correlations).await?).ok();
                Ok(kits::prepare_as_verifier(
                    &mut kit_lane,
                    lane,
                    &mut supply,
                    &id,
                    prg,
                    sizes.kits,
                )
                .await?)
            };
            // `widen` is polled first, since `kits` takes the message that it watches for.
            let ((), kits, circuit) = try_join3(widen, kits, gates).await?;
            table_lane.join(bits_lane);
            Ok(Sent { circuit, kits })
        };
        Ok(Box::new(HalfKey::prepare(session, send).await?))
    }
}

/// What the verifier keeps of the preparation.
struct Sent {
    circuit: Committed,
    kits: Kits,
}

#[async_trait(?Send)]
impl Prepared for (HalfKey, Sent) {
    fn key_share(&self) -> Option<Vec<u8>> {
        self.0.key_share()
    }

    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut VerifierSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Box<dyn Keyed<'a> + 'a>> {
        let ((key, Sent { circuit, kits }), params) = (*self, session.params);
        let (mut share, _, handshake) = key.share_secret(session, greeted, 0).await?;
        let bits = tamper_point(
            "verifier's share",
            share_bits(params.profile.group, share.secret.share()),
        );

        let (VerifierSession { lane, id, proof, .. }, live) = (&mut *session, &share.live);
        let proof = proof.get(lane).await?;
        let (mut garbler, inputs) =
            LiveGarbler::start(lane, id, circuit, proof, &live.share, &live.masks, &bits).await?;
        let shares = [&inputs.prover[..], &inputs.verifier];
        let (derived, handshake) = params.key_schedule(&mut garbler, shares, handshake).await?;
        let run = garbler.finish();
        share.live.opened = run.opened;

        let sealer = shared_key(&params, &run.shared);
        let sealer = sealer.map(|key| Box::new(SharedKey { key, kits }) as Box<dyn Sealer>);
        share.into_keyed(session, handshake, derived.finished, sealer)
    }
}

/// The verifier's share of the client's key, and the kits to encrypt with it.
struct SharedKey {
    key: Key<Block>,
    kits: Kits,
}

#[async_trait(?Send)]
impl Sealer for SharedKey {
    async fn seal(
        self: Box<Self>,
        lane: &mut Lane,
        sizes: RecordSizes,
        _: &mut Prg,
    ) -> Result<SealedRequests> {
        let keystream = Keystream::new(&mut Live::new(lane, self.kits), &self.key, &sizes).await?;
        // Rule S18: both outputs are recorded before the verifier's share of them is opened.
        let ciphertext = output::as_verifier(lane, &keystream.bits(&sizes)).await?;
        let ciphertext = tamper_point("verifier's ciphertext", ciphertext);
        let tags = output::as_verifier(lane, &keystream.into_tags(&sizes, &ciphertext)).await?;
        Ok(SealedRequests::new(sizes, ciphertext, tags))
    }
}
