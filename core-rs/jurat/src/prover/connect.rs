//! The live connection: the handshake, the requests, and the wait for the answer.

use jurat_channel::Lane;
use jurat_mpc::e2f::ProverSecret;
use jurat_primitives::{Block, Prg};
use jurat_tls::{ClientHello, Ephemeral, Group, RecordKey, Version};
use zeroize::Zeroizing;

use super::prepare::{Material, Session};
use super::{Prover, Task};
use crate::failure::{Failure, Result};
use crate::handshake::{Greeted, Handshake, client_hello, greet, offer};
use crate::messages::{Dial, ToSite, lanes};
use crate::options::hidden::{self, Hidden};
use crate::records::{Decrypted, RecordPlan, SealedRequest};
use crate::schedule::Transcript;
use crate::schedule::clear::{self, ClearKeys};
use crate::setup::Setup;
use crate::site::{Site, Source};
use crate::statement::LiveRun;
use crate::{Mode, Route, seam};

/// The requests have gone out.
pub(super) struct Sent<'a> {
    pub handshake: Handshake<'a>,
    pub request: SealedRequest,
    /// In `mpc`: the commitment to the requests.
    pub committed: Option<Vec<Block>>,
    pub secrets: Secrets,
    pub hidden: Option<Hidden>,
}

pub(super) enum Secrets {
    Shared {
        secret: Box<ProverSecret>,
        live: LiveRun,
    },
    /// In `proxy`.
    Own(ClearKeys),
}

/// The connection is over.
pub(super) struct Exchanged<'a> {
    pub sent: Sent<'a>,
    /// As far as the prover could read along.
    pub decrypted: Decrypted,
    /// The site ended the connection, and not the prover.
    pub site_closed: bool,
}

impl Prover<'_> {
    pub(super) async fn connect<'a>(
        &self,
        lane: &mut Lane,
        session: &mut Session,
        material: Option<Material<'_>>,
        task: &Task,
        site: &'a Site<'a>,
        prg: &mut Prg,
    ) -> Result<Exchanged<'a>> {
        let site_lane = lane.sibling(lanes::SITE);
        let source = match task.job.route {
            Route::Prover => {
                // The error may name the prover's relay or its network.
                let socket = self.host.dial(&task.encoded.site, task.encoded.port).await;
                match (socket.map_err(Failure::Private)?, &task.ring) {
                    (socket, None) => Source::Dialled(socket, site_lane),
                    (socket, Some(_)) => Source::Alone(socket),
                }
            }
            _ => Source::Peer(site_lane),
        };
        let exchange = async {
            let mut dial = Dial { seed: prg.bytes(), session_id: prg.bytes(), own_share: None };
            let greet = async |hello: ClientHello| {
                site.write(hello.record()).await?;
                greet(site, hello, self.roots, self.host.now().as_secs()).await
            };
            let sent = if let Some(material) = material {
                let share = seam("prover's key share", material.share.key_share());
                let hello = say_hello(lane, task, session, &dial, &share).await?;
                let handshake = greet(hello).await?.answer(&material.share.key_share())?;
                self.send_jointly(lane, session, material, handshake, task, prg).await?
            } else {
                let group = offer(session.profile)?.share_group().unwrap_or(Group::X25519);
                let key = Ephemeral::new(group, prg);
                dial.own_share = Some(key.share());
                let greeted =
                    greet(say_hello(lane, task, session, &dial, &key.share()).await?).await?;
                self.send_alone(lane, key, greeted, &task.encoded.bytes, prg).await?
            };
            let mut decrypted =
                Decrypted::new(sent.handshake.profile().version, sent.handshake.protected_start());
            self.paused.set(sent.hidden.is_some());
            let answered = self.await_response(site, task, &sent, &mut decrypted).await;
            self.paused.set(false);
            answered?;
            let site_closed = site.ended();
            site.hang_up();
            let own_share = dial.own_share.map(|_| sent.handshake.client_share.clone());
            lane.send(&ToSite::Done { own_share: own_share.unwrap_or_default() }).await?;
            Ok(Exchanged { sent, decrypted, site_closed })
        };
        let exchanged = site.record(source, |_| Ok(()), exchange).await?;
        if task.ring.is_some() {
            hidden::pass_on(lane, &site.log()[exchanged.sent.handshake.protected_start()..])
                .await?;
        }
        Ok(exchanged)
    }

    /// `proxy`.
    async fn send_alone<'a>(
        &self,
        lane: &mut Lane,
        hello_key: Ephemeral,
        greeted: Greeted<'a>,
        requests: &[u8],
        prg: &mut Prg,
    ) -> Result<Sent<'a>> {
        let profile = greeted.profile();
        let key = match profile.version {
            Version::Tls13 => hello_key,
            Version::Tls12 => Ephemeral::new(profile.group, prg),
        };
        let mut handshake = greeted.answer(&key.share())?;
        let shared_secret = seam("prover's shared secret", key.agree(&handshake.site_share)?);
        let keys = clear::derive(&shared_secret, &mut handshake).await?;
        let plan = RecordPlan::new(profile.version, requests.len(), requests.len());
        let request = self
            .seal_and_send(lane, &mut handshake, plan, &keys.client, &keys.finished, requests)
            .await?;
        Setup::or_usual(Some(profile), Mode::Proxy, requests.len()).build_circuits();
        Ok(Sent { handshake, request, committed: None, secrets: Secrets::Own(keys), hidden: None })
    }

    /// For a prover that holds the client's key.
    pub(super) async fn seal_and_send(
        &self,
        lane: &mut Lane,
        handshake: &mut Handshake<'_>,
        plan: RecordPlan,
        key: &RecordKey,
        finished: &[u8],
        requests: &[u8],
    ) -> Result<SealedRequest> {
        let records = plan.seal(
            key,
            finished,
            &seam("prover's sealed requests", Zeroizing::new(requests.to_vec())),
        );
        self.request_left.set(true);
        let write = async |bytes| Ok(lane.send(&ToSite::Records(bytes)).await?);
        handshake.deliver(handshake.client_flight(finished)?, finished, &records, write).await?;
        SealedRequest::parse(plan, &records.concat())
    }
}

/// Builds the ClientHello, and lets the verifier build the same unless the site is hidden.
async fn say_hello(
    lane: &mut Lane,
    task: &Task,
    session: &Session,
    dial: &Dial,
    share: &[u8],
) -> Result<ClientHello> {
    let name = &task.encoded.site;
    if let Some((ring, profile)) = task.ring.as_ref().zip(session.profile) {
        // The seed stays secret here, and blinds the hashes. The joint key share is what is fresh.
        let hello = ring.client_hello(name, dial.seed, dial.session_id, profile, share);
        return Ok(hello.map_err(hidden::ring_error)?);
    }
    let hello = client_hello(&session.id, name, session.profile, dial, share)?;
    lane.send(dial).await?;
    Ok(hello)
}
