//! What is around the prover's session: retries, probes, time-outs, progress, and proofs of several hosts.

mod hosts;
mod look_up;
mod probe;
mod retries;
pub(crate) mod watchdog;

pub use self::look_up::look_up;
pub use self::probe::probe;
use crate::task::Task;
use crate::{Error, Job, Proven, ProverHost, Role, Roots, rules};

/// Runs one proof, and retries once where that is safe. If the job's template names several hosts, it
/// awaits [`ProverHost::approve`] first, runs a proof for each, and returns them as one bundle.
///
/// ```
/// use jurat::{Error, Job, Plan, ProverHost, Request, Selection};
///
/// async fn prove_balance(host: &dyn ProverHost, cookie: &str) -> Result<String, Error> {
///     let request = Request::get("https://bank.example/api/account").header("Cookie", cookie);
///     let mut selection = Selection::default();
///     selection.claims.push("$.balance >= 10000".into());
///     let mut job = Job::new(Plan::new(vec![request], vec![selection]));
///     job.audience = Some("https://lender.example".into());
///     Ok(jurat::prove(host, job).await?.attestation)
/// }
/// ```
pub async fn prove(host: &dyn ProverHost, job: Job) -> Result<Proven, Error> {
    #[inline(never)]
    fn boxed(host: &dyn ProverHost, job: Job) -> Role<'_, Proven> {
        Box::pin(start(host, job))
    }
    boxed(host, job).await
}

async fn start(host: &dyn ProverHost, mut job: Job) -> Result<Proven, Error> {
    let roots = Roots::new(&job.extra_roots)?;
    match job.template.take_if(|template| rules::has_several_hosts(template)) {
        Some(template) => hosts::prove_each(host, job, &template, &roots).await,
        None => retries::prove_task(host, Task::new(job, &roots, host)?, &roots).await,
    }
}
