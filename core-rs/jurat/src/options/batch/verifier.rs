//! The verifier's side: it garbles the circuits, and then serves each proof when it is asked to.

use std::pin::pin;

use futures::future::{Either, select};
use jurat_batch::{Garbler, GarblerBucket};
use jurat_channel::Lane;
use jurat_primitives::Prg;
use jurat_tls::Secret;

use super::circuits::Stages;
use super::nest::Nest;
use super::{PATIENCE, SiteSecret, Turn, part_id};
use crate::failure::{Failure, Result};
use crate::handshake::Handshake;
use crate::messages::{Probed, TlsChoice, lanes};
use crate::options::require_tls13;
use crate::probe::find_profile;
use crate::schedule::Transcript;
use crate::verifier::{Terms, Verifier};
use crate::{Error, Fault, Phase};

impl Verifier<'_> {
    pub(crate) async fn serve_batch(
        &self,
        lane: &mut Lane,
        mut terms: Terms,
        count: usize,
    ) -> Result<()> {
        let (mut prg, counters) = (Prg::new(self.host.entropy()), lane.sibling(lanes::METER));
        let profile =
            find_profile(self.host, &terms.hello.site, terms.hello.port, &mut prg).await?;
        terms.hello.tls = TlsChoice::Known(require_tls13("A batch", profile)?);
        lane.send(&Probed(profile)).await?;

        self.enter(Phase::Batch);
        let stages = Stages::of(profile);
        let memory =
            stages.functions().map(|function| jurat_batch::garbler_memory(function, count));
        self.reserve(&terms.memory, memory.iter().sum::<u64>() as usize)?;
        let mut prepare = async |stage: usize| {
            let (id, function) = (part_id(&terms.id, "stage", stage), stages.functions()[stage]);
            let garbler = Garbler::prepare(lane, &id, function, count, &mut prg);
            self.unless_silent(&counters, garbler).await
        };
        let mut garblers = [prepare(0).await?, prepare(1).await?];

        let mut nest = Nest::new(lane);
        for index in 0..count {
            self.enter(Phase::Batch);
            while let Turn::Wait = self.unless_silent(&counters, lane.recv()).await? {}
            // Rule S6: they are spent now, whatever becomes of the proof.
            let buckets =
                Buckets(garblers.each_mut().map(|one| one.next_bucket().expect("one a proof")));
            let terms = Terms { id: part_id(&terms.id, "proof", index), ..terms.clone() };
            let serve = async |link| {
                let outcome = self.verify_once(link, terms, buckets).await;
                self.host.batched_proof_ended(outcome.as_ref().err());
                outcome
            };
            match nest.run(self.host, serve).await? {
                Err(error) if matches!(&*error.code, "prover_cheated" | "bad_message") => {
                    return Err(error.into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    async fn unless_silent<T>(
        &self,
        counters: &Lane,
        step: impl Future<Output = std::result::Result<T, jurat_channel::Error>>,
    ) -> Result<T> {
        let silence = async {
            let mut before = None;
            loop {
                let moved = Some(counters.traffic().sent + counters.traffic().received);
                if std::mem::replace(&mut before, moved) == moved {
                    return;
                }
                self.host.sleep(PATIENCE).await;
            }
        };
        match select(pin!(step), pin!(silence)).await {
            Either::Left((outcome, _)) => Ok(outcome?),
            Either::Right(_) => {
                let message = "The prover stopped answering in a batch. Start again.";
                Err(Error::new("session_timeout", Fault::Network, message).into())
            }
        }
    }
}

/// One proof's circuits.
pub(crate) struct Buckets([GarblerBucket; 2]);

impl Buckets {
    /// Runs the key schedule, and checks the site's flight before its second stage (rule S4).
    /// Returns the secret that the prover named for that flight.
    pub async fn derive(
        self,
        lane: &mut Lane,
        share: &[bool],
        handshake: &mut Handshake<'_>,
    ) -> Result<Secret> {
        let [first, second] = self.0;
        first.run(lane, share).await?;
        let SiteSecret(secret) = lane.recv().await?;
        if secret.len() != handshake.profile().cipher.hash_len() {
            return Err(Failure::malformed("SiteSecret"));
        }
        handshake.flight_hash(&secret).await?;
        second.run(lane, share).await?;
        Ok(secret.into())
    }
}
