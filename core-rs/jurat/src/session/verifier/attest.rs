//! Steps 10 to 13: open the verifier's share, check the proof, and write down what it showed.

use jurat_attestation::{Confirmation, Payload, Tls, Trust, pedersen};
use jurat_circuits::Proof;
use jurat_circuits::stream::Fold;
use jurat_disclosure::{ConnectionFacts, PageChallenge, Statement, check};
use jurat_mpc::zk::Verifying;
use jurat_primitives::Block;

use super::relay::{CLIENT_FLIGHT, Relayed};
use super::{Agreed, Exchanged, Verifier};
use crate::connection::handshake::HandshakeFacts;
use crate::context::{MEMORY_A_REQUEST_BYTE, VerifierSession};
use crate::digests::{self, Scope};
use crate::engine::verifier::{JointRequests, Sent};
use crate::failure::{Failure, Result};
use crate::messages::{Declared, FoldPoint, Frozen, Hello};
use crate::records::{SealedRequests, SiteRecords};
use crate::statement::{RecordsStatement, generators};
use crate::{Error, Fault, MAX_REQUEST_BYTES, Route, Verified};

/// What a declaration may hold besides the site's bytes: the requests, the selectors and the claims.
const DECLARATION_ROOM: usize = 5 << 20;

/// A component's keys and terms are kept until it ends, and the largest has 2^20 gates.
const MEMORY_A_GATE: usize = 64;

impl Verifier<'_> {
    pub(super) async fn check_proof(
        &self,
        session: &mut VerifierSession<'_>,
        agreed: &Agreed<'_>,
        exchanged: Exchanged<'_>,
    ) -> Result<Verified> {
        let Exchanged { sent: Sent { secrets, joint }, ring_proof, relayed, log, dialled_at } =
            exchanged;
        let hello = &agreed.hello;

        // Step 10. The nonce must come after the set-up, which fixes the prover's random bits.
        session.proof.get(session.lane).await?;
        let nonce = session.prg.bytes();
        session.lane.send(&Frozen { opening: secrets.opening(&log), nonce }).await?;
        relayed.skip_to_done(session.lane).await?;

        // Step 12 begins before step 11: the prover declares what it will prove.
        let declared: Declared =
            session.lane.recv_at_most(2 * log.len() + DECLARATION_ROOM).await?;
        let committed_secret = receive_commitment(session, secrets.committed_len()).await?;
        let committed = receive_commitment(session, declared.layout.committed_len()).await?;
        let mut challenge = None;
        if declared.layout.needs_challenge() {
            challenge = Some(PageChallenge { fold: draw_fold(session).await?, committed });
        }

        // Steps 11 and 12 are one proof, and step 13 converts the values that it returns.
        let mut shown = None;
        let everything = async |zk: &mut Verifying<'_>| {
            let (keys, handshake) = secrets.prove_keys(zk, committed_secret).await?;
            let (facts, site_bytes) = (&handshake.facts, &log[handshake.start..]);
            let (version, flight) =
                (facts.profile().version, facts.client_flight(&keys.client_handshake)?);
            let requests = sent_requests(agreed, joint, &relayed, (version, &flight), &declared)?;
            let site_records =
                SiteRecords::new(version, site_bytes, &declared.records, &declared.alerts)?;
            let statement = self.check_layout(agreed, &declared, &site_records)?;
            let to_prove = RecordsStatement {
                handshake: facts,
                requests,
                site_records,
                disclosure: &statement,
                ring_proof: ring_proof.as_ref(),
                challenge,
                scope: Scope { site: &hello.site, audience: hello.audience.as_deref() },
                salt_seed: None,
            };
            hello.options.check_size(to_prove.correlations())?;
            zk.expect(to_prove.correlations());
            let (values, digests) = to_prove.prove(zk, keys).await?;
            let limbs_each: Vec<usize> = values.iter().map(Vec::len).collect();
            shown = Some((payload(hello, facts, &statement), digests, limbs_each));
            Ok::<_, Failure>(values.concat())
        };
        let VerifierSession { lane, proof, prg, .. } = session;
        let (accepted, points) =
            proof.get(lane).await?.verify(lane, nonce, generators(), prg, everything).await?;
        let (mut payload, digests, limbs_each) = shown.expect("an accepted proof has been run");

        digests.write_ties(&mut payload.exchanges);
        if digests::has_pseudonym(&payload.exchanges) {
            digests.write_pseudonyms(&mut payload.exchanges, self.pseudonym_key()?);
        }
        if !limbs_each.is_empty() {
            let holder = declared.holder.and_then(|key| Confirmation::from_sec1(&key).ok());
            payload.cnf = Some(holder.ok_or(Failure::malformed("Declared"))?);
        }
        let mut points = points.iter().map(pedersen::encode_point);
        let exchanges = payload.exchanges.iter_mut();
        for (commitment, limbs) in exchanges.flat_map(|it| &mut it.commitments).zip(limbs_each) {
            commitment.points = points.by_ref().take(limbs).collect();
        }
        (payload.iat, payload.observed_at) = (self.host.now().as_secs(), dialled_at);
        payload.jti = format!("{:032x}", prg.block().to_u128());
        Ok(Verified::new(accepted, payload))
    }

    /// Checks the declared layout, and returns what has to be proven of it.
    fn check_layout(
        &self,
        Agreed { hello, identity, resources, .. }: &Agreed<'_>,
        declared: &Declared,
        records: &SiteRecords<'_>,
    ) -> Result<Statement> {
        let facts = ConnectionFacts {
            host: identity.host_header(),
            sent_len: declared.request_len,
            received_len: records.data_len,
            close_notify: records.close_notify,
        };
        let statement = check(&declared.layout, &facts)
            .map_err(|error| Error::new(error.code(), Fault::User, error.to_string()))?;
        if digests::has_pseudonym(statement.exchanges()) {
            digests::require_audience(hello.audience.as_deref())?;
            self.pseudonym_key()?;
        }
        resources
            .reserve_memory(MEMORY_A_GATE * statement.cost().and_gates.min(1 << 20) as usize)?;
        Ok(statement)
    }

    fn pseudonym_key(&self) -> Result<&[u8; 32]> {
        let message = "This verifier makes no pseudonyms. Use another.";
        let refusal = || Error::new("pseudonyms_unsupported", Fault::Verifier, message).into();
        self.host.pseudonym_key().ok_or_else(refusal)
    }
}

/// The keys of `len` bytes that the prover commits to ahead of the proof.
async fn receive_commitment(session: &mut VerifierSession<'_>, len: usize) -> Result<Vec<Block>> {
    let mut zk = session.proof.get(session.lane).await?.on(session.lane);
    let wires = if len == 0 { Vec::new() } else { zk.witness(8 * len, None).await? };
    zk.flush()?;
    Ok(wires)
}

/// Draws the point with which a page is folded, and sends it. The keys, the layout and the hidden
/// texts must all be fixed by now (rule S16).
async fn draw_fold(session: &mut VerifierSession<'_>) -> Result<Fold> {
    loop {
        let point = session.prg.bytes();
        if let Some(fold) = Fold::new(u64::from_le_bytes(point)) {
            session.lane.send(&FoldPoint(point)).await?;
            return Ok(fold);
        }
    }
}

/// The requests' records, if nothing went before them but the `flight` that the verifier would have
/// made. So the client presented no certificate (rule S12).
fn sent_requests(
    Agreed { hello, resources, .. }: &Agreed<'_>,
    joint: Option<JointRequests>,
    relayed: &Relayed,
    (version, flight): (jurat_tls::Version, &[u8]),
    &Declared { request_len, .. }: &Declared,
) -> Result<SealedRequests> {
    match joint {
        Some(joint) if joint.requests.length() != request_len => {
            Err(Failure::malformed("Declared"))
        }
        Some(joint) if joint.flight != flight => Err(Failure::cheating(CLIENT_FLIGHT)),
        Some(joint) => Ok(joint.requests),
        None if !(1..=MAX_REQUEST_BYTES).contains(&request_len) => {
            Err(Failure::malformed("Declared"))
        }
        None => {
            resources.reserve_memory(
                MEMORY_A_REQUEST_BYTE * request_len.saturating_sub(hello.capacity),
            )?;
            relayed.requests(version, flight, request_len)
        }
    }
}

/// The payload, but for what is known only once the proof has passed.
fn payload(hello: &Hello, handshake: &HandshakeFacts, statement: &Statement) -> Payload {
    let trust = match handshake.trust {
        jurat_tls::Trust::WebPki => Trust::Webpki,
        jurat_tls::Trust::Extra => Trust::Custom,
    };
    let profile = handshake.profile();
    let tls = Tls::new(profile.version.name(), handshake.suite(), profile.group.name());
    let mut payload =
        Payload::new(hello.mode, hello.route, trust, tls, statement.exchanges().into());
    payload.same_credentials = statement.same_credentials();
    payload.certificate_sha256 = handshake.certificate_sha256();
    (payload.aud, payload.nonce) = (hello.audience.clone(), hello.nonce.clone());
    payload.options = hello.options.names().into_iter().map(String::from).collect();
    payload.port = (hello.route == Route::Verifier).then_some(hello.port);
    (payload.site, payload.sites) = (hello.site.clone(), hello.options.sites.clone());
    payload
}
