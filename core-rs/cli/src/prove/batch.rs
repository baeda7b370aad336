//! `jurat prove --batch`.

use std::time::{Duration, Instant};

use jurat::{Batch, Fault, Job, Proven};
use jurat_net::NativeProver;
use serde_json::json;

use super::progress::Bar;
use super::results::Results;
use super::stats;
use crate::failure::Failure;
use crate::failure::explain;
use crate::output::Output;

/// Each attestation is written as soon as it is made. A proof that fails is reported at once, and
/// the command fails at the end.
pub async fn run(
    host: &NativeProver,
    job: Job,
    batch: Batch,
    results: &[Results],
    stats_file: Option<Output>,
    bar: &Bar,
) -> Result<(), Failure> {
    let scratch = tempfile::tempfile().map_err(|error| {
        Failure::usage(format!("cannot make a temporary file: {}; set TMPDIR", error.kind()))
    })?;
    let (started, mut costs, mut unwritten) = (Instant::now(), Vec::new(), None);
    let each = |outcome: Result<Proven, jurat::Error>| {
        let (index, count) = (costs.len(), batch.count);
        costs.push(outcome.as_ref().ok().map(|proven| proven.stats.clone()));
        match outcome {
            Ok(proven) => {
                let milliseconds: f64 = proven.stats.phases.iter().map(|(_, time)| time).sum();
                let elapsed = Duration::from_secs_f64(milliseconds / 1e3);
                unwritten = results[index].write(&proven, bar, elapsed).err();
            }
            Err(error) => {
                let failure =
                    Failure::from(error).within(format!("proof {} of {count}", index + 1));
                bar.aside(|| failure.report());
            }
        }
        match unwritten {
            Some(_) => Err(jurat::Error::new("stopped", Fault::User, "The batch was stopped.")),
            None => Ok(()),
        }
    };
    let outcome = jurat::prove_batch(host, job, batch, scratch, each).await;
    let mut json =
        json!(outcome.map_err(|error| unwritten.unwrap_or_else(|| explain(host, error)))?);
    json["proofs"] = json!(costs);
    stats_file.map(|file| file.write(&stats::json(json, started.elapsed()))).transpose()?;
    match costs.iter().filter(|cost| cost.is_none()).count() {
        0 => Ok(()),
        failed => {
            let message = format!("{failed} of {} proofs failed, as told above.", batch.count);
            Err(Failure::refused("batch_incomplete", message))
        }
    }
}
