//! The live connection: the handshake, the requests, and the wait for the answer.

use jurat_circuits::{Proof, bits};
use jurat_mpc::Lane;
use jurat_mpc::e2f::ProverSecret;
use jurat_mpc::garble::{Guide, Nothing, opening};
use jurat_primitives::{Block, Prg};
use jurat_tls::{Ephemeral, Group, RecordKey, Version};
use zeroize::Zeroizing;

use super::prepare::{Material, Session};
use super::{Prover, Task};
use crate::failure::{Failure, Result};
use crate::handshake::{Greeted, Handshake, client_hello, greet, offer};
use crate::messages::{Dial, Sending, Tags, ToSite, lanes};
use crate::records::{Decrypted, RecordPlan, SealedRequest};
use crate::schedule::clear::{self, ClearKeys};
use crate::schedule::{Transcript, share_bits};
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
    own_share: Vec<u8>,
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
        material: Option<Material>,
        task: &Task,
        site: &'a Site<'a>,
        prg: &mut Prg,
    ) -> Result<Exchanged<'a>> {
        let (name, site_lane) = (&task.encoded.site, lane.sibling(lanes::SITE));
        let source = match task.job.route {
            Route::Prover => {
                // The error may name the prover's relay or its network.
                let socket = self.host.dial(name, task.encoded.port).await;
                Source::Dialled(socket.map_err(Failure::Private)?, site_lane)
            }
            Route::Verifier => Source::Peer(site_lane),
        };
        let exchange = async {
            let mut dial = Dial { random: prg.bytes(), session_id: prg.bytes(), own_share: None };
            let own_key =
                Ephemeral::new(offer(session.profile)?.share_group().unwrap_or(Group::X25519), prg);
            let share = match &material {
                Some(material) => seam("prover's key share", material.share.key_share()),
                None => dial.own_share.insert(own_key.share()).clone(),
            };
            let hello = client_hello(name, session.profile, &dial, &share)?;
            lane.send(&dial).await?;
            site.write(hello.record()).await?;
            let greeted = greet(site, hello, &self.roots, self.host.now().as_secs()).await?;

            let requests = &task.encoded.bytes;
            let sent = match material {
                Some(material) => {
                    self.send_jointly(lane, session, material, greeted, requests, site).await?
                }
                None => self.send_alone(lane, own_key, greeted, requests, prg).await?,
            };
            let mut decrypted =
                Decrypted::new(sent.handshake.profile().version, sent.handshake.protected_start());
            self.await_response(site, task, &sent, &mut decrypted).await?;
            let site_closed = site.ended();
            site.hang_up();
            lane.send(&ToSite::Done { own_share: sent.own_share.clone() }).await?;
            Ok(Exchanged { sent, decrypted, site_closed })
        };
        site.record(source, |_| Ok(()), exchange).await
    }

    /// `mpc` and `split`.
    async fn send_jointly<'a>(
        &self,
        lane: &mut Lane,
        session: &mut Session,
        material: Material,
        greeted: Greeted<'a>,
        requests: &[u8],
        site: &Site<'_>,
    ) -> Result<Sent<'a>> {
        let Material { setup, mut transfers, share, circuit } = material;
        let (site_share, labels) =
            (greeted.site_share().to_vec(), circuit.garbled.label_pairs(&circuit.verifier_share));
        let mut handshake = greeted.answer(&share.key_share())?;
        let secret = Box::new(share.convert(lane, &site_share, &mut transfers, &labels).await?);

        let own_bits = seam("prover's share", share_bits(setup.profile.group, secret.share()));
        let proof = session.zk.get(lane).await?;
        let mut zk = proof.on(lane);
        let share = zk.witness(own_bits.len(), Some(&own_bits)).await?;
        let masks = zk.random(setup.tally().mask_bits).await?;
        zk.flush().await?;

        let mut guide = Guide::new(lane, circuit.garbled, &seam("prover's masks", masks.clone()));
        guide.input(&circuit.prover_share, &own_bits).await?;
        let nothing = vec![Nothing; own_bits.len()];
        let derived = setup.program(&mut guide, &nothing, &nothing, &mut handshake).await?.derived;

        let plan = setup.plan(requests.len());
        let (request, committed) = if let Some(keystream) = circuit.keystream {
            let flight = handshake.client_flight(&derived.finished)?;
            guide
                .lane
                .send(&Sending { flight: flight.clone(), request_len: requests.len() })
                .await?;
            let mut zk = proof.on(guide.lane);
            let committed = zk
                .witness(8 * requests.len(), Some(&Zeroizing::new(bits::from_bytes(requests))))
                .await?;
            zk.flush().await?;

            self.request_left.set(true);
            let plaintext = seam("prover's plaintext", plan.plaintext(&derived.finished, requests));
            let ciphertext = guide.encrypt(&keystream.bits(&plan), &plaintext).await?;
            // Only now, for a ciphertext that the prover has checked, can the verifier make tags.
            let tag_wires = keystream.into_tags(&plan, &ciphertext);
            opening::send_decoding(guide.lane, &tag_wires).await?;
            let Tags(tags) = guide.lane.recv().await?;
            if 8 * tags.len() != tag_wires.len() {
                return Err(Failure::malformed("Tags"));
            }
            let request = SealedRequest { plan, ciphertext, tags };
            handshake
                .deliver(flight, &derived.finished, &request.records(), async |bytes| {
                    site.write(bytes).await
                })
                .await?;
            (request, Some(committed))
        } else {
            let client_secret = seam("prover's client secret", derived.client_secret);
            let key =
                seam("prover's client key", clear::client_key(setup.profile, &client_secret)?);
            (
                self.seal_and_send(
                    guide.lane,
                    &mut handshake,
                    plan,
                    &key,
                    &derived.finished,
                    requests,
                )
                .await?,
                None,
            )
        };
        let live = LiveRun { share, masks, opened: guide.into_opened() };
        Ok(Sent {
            handshake,
            request,
            committed,
            secrets: Secrets::Shared { secret, live },
            own_share: vec![],
        })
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
        let own_share = key.share();
        let shared_secret = seam("prover's shared secret", key.agree(greeted.site_share())?);
        let mut handshake = greeted.answer(&own_share)?;
        let keys = clear::derive(&shared_secret, &mut handshake).await?;
        let plan = RecordPlan::new(profile.version, requests.len(), requests.len());
        let request = self
            .seal_and_send(lane, &mut handshake, plan, &keys.client, &keys.finished, requests)
            .await?;
        Setup { profile, mode: Mode::Proxy, capacity: requests.len() }.build_circuits();
        Ok(Sent { handshake, request, committed: None, secrets: Secrets::Own(keys), own_share })
    }

    /// For a prover that holds the client's key.
    async fn seal_and_send(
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
