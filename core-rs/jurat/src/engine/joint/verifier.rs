//! The verifier's half of the joint key share.

use async_trait::async_trait;
use futures::FutureExt;
use futures::future::{LocalBoxFuture, ready, try_join};
use jurat_channel::Lane;
use jurat_circuits::Proof;
use jurat_mpc::e2f::{Opening, VerifierSecret, VerifierShare};
use jurat_mpc::ot::RandomOtReceiver;
use jurat_mpc::zk::Verifying;
use jurat_primitives::{Block, Prg};
use jurat_tls::Secret;

use crate::connection::FrozenLog;
use crate::connection::handshake::{Checked, Finished, Greeted, Unchecked};
use crate::context::VerifierSession;
use crate::engine::verifier::{JointRequests, Keyed, Secrets, Sent};
use crate::failure::{Failure, Result};
use crate::messages::{RequestLength, lanes};
use crate::records::{RecordSizes, SealedRequests};
use crate::schedule::Completed;
use crate::statement::{KeySource, LiveRun};
use crate::{Mode, Route};

/// The verifier's point T_V, and what E2F has prepared.
pub(in crate::engine) struct HalfKey {
    share: VerifierShare,
    transfers: RandomOtReceiver,
}

/// The verifier's share s_V of the secret, and the prover's commitments.
pub(in crate::engine) struct SecretShare {
    pub secret: VerifierSecret,
    pub live: LiveRun,
}

/// Seals records together with the prover.
#[async_trait(?Send)]
pub(in crate::engine) trait Sealer {
    /// Opens the ciphertext to both parties, and then its tags.
    async fn seal(
        self: Box<Self>,
        lane: &mut Lane,
        sizes: RecordSizes,
        prg: &mut Prg,
    ) -> Result<SealedRequests>;
}

impl HalfKey {
    /// Step 3: exchanges the points, while `engine_part` runs on a lane of its own.
    pub async fn prepare<T>(
        session: &mut VerifierSession<'_>,
        engine_part: impl AsyncFnOnce(&mut Lane, &mut Prg) -> Result<T>,
    ) -> Result<(Self, T)> {
        let VerifierSession { lane, id, params, proof, prg, .. } = session;
        let [mut own_lane, mut engine_lane] =
            [lanes::KEY_SHARE, lanes::ENGINE].map(|id| lane.fork(id));
        let mut engine_prg = prg.fork();
        let own_part = async {
            let (lane, curve) = (&mut own_lane, params.curve());
            let mut transfers = RandomOtReceiver::setup(lane, id, prg, curve.ots_needed()).await?;
            let share = VerifierShare::prepare(lane, id, curve, prg, &mut transfers).await?;
            Ok(Self { share, transfers })
        };
        let both = try_join(own_part, engine_part(&mut engine_lane, &mut engine_prg)).await?;
        lane.join(own_lane);
        lane.join(engine_lane);
        proof.get(lane).await?;
        Ok(both)
    }

    pub fn key_share(&self) -> Option<Vec<u8>> {
        Some(self.share.key_share())
    }

    /// Step 5: computes s_V, and receives the prover's commitments. It also returns the prover's
    /// labels for the first `labels` bits of s_V.
    pub async fn share_secret<'a>(
        mut self,
        session: &mut VerifierSession<'_>,
        greeted: Greeted<'a>,
        labels: usize,
    ) -> Result<(SecretShare, Vec<Block>, Unchecked<'a>)> {
        let (lane, handshake) = (&mut *session.lane, greeted.answer(self.share.key_share())?);
        let (secret, labels) =
            self.share.convert(lane, &handshake.site_share, &mut self.transfers, labels).await?;
        // Rule S1: the prover's inputs are fixed before anything is returned to it.
        let mut zk = session.proof.get(lane).await?.on(lane);
        let share = zk.witness(session.params.curve().field_bits(), None).await?;
        let masks = zk.random(session.counts.mask_bits).await?;
        zk.flush()?;
        let live = LiveRun { share, masks, opened: vec![], site_secret: None };
        Ok((SecretShare { secret, live }, labels, handshake))
    }
}

impl SecretShare {
    /// Ends step 7, once the engine has run the key schedule and noted in `live` what was opened.
    /// `verify_data` is the client's, in TLS 1.2. There is a `sealer` in `mpc`.
    pub fn into_keyed<'a>(
        self,
        session: &VerifierSession<'_>,
        handshake: Checked<'a>,
        verify_data: Secret,
        sealer: Option<Box<dyn Sealer>>,
    ) -> Result<Box<dyn Keyed<'a> + 'a>> {
        if session.route == Route::Prover {
            handshake.facts.refuse_certificate_request()?;
        }
        Ok(Box::new(JointKeys { share: self, handshake, verify_data, sealer }))
    }
}

struct JointKeys<'a> {
    share: SecretShare,
    handshake: Checked<'a>,
    verify_data: Secret,
    sealer: Option<Box<dyn Sealer>>,
}

#[async_trait(?Send)]
impl<'a> Keyed<'a> for JointKeys<'a> {
    async fn send(self: Box<Self>, session: &mut VerifierSession<'_>) -> Result<Sent<'a>> {
        let (Self { share, handshake, verify_data, sealer }, mode) = (*self, session.params.mode);
        let Some(sealer) = sealer else {
            let handshake = async move { handshake.finish(&verify_data).await }.boxed_local();
            return Ok(Sent {
                secrets: Box::new(Unopened { share, mode, handshake }),
                joint: None,
            });
        };
        let lane = &mut *session.lane;
        let RequestLength { flight, length } = lane.recv().await?;
        if !(1..=session.params.capacity).contains(&length) {
            return Err(Failure::malformed("RequestLength"));
        }
        // Rule S1: the requests are fixed before any ciphertext is opened.
        let mut zk = session.proof.get(lane).await?.on(lane);
        let committed = zk.witness(8 * length, None).await?;
        zk.flush()?;

        let sizes = session.params.record_sizes(length);
        let mut requests = sealer.seal(lane, sizes, &mut session.prg).await?;
        requests.committed = Some(committed);
        let (records, write) = (requests.records(), handshake.site_writer());
        let handshake = handshake.send(flight.clone(), &verify_data, &records, write).await?;
        let secrets = Unopened { share, mode, handshake: ready(Ok(handshake)).boxed_local() };
        Ok(Sent { secrets: Box::new(secrets), joint: Some(JointRequests { flight, requests }) })
    }
}

/// The verifier's share, until the freeze.
struct Unopened<'a> {
    share: SecretShare,
    mode: Mode,
    /// In `split`, the handshake can be finished only once the prover's records have been relayed.
    handshake: LocalBoxFuture<'a, Result<Finished>>,
}

#[async_trait(?Send)]
impl Secrets for Unopened<'_> {
    fn opening(&self, _: &FrozenLog) -> Option<Opening> {
        Some(self.share.secret.open())
    }

    fn committed_len(&self) -> usize {
        0
    }

    async fn prove_keys(
        self: Box<Self>,
        zk: &mut Verifying<'_>,
        _: Vec<Block>,
    ) -> Result<(Completed<Block>, Finished)> {
        let (SecretShare { secret, live }, handshake) = (self.share, self.handshake.await?);
        let source = KeySource::Shares { live, verifier_share: secret.share().into() };
        Ok((source.prove_keys(zk, self.mode, &handshake, &[]).await?, handshake))
    }
}
