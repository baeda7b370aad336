//! After the freeze: open the verifier's share, check the proof, and write down what it showed.

use jurat_attestation::{Confirmation, Payload, Trust, pedersen};
use jurat_channel::Lane;
use jurat_circuits::Proof;
use jurat_circuits::stream::Fold;
use jurat_disclosure::{ConnectionFacts, ExpectedHost, PageChallenge, Statement, check};
use jurat_mpc::zk::Verifying;
use jurat_primitives::{Block, Prg};
use jurat_tls::Version;

use super::connect::{Keys, Recorded};
use super::joint::JointRequest;
use super::prepare::Session;
use super::terms::MEMORY_A_REQUEST_BYTE;
use super::{Terms, Verifier};
use crate::failure::{Failure, Result};
use crate::handshake::{Handshake, greet};
use crate::identity::{self, Digests, Scope};
use crate::messages::{Declared, FoldPoint, Frozen, ToSite};
use crate::outcome::tls_names;
use crate::records::{RecordPlan, SealedRequest, SiteRecords};
use crate::schedule::{self, Transcript};
use crate::site::Site;
use crate::statement::{ProvenKeys, Root, Traffic, generators, prove_keys};
use crate::{Error, Fault, MAX_REQUEST_BYTES, Route, Verified};

/// What a declaration may hold besides the site's bytes: the requests, the selectors and the claims.
const DECLARATION_ROOM: usize = 5 << 20;

const CLIENT_FLIGHT: &str = "the client's handshake records";

/// A component's keys and terms are kept until it ends, and the largest has 2^20 gates.
const MEMORY_A_GATE: usize = 64;

impl Verifier<'_> {
    pub(super) async fn check_proof<'a>(
        &self,
        lane: &mut Lane,
        session: Session,
        recorded: Recorded<'a>,
        site: &'a Site<'a>,
        prg: &mut Prg,
    ) -> Result<Verified> {
        let Session { terms, mut zk, .. } = session;
        let Recorded { keys, from_prover, done, dialled_at } = recorded;
        // The nonce must come after the set-up, which fixes the prover's random bits.
        let (log, proof, nonce) = (site.log(), zk.get(lane).await?, prg.bytes());

        let (live, verifier_share);
        let (mut handshake, shares, joint_request, hidden) = match keys {
            Keys::Shared(joint) => {
                // Rule S3: only a `Recorded` gets here, and its log has stopped for good.
                let opening = joint.secret.open();
                (live, verifier_share) = (joint.live, opening.share().to_vec());
                lane.send(&Frozen { opening: Some(opening), nonce }).await?;
                last_word(lane, done).await?;
                let root = Root::Shares { live: &live, verifier_share: &verifier_share };
                (joint.handshake, Some(root), joint.request, joint.hidden)
            }
            Keys::Prover(hello) => {
                lane.send(&Frozen { opening: None, nonce }).await?;
                let own_share = last_word(lane, done).await?;
                let greeted = greet(site, hello, self.roots, dialled_at).await?;
                (greeted.answer(&own_share)?, None, None, None)
            }
        };

        let declared: Declared = lane.recv_at_most(2 * log.len() + DECLARATION_ROOM).await?;
        let root_len = if shares.is_none() { schedule::root_len(handshake.profile()) } else { 0 };
        let mut zk = proof.on(lane);
        let own_root = committed(&mut zk, root_len).await?;
        let committed_texts = committed(&mut zk, declared.layout.committed_len()).await?;
        zk.flush()?;
        let root = shares.unwrap_or(Root::Committed(&own_root));
        // Rule S16: the point is drawn only now that the keys, the layout and the texts are all fixed.
        let mut challenge = None;
        if declared.layout.needs_challenge() {
            let mut points = std::iter::repeat_with(|| prg.bytes());
            let usable =
                points.find_map(|point| Some((point, Fold::new(u64::from_le_bytes(point))?)));
            let (point, fold) = usable.expect("the points never run out");
            lane.send(&FoldPoint(point)).await?;
            challenge = Some(PageChallenge { fold, committed: committed_texts });
        }
        let (mut exchanges, mut limbs_each, mut same_credentials) = (Vec::new(), Vec::new(), false);
        let mut digests = Digests::default();
        let everything = async |zk: &mut Verifying<'_>| {
            let proven = prove_keys(zk, terms.hello.mode, root, &mut handshake).await?;
            let (request, committed) = match joint_request {
                Some(JointRequest { flight, sealed, committed }) => {
                    if committed.len() / 8 != declared.request_len {
                        return Err(Failure::malformed("Declared"));
                    }
                    // Rule S12: the flight holds no certificate, nor anything else of the prover's.
                    if hidden.is_none()
                        && flight != handshake.client_flight(&proven.keys.client_handshake)?
                    {
                        return Err(Failure::cheating(CLIENT_FLIGHT));
                    }
                    (sealed, Some(committed))
                }
                None => {
                    let length = declared.request_len;
                    (self.read_request(&terms, &handshake, &proven, &from_prover, length)?, None)
                }
            };
            let site = SiteRecords::new(
                handshake.profile().version,
                &log[handshake.protected_start()..],
                &declared.records,
                &declared.alerts,
            )?;
            let statement = self.check_layout(&terms, &declared, &site)?;
            let (hidden, challenge) = (hidden.as_ref(), challenge.as_ref());
            let scope =
                Scope { site: &terms.hello.site, audience: terms.hello.audience.as_deref() };
            let traffic = Traffic {
                request,
                committed,
                site,
                statement: &statement,
                hidden,
                challenge,
                scope,
                salt_seed: None,
            };
            terms.hello.options.check_size(traffic.correlations())?;
            zk.expect(traffic.correlations());
            let values;
            (values, digests) = traffic.prove(zk, proven).await?;
            exchanges = statement.exchanges().to_vec();
            same_credentials = statement.same_credentials();
            limbs_each = values.iter().map(Vec::len).collect();
            Ok::<Vec<Vec<Block>>, Failure>(values.concat())
        };
        let (accepted, points) = proof.verify(lane, nonce, generators(), prg, everything).await?;

        digests.write_ties(&mut exchanges);
        if identity::has_pseudonym(&exchanges) {
            digests.write_pseudonyms(&mut exchanges, self.pseudonym_key()?);
        }
        let mut cnf = None;
        if !limbs_each.is_empty() {
            let holder = declared.holder.and_then(|key| Confirmation::from_sec1(&key).ok());
            cnf = Some(holder.ok_or(Failure::malformed("Declared"))?);
        }
        let mut points = points.iter().map(pedersen::encode_point);
        let commitments = exchanges.iter_mut().flat_map(|exchange| &mut exchange.commitments);
        for (commitment, limbs) in commitments.zip(limbs_each) {
            commitment.points = points.by_ref().take(limbs).collect();
        }

        let (Terms { hello, ring, .. }, profile) = (terms, handshake.profile());
        let (trust, suite) = match ring {
            Some(ring) => (ring.trust(), profile.cipher.tls13_suite()),
            None => (handshake.site().trust(), handshake.site().suite()),
        };
        let trust = match trust {
            jurat_tls::Trust::WebPki => Trust::Webpki,
            jurat_tls::Trust::Extra => Trust::Custom,
        };
        let mut payload =
            Payload::new(hello.mode, hello.route, trust, tls_names(profile, suite), exchanges);
        (payload.iat, payload.observed_at) = (self.host.now().as_secs(), dialled_at);
        payload.same_credentials = same_credentials;
        payload.certificate_sha256 = handshake.certificate_sha256();
        payload.jti = format!("{:032x}", prg.block().to_u128());
        (payload.aud, payload.nonce, payload.cnf) = (hello.audience, hello.nonce, cnf);
        payload.options = hello.options.names().into_iter().map(String::from).collect();
        payload.port = (hello.route == Route::Verifier).then_some(hello.port);
        (payload.site, payload.sites) = (hello.site, hello.options.sites);
        Ok(Verified::new(accepted, payload))
    }

    /// In `split` and `proxy`: the records of `length` bytes of requests, in the prover's `writes`.
    fn read_request(
        &self,
        terms: &Terms,
        handshake: &Handshake<'_>,
        proven: &ProvenKeys,
        writes: &[Vec<u8>],
        length: usize,
    ) -> Result<SealedRequest> {
        if !(1..=MAX_REQUEST_BYTES).contains(&length) {
            return Err(Failure::malformed("Declared"));
        }
        let more = length.saturating_sub(terms.hello.capacity);
        self.reserve(&terms.memory, MEMORY_A_REQUEST_BYTE * more)?;
        // Rule S5: the handshake's records are known to the byte, and all others are proven.
        let flight = handshake.client_flight(&proven.keys.client_handshake)?;
        let (sent, version) = (writes.concat(), handshake.profile().version);
        let records = sent.strip_prefix(flight.as_slice());
        let records = records.ok_or(Failure::cheating(CLIENT_FLIGHT))?;
        let request = SealedRequest::parse(RecordPlan::new(version, length, length), records)?;
        // Rule S7: a site that is kept waiting for the rest may answer a part of a request.
        let whole = request.records()[usize::from(version == Version::Tls12)..].concat();
        match writes.last() == Some(&whole) {
            true => Ok(request),
            false => Err(Failure::cheating("the requests' arrival in one piece")),
        }
    }

    fn check_layout(
        &self,
        Terms { hello, ring, memory, .. }: &Terms,
        declared: &Declared,
        records: &SiteRecords<'_>,
    ) -> Result<Statement> {
        let facts = ConnectionFacts {
            host: match ring {
                Some(ring) => ExpectedHost::Hidden { width: ring.host_width() },
                None => ExpectedHost::Named { site: &hello.site, port: hello.port },
            },
            sent_len: declared.request_len,
            received_len: records.data_len,
            close_notify: records.close_notify,
        };
        let statement = check(&declared.layout, &facts)
            .map_err(|error| Error::new(error.code(), Fault::User, error.to_string()))?;
        if identity::has_pseudonym(statement.exchanges()) {
            identity::require_audience(hello.audience.as_deref())?;
            self.pseudonym_key()?;
        }
        self.reserve(memory, MEMORY_A_GATE * statement.cost().and_gates.min(1 << 20) as usize)?;
        Ok(statement)
    }

    fn pseudonym_key(&self) -> Result<&[u8; 32]> {
        let message = "This verifier makes no pseudonyms. Use another.";
        let refusal = || Error::new("pseudonyms_unsupported", Fault::Verifier, message).into();
        self.host.pseudonym_key().ok_or_else(refusal)
    }
}

/// The keys of `len` bytes that the prover commits to ahead of the proof.
async fn committed(zk: &mut Verifying<'_>, len: usize) -> Result<Vec<Block>> {
    Ok(if len == 0 { Vec::new() } else { zk.witness(8 * len, None).await? })
}

/// The key share in the prover's `Done`. Records that were on their way when the site closed
/// reached nobody, and count for nothing.
async fn last_word(lane: &mut Lane, done: Option<Vec<u8>>) -> Result<Vec<u8>> {
    if let Some(own_share) = done {
        return Ok(own_share);
    }
    // An honest prover writes twice.
    for _ in 0..3 {
        if let ToSite::Done { own_share } = lane.recv().await? {
            return Ok(own_share);
        }
    }
    Err(Failure::malformed("ToSite"))
}
