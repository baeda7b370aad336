//! The verifier's side of a batch: it prepares all proofs, and then serves each when it is asked to.

use std::pin::pin;

use futures::future::{Either, select};
use jurat_channel::Lane;
use jurat_primitives::Prg;

use super::nest::Nest;
use super::{PATIENCE, Turn};
use crate::engine::batched::part_id;
use crate::engine::batched::verifier::Stock;
use crate::failure::{Party, Result, run_on_channel};
use crate::messages::{TlsChoice, lanes};
use crate::options::require_tls13;
use crate::session::verifier::{Agreed, Verifier};
use crate::{Error, Fault, Host, Phase};

pub(crate) async fn serve_batch(
    verifier: &Verifier<'_>,
    lane: &mut Lane,
    mut agreed: Agreed<'_>,
    count: usize,
) -> Result<()> {
    let (host, id, counters) = (verifier.host, agreed.id, lane.sibling(lanes::METER));
    let probed = verifier.learn_profile(lane, &agreed.hello).await?;
    let profile = require_tls13("A batch", agreed.hello.params(probed).profile)?;
    agreed.hello.tls = TlsChoice::Known(profile);

    verifier.enter(Phase::Batch);
    let prg = &mut Prg::new(host.entropy());
    let preparing = Stock::prepare(lane, &id, (profile, count), &agreed.resources, prg);
    let mut stock = unless_silent(host, &counters, preparing).await?;

    let (mut nest, batch_resources) = (Nest::new(lane), agreed.resources.clone());
    for index in 0..count {
        verifier.enter(Phase::Batch);
        while let Turn::Wait =
            unless_silent(host, &counters, async { Ok(lane.recv().await?) }).await?
        {}
        (agreed.id, agreed.resources) = (part_id(&id, "proof", index), batch_resources.clone());
        let engine = stock.next_engine();
        let session = async |lane: &mut Lane| {
            verifier.admit(&agreed.hello).await?;
            verifier.run(lane, &agreed, engine).await
        };
        let serve = async |link| {
            let (outcome, _) = run_on_channel(link, Party::Prover, session).await;
            host.batched_proof_ended(outcome.as_ref().err());
            outcome
        };
        match nest.run(host, serve).await? {
            Err(error) if matches!(&*error.code, "prover_cheated" | "bad_message") => {
                return Err(error.into());
            }
            _ => {}
        }
    }
    Ok(())
}

/// Runs `step`, unless no byte crosses the channel of `counters` for too long.
async fn unless_silent<T>(
    host: &dyn Host,
    counters: &Lane,
    step: impl Future<Output = Result<T>>,
) -> Result<T> {
    let silence = async {
        let mut before = None;
        loop {
            let moved = Some(counters.traffic().sent + counters.traffic().received);
            if std::mem::replace(&mut before, moved) == moved {
                return;
            }
            host.sleep(PATIENCE).await;
        }
    };
    match select(pin!(step), pin!(silence)).await {
        Either::Left((outcome, _)) => outcome,
        Either::Right(_) => {
            let message = "The prover stopped answering in a batch. Start again.";
            Err(Error::new("session_timeout", Fault::Network, message).into())
        }
    }
}
