//! After the freeze: read the response, and prove what the user approved and nothing else (rule P6).

use jurat_attestation::{Openings, pedersen, unverified_payload};
use jurat_channel::Lane;
use jurat_circuits::stream::Fold;
use jurat_circuits::{Proof, bits};
use jurat_disclosure::{Declaration, PageChallenge, declare, declare_padded};
use jurat_mpc::zk::{Limb, Proving};
use jurat_primitives::{Block, Prg};
use zeroize::Zeroizing;

use super::connect::{Exchanged, Secrets};
use super::prepare::Session;
use super::{Ending, Prover, Task};
use crate::failure::{Failure, Result};
use crate::identity::{self, Digests, SaltSeed, Scope};
use crate::messages::{Declared, FoldPoint, Frozen, Token};
use crate::records::{Decrypted, SiteRecords};
use crate::schedule::{Transcript, clear};
use crate::site::Site;
use crate::statement::{Root, Traffic, generators, prove_keys};
use crate::{Error, Exchange, Proven, Stats, Uploads, rules, seam};

/// For a token's header, its signature, and the members besides the exchanges.
const TOKEN_ROOM: usize = 256 << 10;

impl Prover<'_> {
    pub(super) async fn prove(
        &self,
        lane: &mut Lane,
        mut session: Session,
        exchanged: Exchanged<'_>,
        task: &Task,
        site: &Site<'_>,
        prg: &mut Prg,
    ) -> Result<Ending> {
        let Exchanged { mut sent, mut decrypted, site_closed } = exchanged;
        let (profile, log) = (sent.handshake.profile(), site.log());
        let frozen: Frozen = lane.recv().await?;
        let derived;
        let (keys, shares) = match (&sent.secrets, &frozen.opening) {
            (Secrets::Shared { secret, live }, Some(opening)) => {
                let shared_secret = seam("prover's shared secret", secret.recover(opening)?);
                derived = clear::derive(&shared_secret, &mut sent.handshake).await?;
                (&derived, Some(Root::Shares { live, verifier_share: opening.share() }))
            }
            (Secrets::Own(keys), None) => (keys, None),
            _ => return Err(Failure::malformed("Frozen")),
        };

        // Rule P5: every tag is checked before any plaintext is parsed.
        decrypted.advance(&keys.site, &seam("prover's log", log.clone()))?;
        let truncated = decrypted.answers(&task.encoded.bytes) == Some(false);
        if truncated && !site_closed && self.may_repeat(task) {
            return Ok(Ending::Unfinished(profile));
        }
        if decrypted.data.is_empty() {
            return Err(decrypted.silence(sent.handshake.site(), site_closed));
        }
        let decrypted = seam("prover's reading", decrypted);
        let trust =
            task.ring.as_ref().map_or_else(|| sent.handshake.site().trust(), |ring| ring.trust());
        let Declaration { layout, statement, committed, .. } =
            self.declare(task, &decrypted, truncated, trust).await?;

        let commits = statement.exchanges().iter().any(|exchange| !exchange.commitments.is_empty());
        let mut openings = commits.then(|| Openings::new(prg));
        let Decrypted { records, alerts, data, .. } = decrypted;
        // The proof decrypts what it reads, so the plaintext is wiped now.
        drop(data);
        let site_records = SiteRecords::new(
            profile.version,
            &log[sent.handshake.protected_start()..],
            &records,
            &alerts,
        )?
        .with_tags_checked();
        let holder = openings.as_ref().map(Openings::holder_key);
        let declared =
            Declared { request_len: task.encoded.bytes.len(), records, alerts, layout, holder };
        // Rule P12: a salt serves one proof or one bundle, or equal digests would link proofs.
        let salt_seed = match &task.bundle {
            Some(bundle) => bundle.salt_seed.clone(),
            None => SaltSeed::new(prg.bytes()),
        };
        let mut traffic = Traffic {
            request: sent.request,
            committed: sent.committed,
            site: site_records,
            statement: &statement,
            hidden: sent.hidden.as_ref(),
            challenge: None,
            scope: Scope { site: &task.encoded.site, audience: task.job.audience.as_deref() },
            salt_seed: Some(&salt_seed),
        };

        task.options.check_size(traffic.correlations()).map_err(Failure::kept_private)?;
        if !task.options.garbled_proof {
            self.expected_up.set(self.expected_up.get() + Uploads::of_reading(traffic.cost()));
        }
        let proof = session.zk.get(lane).await?;
        lane.send(&declared).await?;
        let own_root = if shares.is_none() { &keys.root[..] } else { &[] };
        let committed = seam("prover's committed texts", committed);
        let mut zk = proof.on(lane);
        let (own_root, committed) =
            (commit(&mut zk, own_root).await?, commit(&mut zk, &committed).await?);
        zk.flush().await?;
        let mut challenge = None;
        if declared.layout.needs_challenge() {
            let FoldPoint(point) = lane.recv().await?;
            let fold =
                Fold::new(u64::from_le_bytes(point)).ok_or(Failure::malformed("FoldPoint"))?;
            challenge = Some(PageChallenge { fold, committed });
        }
        traffic.challenge = challenge.as_ref();
        let root = shares.unwrap_or(Root::Committed(&own_root));
        let (mut limbs_each, mut digests) = (Vec::new(), Digests::default());
        let everything = async |zk: &mut Proving<'_>| {
            let proven = prove_keys(zk, task.job.mode, root, &mut sent.handshake).await?;
            zk.expect(traffic.correlations());
            let values;
            (values, digests) = traffic.prove(zk, proven).await?;
            limbs_each = values.iter().map(Vec::len).collect();
            Ok::<_, Failure>(values.concat())
        };
        let limbs = proof.prove(lane, frozen.nonce, generators(), prg, everything).await?;
        let mut exchanges = statement.exchanges().to_vec();
        digests.write_ties(&mut exchanges);
        if let Some(openings) = &mut openings {
            keep_openings(openings, &mut exchanges, limbs_each.into_iter(), &limbs);
        }

        // JSON takes far more memory once it is parsed, so there is no room for much else.
        let expected = serde_json::to_vec(&exchanges).map_or(0, |json| json.len());
        let Token(attestation) = lane.recv_at_most(expected / 3 * 4 + TOKEN_ROOM).await?;
        let (job, options) = (&task.job, &task.options);
        let site = if options.hides_site() { "" } else { &task.encoded.site };
        let as_proven = unverified_payload(&attestation).is_ok_and(|mut payload| {
            identity::take_pseudonyms(&mut payload.exchanges)
                && (payload.exchanges, payload.mode, payload.route)
                    == (exchanges, job.mode, job.route)
                && (payload.site.as_str(), &payload.sites) == (site, &options.sites)
                && payload.options == options.names()
                && payload.same_credentials == statement.same_credentials()
                && payload.certificate_sha256 == sent.handshake.certificate_sha256()
                && (payload.aud, payload.nonce) == (job.audience.clone(), job.nonce.clone())
                && payload.cnf == openings.as_ref().map(Openings::confirmation)
        });
        if !as_proven {
            return Err(Failure::cheating("what its attestation says"));
        }
        rules::check_token(job, &attestation).map_err(Failure::Private)?;
        let openings = openings.map(|openings| openings.to_json().to_string());
        Ok(Ending::Attested(Proven { attestation, openings, profile, stats: Stats::default() }))
    }

    /// Finds the selected values in the true response, holds them against the job, and lets the
    /// user see them.
    async fn declare(
        &self,
        task: &Task,
        decrypted: &Decrypted,
        truncated: bool,
        trust: jurat_tls::Trust,
    ) -> Result<Declaration> {
        let (sent, received, closed) =
            (&task.encoded.bytes, &decrypted.data, decrypted.close_notify());
        let selections = &task.job.plan.selections;
        // It comes first, or a claim would be called false of an error page.
        rules::check_statuses(&task.job, sent, received, closed).map_err(Failure::Private)?;
        let declaration = match &task.ring {
            None => declare(sent, received, closed, selections),
            Some(ring) => declare_padded(sent, received, closed, selections, ring.host_width()),
        };
        // That a response is cut short says no more than its length does.
        let failure = if truncated { Failure::Public } else { Failure::Private };
        let declaration = declaration.map_err(|error| failure(Error::from_content(error)))?;
        if let Some(bundle) = &task.bundle {
            let merged = bundle
                .tied
                .borrow_mut()
                .merge(&seam("prover's tied values", declaration.tied.clone()));
            merged.map_err(|error| Failure::Private(Error::from_content(error)))?;
        }
        let mut preview = declaration.statement.preview();
        rules::check_answers(task, &preview, trust).map_err(Failure::Private)?;
        preview.unasked = task.job.unasked(&preview, &task.encoded.site, &task.options.sites);
        self.paused.set(true);
        let confirmed = self.host.confirm(&preview).await;
        self.paused.set(false);
        confirmed.map(|()| declaration).map_err(Failure::Private)
    }
}

/// Commits to bytes ahead of the proof.
async fn commit(zk: &mut Proving<'_>, bytes: &[u8]) -> Result<Vec<Block>> {
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    Ok(zk.witness(8 * bytes.len(), Some(&Zeroizing::new(bits::from_bytes(bytes)))).await?)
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
