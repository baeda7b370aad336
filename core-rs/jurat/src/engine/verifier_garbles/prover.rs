//! The prover stores the verifier's circuit, evaluates it, and checks each of the verifier's bits.

use async_trait::async_trait;
use futures::future::try_join;
use jurat_channel::Lane;
use jurat_mpc::checked_garble::{Checks, Evaluator};
use jurat_mpc::garble::{GateCounter, Tables};
use jurat_mpc::kits::{self, Kits, Live};
use jurat_mpc::shared::{Delta, ProverKeys, output};
use jurat_primitives::{Block, Prg};

use super::{Sizes, VerifierGarbles, key_wires, shared_key};
use crate::connection::handshake::Greeted;
use crate::context::ProverSession;
use crate::engine::joint::prover::{HalfKey, own_key};
use crate::engine::prover::{ClientKey, Engine, KeyShare, Keyed, Prepared, Sealer};
use crate::failure::{Failure, Result};
use crate::messages::lanes;
use crate::params::SessionParams;
use crate::records::{Keystream, RecordSizes, SealedRequests};
use crate::schedule::Key;
use crate::{Transfer, tamper_point};

/// All that has passed the preparation's checks.
struct Downloaded {
    tables: Tables,
    checks: Checks,
    kits: Kits,
    /// The key of the MACs on the verifier's bits.
    delta: Delta,
}

#[async_trait(?Send)]
impl Engine for VerifierGarbles {
    fn transfer(&self, params: &SessionParams, counts: &GateCounter) -> Transfer {
        let sizes = Sizes::of(params, counts);
        HalfKey::transfer(params) + Transfer::new(sizes.upload(), sizes.download())
    }

    async fn prepare<'e>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
    ) -> Result<Box<dyn Prepared + 'e>> {
        let (id, params, counts) = (session.id, session.params, session.counts);
        let sizes = Sizes::of(&params, &counts);
        let receive = async |table_lane: &mut Lane, prg: &mut Prg| {
            table_lane.widen();
            let mut bits_lane = table_lane.fork(lanes::VERIFIER_BITS);
            let [mut check_lane, mut kit_lane] =
                [lanes::GATE_CHECKS, lanes::KITS].map(|id| bits_lane.sibling(id));
            let tables = async { Ok(Tables::receive(table_lane, &counts).await?) };
            let checks_and_kits = async {
                let (lane, mut kit_prg) = (&mut bits_lane, prg.fork());
                let mut supply = ProverKeys::setup(lane, &id, prg, sizes.correlations()).await?;
                let (delta, keys) =
                    (supply.delta(), supply.random(lane, sizes.gates.correlations).await?);
                let checks = Checks::receive(&mut check_lane, delta.clone(), keys, prg, &params);
                let kits = async {
                    let (supply, prg) = (&mut supply, &mut kit_prg);
                    Ok(kits::prepare_as_prover(&mut kit_lane, lane, supply, &id, prg, sizes.kits)
                        .await?)
                };
                Ok::<_, Failure>((try_join(checks, kits).await?, delta))
            };
            let (tables, ((checks, kits), delta)) = try_join(tables, checks_and_kits).await?;
            table_lane.join(bits_lane);
            Ok(Downloaded { tables, checks, kits, delta })
        };
        Ok(Box::new(HalfKey::prepare(session, receive).await?))
    }
}

#[async_trait(?Send)]
impl Prepared for (HalfKey, Downloaded) {
    fn key_share(&self) -> KeyShare {
        self.0.key_share()
    }

    async fn derive_keys<'a>(
        self: Box<Self>,
        session: &mut ProverSession<'_>,
        greeted: Greeted<'a>,
    ) -> Result<Keyed<'a>> {
        let ((key, Downloaded { tables, checks, kits, delta }), params) = (*self, session.params);
        let (mut share, handshake) = key.share_secret(session, greeted, &[]).await?;

        let (lane, masks) =
            (&mut *session.lane, tamper_point("prover's masks", share.live.masks.clone()));
        let (mut evaluator, inputs) =
            Evaluator::start(lane, &session.id, tables, checks, &share.live.share, &masks).await?;
        let shares = [&inputs.prover[..], &inputs.verifier];
        let (derived, handshake) = params.key_schedule(&mut evaluator, shares, handshake).await?;
        // Rule P17: the key becomes shared bits only if the last stage passes its check too.
        let run = evaluator.finish(&key_wires(&params, &derived))?;
        share.live.opened = run.opened;

        let client_key = match shared_key(&params, &run.shared) {
            Some(key) => ClientKey::Joint(Box::new(SharedKey { key, kits, delta })),
            None => own_key(params.profile, derived.client_secret)?,
        };
        share.into_keyed(session, handshake, derived.finished, client_key)
    }
}

/// The prover's share of the client's key, and the kits to encrypt with it.
struct SharedKey {
    key: Key<Block>,
    kits: Kits,
    delta: Delta,
}

#[async_trait(?Send)]
impl Sealer for SharedKey {
    async fn seal(
        self: Box<Self>,
        lane: &mut Lane,
        sizes: RecordSizes,
        plaintext: &[u8],
    ) -> Result<SealedRequests> {
        let keystream = Keystream::new(&mut Live::new(lane, self.kits), &self.key, &sizes).await?;
        let ciphertext =
            output::as_prover(lane, &self.delta, &keystream.bits(&sizes), plaintext).await?;
        // The opening has been checked, so these are tags of the prover's own ciphertext.
        let tag_wires = keystream.into_tags(&sizes, &ciphertext);
        let tags =
            output::as_prover(lane, &self.delta, &tag_wires, &vec![0; tag_wires.len() / 8]).await?;
        Ok(SealedRequests::new(sizes, ciphertext, tags))
    }
}
