//! Steps 10 to 14: read the response, and prove what the user approved and nothing else (rule P6).

use jurat_attestation::{Openings, pedersen, unverified_payload};
use jurat_circuits::stream::Fold;
use jurat_circuits::{Proof, bits};
use jurat_disclosure::{Declaration, PageChallenge, Statement, declare};
use jurat_mpc::zk::{Limb, Proving};
use jurat_primitives::Block;
use zeroize::Zeroizing;

use super::{Ending, Exchanged, Prover};
use crate::connection::handshake::HandshakeFacts;
use crate::context::ProverSession;
use crate::digests::{self, Digests, SaltSeed, Scope};
use crate::engine::prover::{Opened, Sent};
use crate::failure::{Failure, Result};
use crate::messages::{Declared, FoldPoint, Frozen, Token};
use crate::records::{Decrypted, SiteRecords};
use crate::statement::{RecordsStatement, generators};
use crate::task::Task;
use crate::{Error, Exchange, Proven, Stats, Transfer, rules, tamper_point};

/// For a token's header, its signature, and the members besides the exchanges.
const TOKEN_ROOM: usize = 256 << 10;

impl Prover<'_> {
    pub(super) async fn prove(
        &self,
        session: &mut ProverSession<'_>,
        task: &Task,
        exchanged: Exchanged,
    ) -> Result<Ending> {
        let Exchanged { sent, ring_proof, log, mut decrypted, site_closed } = exchanged;
        let Sent { handshake, requests, secrets } = sent;
        let profile = handshake.facts.profile();

        // Step 10. Every tag is checked before any plaintext is parsed (rule P5).
        let Frozen { opening, nonce } = session.lane.recv().await?;
        let Opened { site_key, key_source, to_commit } = secrets.open(opening, &handshake).await?;
        decrypted.advance(&site_key, &tamper_point("prover's log", log.shared()))?;
        let truncated = decrypted.answers(&task.encoded.bytes) == Some(false);
        if truncated && !site_closed && self.may_repeat(task) {
            return Ok(Ending::ResponseIncomplete(profile));
        }
        if decrypted.data.is_empty() {
            return Err(decrypted.why_empty(&handshake.facts, site_closed));
        }

        // Step 12 begins before step 11: the prover declares what it will prove.
        let decrypted = tamper_point("prover's reading", decrypted);
        let Declaration { layout, statement, committed: texts, .. } =
            self.declare(task, &decrypted, truncated, handshake.facts.trust).await?;
        let commits = statement.exchanges().iter().any(|exchange| !exchange.commitments.is_empty());
        let mut openings = commits.then(|| Openings::new(&mut session.prg));
        let Decrypted { records, alerts, data, .. } = decrypted;
        // The proof decrypts what it reads, so the plaintext is wiped now.
        drop(data);
        let site_records =
            SiteRecords::new(profile.version, &log[handshake.start..], &records, &alerts)?;
        // Rule P12: a salt serves one proof or one bundle, or equal digests would link proofs.
        let salt_seed = match &task.bundle {
            Some(bundle) => bundle.salt_seed.clone(),
            None => SaltSeed::new(session.prg.bytes()),
        };
        let mut to_prove = RecordsStatement {
            handshake: &handshake.facts,
            requests,
            site_records: site_records.with_tags_checked(),
            disclosure: &statement,
            ring_proof: ring_proof.as_ref(),
            challenge: None,
            scope: Scope { site: &task.encoded.site, audience: task.job.audience.as_deref() },
            salt_seed: Some(&salt_seed),
        };
        task.options.check_size(to_prove.correlations()).map_err(Failure::kept_private)?;
        if !task.options.garbled_proof {
            self.expected.set(self.expected.get() + Transfer::of_reading(to_prove.cost()));
        }
        let holder = openings.as_ref().map(Openings::holder_key);
        let declared =
            Declared { request_len: task.encoded.bytes.len(), records, alerts, layout, holder };
        session.lane.send(&declared).await?;
        let committed_secret = commit(session, &to_commit).await?;
        let committed = commit(session, &tamper_point("prover's committed texts", texts)).await?;
        if declared.layout.needs_challenge() {
            let FoldPoint(point) = session.lane.recv().await?;
            let fold = Fold::new(u64::from_le_bytes(point));
            let fold = fold.ok_or(Failure::malformed("FoldPoint"))?;
            to_prove.challenge = Some(PageChallenge { fold, committed });
        }

        // Steps 11 and 12 are one proof, and step 13 converts the values that it returns.
        let (mut limbs_each, mut digests) = (Vec::new(), Digests::default());
        let everything = async |zk: &mut Proving<'_>| {
            let keys =
                key_source.prove_keys(zk, task.job.mode, &handshake, &committed_secret).await?;
            let values;
            zk.expect(to_prove.correlations());
            (values, digests) = to_prove.prove(zk, keys).await?;
            limbs_each = values.iter().map(Vec::len).collect();
            Ok::<_, Failure>(values.concat())
        };
        let ProverSession { lane, proof, prg, .. } = session;
        let limbs =
            proof.get(lane).await?.prove(lane, nonce, generators(), prg, everything).await?;
        let mut exchanges = statement.exchanges().to_vec();
        digests.write_ties(&mut exchanges);
        if let Some(openings) = &mut openings {
            keep_openings(openings, &mut exchanges, limbs_each.into_iter(), &limbs);
        }

        // Step 14. JSON takes far more memory once it is parsed, so the token's size is bounded.
        let expected = serde_json::to_vec(&exchanges).map_or(0, |json| json.len());
        let Token(attestation) = lane.recv_at_most(expected / 3 * 4 + TOKEN_ROOM).await?;
        let proven = (exchanges, &statement, &handshake.facts);
        if !says_what_was_proven(&attestation, task, proven, openings.as_ref()) {
            return Err(Failure::cheating("what its attestation says"));
        }
        rules::check_token(&task.job, &attestation).map_err(Failure::Private)?;
        let openings = openings.map(|openings| openings.to_json().to_string());
        Ok(Ending::Attested(Proven { attestation, openings, profile, stats: Stats::default() }))
    }

    /// Finds the selected values in the true response, holds them against the job, and lets the
    /// user see them.
    async fn declare(
        &self,
        task: &Task,
        received: &Decrypted,
        truncated: bool,
        trust: jurat_tls::Trust,
    ) -> Result<Declaration> {
        let (job, sent) = (&task.job, &task.encoded.bytes);
        let (received, closed) = (&received.data, received.close_notify());
        // It comes first, or a claim would be called false of an error page.
        rules::check_statuses(job, sent, received, closed).map_err(Failure::Private)?;
        // That a response is cut short says no more than its length does.
        let failure = if truncated { Failure::Public } else { Failure::Private };
        let (selections, width) = (&job.plan.selections, task.identity.host_width());
        let declaration = declare(sent, received, closed, selections, width);
        let declaration = declaration.map_err(|error| failure(Error::from_content(error)))?;
        if let Some(bundle) = &task.bundle {
            let tied = tamper_point("prover's tied values", declaration.tied.clone());
            let merged = bundle.tied.borrow_mut().merge(&tied);
            merged.map_err(|error| Failure::Private(Error::from_content(error)))?;
        }
        let mut preview = declaration.statement.preview();
        task.check_answers(&preview, trust).map_err(Failure::Private)?;
        preview.unasked = job.unasked(&preview, &task.encoded.site, &task.options.sites);
        self.paused.set(true);
        let confirmed = self.host.confirm(&preview).await;
        self.paused.set(false);
        confirmed.map(|()| declaration).map_err(Failure::Private)
    }
}

/// Commits the prover to bytes ahead of the proof, and returns their wires.
async fn commit(session: &mut ProverSession<'_>, bytes: &[u8]) -> Result<Vec<Block>> {
    let mut zk = session.proof.get(session.lane).await?.on(session.lane);
    let bits = Zeroizing::new(bits::from_bytes(bytes));
    let wires = if bits.is_empty() { vec![] } else { zk.witness(bits.len(), Some(&bits)).await? };
    zk.flush().await?;
    Ok(wires)
}

/// Whether the attestation holds what was proven, and no more.
fn says_what_was_proven(
    attestation: &str,
    Task { job, options, encoded, .. }: &Task,
    (exchanges, statement, handshake): (Vec<Exchange>, &Statement, &HandshakeFacts),
    openings: Option<&Openings>,
) -> bool {
    let site = if options.hides_site() { "" } else { &encoded.site };
    unverified_payload(attestation).is_ok_and(|mut payload| {
        digests::take_pseudonyms(&mut payload.exchanges)
            && (payload.exchanges, payload.mode, payload.route) == (exchanges, job.mode, job.route)
            && (payload.site.as_str(), &payload.sites) == (site, &options.sites)
            && payload.options == options.names()
            && payload.same_credentials == statement.same_credentials()
            && payload.certificate_sha256 == handshake.certificate_sha256()
            && (&payload.aud, &payload.nonce) == (&job.audience, &job.nonce)
            && payload.cnf == openings.map(Openings::confirmation)
    })
}

/// Deals the limbs out to the commitments, which have `counts` of them.
fn keep_openings(
    openings: &mut Openings,
    exchanges: &mut [Exchange],
    mut counts: impl Iterator<Item = usize>,
    mut limbs: &[Limb],
) {
    for (index, exchange) in exchanges.iter_mut().enumerate() {
        for (commitment, count) in exchange.commitments.iter_mut().zip(&mut counts) {
            let own;
            (own, limbs) = limbs.split_at(count);
            commitment.points =
                own.iter().map(|limb| pedersen::encode_point(&limb.point)).collect();
            let (values, blindings): (Vec<_>, Vec<_>) =
                own.iter().map(|limb| (limb.value, limb.blinding)).unzip();
            openings.add(index, &commitment.selector, &values, &blindings);
        }
    }
}
