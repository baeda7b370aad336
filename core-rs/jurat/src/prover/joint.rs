//! `mpc` and `split`: the key schedule that neither party can run alone, and then the requests.

use jurat_channel::Lane;
use jurat_circuits::{Proof, bits};
use jurat_mpc::garble::{Guide, Nothing, opening};
use jurat_mpc::zk;
use jurat_primitives::{Block, Prg};
use jurat_ring::Witness;
use jurat_tls::Secret;
use zeroize::Zeroizing;

use super::connect::{Secrets, Sent};
use super::prepare::{Material, Schedule, Session};
use super::{Prover, Task};
use crate::failure::{Failure, Result};
use crate::handshake::Handshake;
use crate::messages::{Sending, Tags};
use crate::options::hidden::{self, Hidden};
use crate::records::{Keystream, RecordPlan, SealedRequest};
use crate::schedule::{Transcript, clear, share_bits};
use crate::statement::LiveRun;
use crate::{Route, seam};

/// The requests, with all that the key schedule has yielded for sending them.
struct Outgoing<'a> {
    plan: RecordPlan,
    requests: &'a [u8],
    /// As in [`Derived`](crate::schedule::Derived).
    finished: Secret,
}

impl Prover<'_> {
    pub(super) async fn send_jointly<'a>(
        &self,
        lane: &mut Lane,
        session: &mut Session,
        material: Material<'_>,
        mut handshake: Handshake<'a>,
        task: &Task,
        prg: &mut Prg,
    ) -> Result<Sent<'a>> {
        let Material { setup, mut transfers, share, mask_bits, schedule } = material;
        if task.ring.is_some() {
            hidden::announce(lane, &mut handshake).await?;
        }
        let labels = match &schedule {
            Schedule::Garbled(circuit) => circuit.garbled.label_pairs(&circuit.verifier_share),
            Schedule::Batched(_) => Zeroizing::default(),
        };
        let secret = share.convert(lane, &handshake.site_share, &mut transfers, &labels).await?;

        let own_bits = seam("prover's share", share_bits(setup.profile.group, secret.share()));
        let proof = session.zk.get(lane).await?;
        let mut zk = proof.on(lane);
        let share = zk.witness(own_bits.len(), Some(&own_bits)).await?;
        let masks = zk.random(mask_bits).await?;
        zk.flush().await?;

        let mut live = LiveRun { share, masks, opened: vec![], site_secret: None };
        let (requests, mut witness) = (task.encoded.bytes.as_slice(), None);
        let outgoing = |finished| Outgoing { plan: setup.plan(requests.len()), requests, finished };
        let (request, committed) = match schedule {
            Schedule::Garbled(circuit) => {
                let masks = seam("prover's masks", live.masks.clone());
                let mut guide = Guide::new(lane, circuit.garbled, &masks);
                guide.input(&circuit.prover_share, &own_bits).await?;
                let nothing = vec![Nothing; own_bits.len()];
                let program = setup.program(&mut guide, &nothing, &nothing, &mut handshake).await?;
                if task.job.route == Route::Prover {
                    seam(
                        "prover's own check of the flight",
                        handshake.refuse_certificate_request(),
                    )?;
                }
                if let Some(ring) = &task.ring {
                    let found = Witness::new(ring, &task.encoded.site, handshake.flight());
                    witness = Some((ring, found.map_err(hidden::ring_error)?));
                }
                let outgoing = outgoing(program.derived.finished);
                let sent = match circuit.keystream {
                    Some(keystream) => {
                        self.encrypt(&mut guide, proof, keystream, &mut handshake, outgoing).await?
                    }
                    None => {
                        let secret = program.derived.client_secret;
                        (self.send_split(guide.lane, &mut handshake, secret, outgoing).await?, None)
                    }
                };
                live.opened = guide.into_opened();
                sent
            }
            Schedule::Batched(buckets) => {
                let secrets = buckets.derive(lane, &own_bits, &mut handshake).await?;
                live.site_secret = Some(secrets.site_handshake);
                let (secret, outgoing) =
                    (secrets.client_traffic, outgoing(secrets.client_handshake));
                (self.send_split(lane, &mut handshake, secret, outgoing).await?, None)
            }
        };
        let hidden = match witness {
            Some(witness) => Some(Hidden::prove(proof, lane, witness, &mut handshake, prg).await?),
            None => None,
        };
        let secrets = Secrets::Shared { secret: secret.into(), live };
        Ok(Sent { handshake, request, committed, secrets, hidden })
    }

    /// `mpc`. Returns the records, and the commitment to the requests in them.
    async fn encrypt(
        &self,
        guide: &mut Guide<'_>,
        proof: &mut zk::Prover,
        keystream: Keystream<Block>,
        handshake: &mut Handshake<'_>,
        Outgoing { plan, requests, finished }: Outgoing<'_>,
    ) -> Result<(SealedRequest, Option<Vec<Block>>)> {
        let flight = handshake.client_flight(&finished)?;
        // Without a hidden site's transcript the verifier could not rebuild it.
        let shown = if handshake.is_hidden() { vec![] } else { flight.clone() };
        guide.lane.send(&Sending { flight: shown, request_len: requests.len() }).await?;
        let mut zk = proof.on(guide.lane);
        let request_bits = Zeroizing::new(bits::from_bytes(requests));
        let committed = zk.witness(request_bits.len(), Some(&request_bits)).await?;
        zk.flush().await?;

        self.request_left.set(true);
        let plaintext = seam("prover's plaintext", plan.plaintext(&finished, requests));
        let ciphertext = guide.encrypt(&keystream.bits(&plan), &plaintext).await?;
        // Only now, for a ciphertext that the prover has checked, can the verifier make tags.
        let tag_wires = keystream.into_tags(&plan, &ciphertext);
        opening::send_decoding(guide.lane, &tag_wires).await?;
        let Tags(tags) = guide.lane.recv().await?;
        if 8 * tags.len() != tag_wires.len() {
            return Err(Failure::malformed("Tags"));
        }
        let request = SealedRequest { plan, ciphertext, tags };
        handshake.deliver(flight, &finished, &request.records(), handshake.writer()).await?;
        Ok((request, Some(committed)))
    }

    async fn send_split(
        &self,
        lane: &mut Lane,
        handshake: &mut Handshake<'_>,
        client_secret: Secret,
        Outgoing { plan, requests, finished }: Outgoing<'_>,
    ) -> Result<SealedRequest> {
        let client_secret = seam("prover's client secret", client_secret);
        let key =
            seam("prover's client key", clear::client_key(handshake.profile(), &client_secret)?);
        self.seal_and_send(lane, handshake, plan, &key, &finished, requests).await
    }
}
