//! The prover's half of the joint key share.

use async_trait::async_trait;
use futures::future::try_join;
use jurat_channel::Lane;
use jurat_circuits::Proof;
use jurat_mpc::e2f::{Opening, ProverSecret, ProverShare};
use jurat_mpc::ot::RandomOtSender;
use jurat_primitives::{Block, Prg};
use jurat_tls::{RecordKey, Secret};
use zeroize::Zeroizing;

use crate::connection::handshake::{Checked, Finished, Greeted, Unchecked};
use crate::context::ProverSession;
use crate::engine::prover::{ClientKey, KeyShare, Keyed, Opened, Secrets};
use crate::failure::{Failure, Result};
use crate::messages::lanes;
use crate::params::SessionParams;
use crate::schedule::{clear, share_bits};
use crate::statement::{KeySource, LiveRun};
use crate::{Profile, Route, Transfer, tamper_point};

/// The prover's point T_P, and what E2F has prepared.
pub(in crate::engine) struct HalfKey {
    share: ProverShare,
    transfers: RandomOtSender,
}

/// The prover's share s_P of the secret, committed to.
pub(in crate::engine) struct SecretShare {
    /// s_P, the least significant bit first.
    pub bits: Zeroizing<Vec<bool>>,
    pub live: LiveRun,
    secret: ProverSecret,
}

impl HalfKey {
    /// About the bytes that E2F takes.
    pub fn transfer(params: &SessionParams) -> Transfer {
        let bits = params.curve().field_bits();
        Transfer::new(260 * bits, 40 * bits)
    }

    /// Step 3: exchanges the points, while `engine_part` runs on a lane of its own.
    pub async fn prepare<T>(
        session: &mut ProverSession<'_>,
        engine_part: impl AsyncFnOnce(&mut Lane, &mut Prg) -> Result<T>,
    ) -> Result<(Self, T)> {
        let ProverSession { lane, id, params, proof, prg, .. } = session;
        let [mut own_lane, mut engine_lane] =
            [lanes::KEY_SHARE, lanes::ENGINE].map(|id| lane.fork(id));
        let mut engine_prg = prg.fork();
        let own_part = async {
            let (lane, curve) = (&mut own_lane, params.curve());
            let mut transfers = RandomOtSender::setup(lane, id, prg, curve.ots_needed()).await?;
            let share = ProverShare::prepare(lane, id, curve, prg, &mut transfers).await?;
            Ok(Self { share, transfers })
        };
        let both = try_join(own_part, engine_part(&mut engine_lane, &mut engine_prg)).await?;
        lane.join(own_lane);
        lane.join(engine_lane);
        // The prover commits during the handshake, which must not have to wait for correlations.
        proof.get(lane).await?;
        Ok(both)
    }

    pub fn key_share(&self) -> KeyShare {
        KeyShare { point: self.share.key_share(), is_joint: true }
    }

    /// Step 5: computes s_P and commits to it. The verifier gets one of each of the `label_pairs`,
    /// by the bits of s_V. There may be none.
    pub async fn share_secret<'a>(
        mut self,
        session: &mut ProverSession<'_>,
        greeted: Greeted<'a>,
        label_pairs: &[[Block; 2]],
    ) -> Result<(SecretShare, Unchecked<'a>)> {
        let (lane, handshake) = (&mut *session.lane, greeted.answer(self.share.key_share())?);
        let transfers = &mut self.transfers;
        let secret =
            self.share.convert(lane, &handshake.site_share, transfers, label_pairs).await?;
        let bits = share_bits(session.params.profile.group, secret.share());
        let bits = tamper_point("prover's share", bits);
        let mut zk = session.proof.get(lane).await?.on(lane);
        let share = zk.witness(bits.len(), Some(&bits)).await?;
        let masks = zk.random(session.counts.mask_bits).await?;
        zk.flush().await?;
        let live = LiveRun { share, masks, opened: vec![], site_secret: None };
        Ok((SecretShare { bits, live, secret }, handshake))
    }
}

impl SecretShare {
    /// Ends step 7, once the engine has run the key schedule and noted in `live` what was opened.
    pub fn into_keyed<'a>(
        self,
        session: &ProverSession<'_>,
        handshake: Checked<'a>,
        finished: Secret,
        client_key: ClientKey,
    ) -> Result<Keyed<'a>> {
        if session.route == Route::Prover {
            let verdict = handshake.facts.refuse_certificate_request();
            tamper_point("prover's own check of the flight", verdict)?;
        }
        Ok(Keyed { handshake, finished, client_key, secrets: Box::new(self) })
    }
}

/// The client's key in `split`, from the secret that the key schedule gave the prover.
pub(in crate::engine) fn own_key(profile: Profile, client_secret: Secret) -> Result<ClientKey> {
    let key = clear::client_key(profile, &tamper_point("prover's client secret", client_secret))?;
    Ok(ClientKey::Own(tamper_point("prover's client key", key)))
}

#[async_trait(?Send)]
impl Secrets for SecretShare {
    fn site_key(&self) -> Option<&RecordKey> {
        None
    }

    async fn open(
        self: Box<Self>,
        opening: Option<Opening>,
        handshake: &Finished,
    ) -> Result<Opened> {
        let opening = opening.ok_or(Failure::malformed("Frozen"))?;
        let shared_secret = tamper_point("prover's shared secret", self.secret.recover(&opening)?);
        let (keys, ()) = clear::derive(&shared_secret, &handshake.facts.transcript).await?;
        let key_source =
            KeySource::Shares { live: self.live, verifier_share: opening.share().into() };
        Ok(Opened { site_key: keys.site, key_source, to_commit: Secret::default() })
    }
}
