//! After the freeze: read the response, and prove what the user approved and nothing else (rule P6).

use jurat_attestation::{Openings, pedersen, unverified_payload};
use jurat_disclosure::{Declaration, declare};
use jurat_mpc::Lane;
use jurat_mpc::zk::{Limb, Pedersen};
use jurat_primitives::Prg;

use super::connect::{Exchanged, Secrets};
use super::prepare::Session;
use super::{Ending, Prover, Task};
use crate::failure::{Failure, Result};
use crate::messages::{Declared, Frozen, Token};
use crate::records::{Decrypted, REQUEST_TAGS, SiteRecords};
use crate::schedule::{Transcript, clear};
use crate::site::Site;
use crate::statement::{Root, Traffic, generators, prove_keys};
use crate::{Error, Exchange, Fault, seam};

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
        let (keys, root) = match (&sent.secrets, &frozen.opening) {
            (Secrets::Shared { secret, live }, Some(opening)) => {
                let shared_secret = seam("prover's shared secret", secret.recover(opening)?);
                derived = clear::derive(&shared_secret, &mut sent.handshake).await?;
                (&derived, Root::Shares { live, verifier_share: opening.share() })
            }
            (Secrets::Own(keys), None) => (keys, Root::Witness(Some(&keys.root))),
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
        let Declaration { layout, statement, .. } =
            self.declare(task, &decrypted, truncated).await?;

        let commits = statement.exchanges().iter().any(|exchange| !exchange.commitments.is_empty());
        let mut openings = commits.then(|| Openings::new(prg));
        let Decrypted { records, alerts, .. } = decrypted;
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
        let traffic = Traffic {
            request: sent.request,
            committed: sent.committed,
            site: site_records,
            statement: &statement,
        };

        let proof = session.zk.get(lane).await?;
        proof.begin(frozen.nonce);
        let mut zk = proof.on(lane);
        let proven = prove_keys(&mut zk, task.job.mode, root, &mut sent.handshake).await?;
        zk.flush().await?;
        lane.send(&declared).await?;
        let mut zk = proof.on(lane);
        zk.expect(traffic.correlations());
        let values = traffic.prove(&mut zk, proven).await?;
        if let Some(what) = seam("prover's own check", proof.violated()) {
            return Err(false_statement(what));
        }
        proof.on(lane).finish().await?;

        let mut exchanges = statement.exchanges().to_vec();
        if let Some(openings) = &mut openings {
            let limbs = values.concat();
            let conversion =
                Pedersen { generators: generators(), session: &session.id, limbs: &limbs };
            let limbs = conversion.prove(proof.on(lane), prg).await?;
            keep_openings(openings, &mut exchanges, values.iter().map(Vec::len), &limbs);
        }

        let Token(attestation) = lane.recv().await?;
        let job = &task.job;
        let as_proven = unverified_payload(&attestation).is_ok_and(|payload| {
            (payload.exchanges, payload.site, payload.mode, payload.route)
                == (exchanges, task.encoded.site.clone(), job.mode, job.route)
                && (payload.aud, payload.nonce) == (job.audience.clone(), job.nonce.clone())
                && payload.cnf == openings.as_ref().map(Openings::confirmation)
        });
        if !as_proven {
            return Err(Failure::cheating("what its attestation says"));
        }
        Ok(Ending::Attested {
            attestation,
            openings: openings.map(|openings| openings.to_json().to_string()),
            profile,
        })
    }

    /// Finds the selected values in the true response, and lets the user see them.
    async fn declare(
        &self,
        task: &Task,
        decrypted: &Decrypted,
        truncated: bool,
    ) -> Result<Declaration> {
        let declaration = declare(
            &task.encoded.bytes,
            &decrypted.data,
            decrypted.close_notify(),
            &task.job.plan.selections,
        );
        // That a response is cut short says no more than its length does.
        let failure = if truncated { Failure::Public } else { Failure::Private };
        let declaration = declaration.map_err(|error| failure(Error::from_content(error)))?;
        self.waits_for_user.set(true);
        let confirmed = self.host.confirm(&declaration.statement.preview()).await;
        self.waits_for_user.set(false);
        confirmed.map(|()| declaration).map_err(Failure::Private)
    }
}

/// An honest prover's statement fails if the verifier returned false tags, which it knows, or for
/// something in the hidden bytes, which it must not learn.
fn false_statement(what: &'static str) -> Failure {
    if what == REQUEST_TAGS {
        return Failure::cheating(what);
    }
    let message = format!(
        "The site's answer cannot be proven: it fails the check of {what}. Select another value."
    );
    Failure::Private(Error::new("unprovable_response", Fault::Site, message))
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
