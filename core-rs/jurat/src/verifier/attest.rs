//! After the freeze: open the verifier's share, check the proof, and write down what it showed.

use jurat_attestation::{Confirmation, Payload, Trust, VERSION, pedersen};
use jurat_disclosure::{Facts, check};
use jurat_mpc::Lane;
use jurat_mpc::zk::Pedersen;
use jurat_primitives::Prg;

use super::Verifier;
use super::connect::{Keys, Recorded};
use super::prepare::{MEMORY_A_REQUEST_BYTE, Session};
use crate::failure::{Failure, Result};
use crate::handshake::greet;
use crate::messages::{Declared, Frozen, ToSite};
use crate::outcome::tls_names;
use crate::records::{RecordPlan, SealedRequest, SiteRecords};
use crate::schedule::Transcript;
use crate::site::Site;
use crate::statement::{Root, Traffic, generators, prove_keys};
use crate::{Error, Fault, MAX_REQUEST_BYTES, Route, Verified};

/// What a declaration may hold besides the site's bytes: the requests, the selectors and the claims.
const DECLARATION_ROOM: usize = 5 << 20;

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
        let Session { id, hello, mut zk, memory, .. } = session;
        let Recorded { keys, from_prover, done, frozen_at } = recorded;
        let (log, nonce) = (site.log(), prg.bytes());
        // The nonce must come after the set-up, which fixes the prover's random bits.
        let state = zk.get(lane).await?;
        state.begin(nonce);

        let (live, verifier_share);
        let (mut handshake, root, joint_request) = match keys {
            Keys::Shared(joint) => {
                // Rule S3: only a `Recorded` gets here, and its log has stopped for good.
                let opening = joint.secret.open();
                (live, verifier_share) = (joint.live, opening.share().to_vec());
                lane.send(&Frozen { opening: Some(opening), nonce }).await?;
                last_word(lane, done).await?;
                (
                    joint.handshake,
                    Root::Shares { live: &live, verifier_share: &verifier_share },
                    joint.request,
                )
            }
            Keys::Prover { hello, dialled_at } => {
                lane.send(&Frozen { opening: None, nonce }).await?;
                let own_share = last_word(lane, done).await?;
                (
                    greet(site, hello, self.roots, dialled_at).await?.answer(&own_share)?,
                    Root::Witness(None),
                    None,
                )
            }
        };
        let mut zk = state.on(lane);
        let proven = prove_keys(&mut zk, hello.mode, root, &mut handshake).await?;
        zk.flush()?;

        let declared: Declared = lane.recv_at_most(2 * log.len() + DECLARATION_ROOM).await?;
        let (version, sent_len) = (handshake.profile().version, declared.request_len);
        let (request, committed) = match joint_request {
            Some((request, committed)) if committed.len() / 8 == sent_len => {
                (request, Some(committed))
            }
            None if (1..=MAX_REQUEST_BYTES).contains(&sent_len) => {
                self.reserve(
                    &memory,
                    MEMORY_A_REQUEST_BYTE * sent_len.saturating_sub(hello.capacity),
                )?;
                // Rule S5: the handshake's records are known to the byte, and all others are proven.
                let flight = handshake.client_flight(&proven.keys.client_handshake)?;
                let records = from_prover.strip_prefix(flight.as_slice());
                let records = records.ok_or(Failure::cheating("the client's handshake records"))?;
                (SealedRequest::parse(RecordPlan::new(version, sent_len, sent_len), records)?, None)
            }
            _ => return Err(Failure::malformed("Declared")),
        };
        let records = SiteRecords::new(
            version,
            &log[handshake.protected_start()..],
            &declared.records,
            &declared.alerts,
        )?;
        let (received_len, close_notify) = (records.data_len, records.close_notify);
        let host = jurat_disclosure::Host::Named { site: &hello.site, port: hello.port };
        let facts = Facts { host, sent_len, received_len, close_notify };
        let statement = check(&declared.layout, &facts)
            .map_err(|error| Error::new(error.code(), Fault::User, error.to_string()))?;
        self.reserve(&memory, MEMORY_A_GATE * statement.cost().and_gates.min(1 << 20) as usize)?;

        let traffic = Traffic { request, committed, site: records, statement: &statement };
        let mut zk = state.on(lane);
        zk.expect(traffic.correlations());
        let values = traffic.prove(&mut zk, proven).await?;
        let accepted = zk.finish().await?;

        let (mut exchanges, mut cnf) = (statement.exchanges().to_vec(), None);
        if !values.is_empty() {
            let holder = declared.holder.and_then(|key| Confirmation::from_sec1(&key).ok());
            cnf = Some(holder.ok_or(Failure::malformed("Declared"))?);
            let conversion =
                Pedersen { generators: generators(), session: &id, limbs: &values.concat() };
            let mut points = conversion.verify(zk, &accepted, prg).await?.into_iter();
            for (commitment, limbs) in
                exchanges.iter_mut().flat_map(|exchange| &mut exchange.commitments).zip(&values)
            {
                commitment.points = points
                    .by_ref()
                    .take(limbs.len())
                    .map(|point| pedersen::encode_point(&point))
                    .collect();
            }
        }

        let payload = Payload {
            v: VERSION,
            iss: String::new(),
            iat: self.host.now().as_secs(),
            observed_at: frozen_at,
            jti: format!("{:032x}", prg.block().to_u128()),
            aud: hello.audience,
            nonce: hello.nonce,
            cnf,
            mode: hello.mode,
            route: hello.route,
            trust: match handshake.site().trust() {
                jurat_tls::Trust::WebPki => Trust::Webpki,
                jurat_tls::Trust::Extra => Trust::Custom,
            },
            site: hello.site,
            sites: vec![],
            port: (hello.route == Route::Verifier).then_some(hello.port),
            tls: tls_names(handshake.site()),
            exchanges,
        };
        Ok(Verified::new(accepted, payload))
    }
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
