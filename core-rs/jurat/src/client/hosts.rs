//! A template with several hosts: one proof for each, tied together and returned as one bundle.

use std::cell::RefCell;
use std::rc::Rc;

use super::retries::prove_task;
use crate::rules::require_one_host;
use crate::task::{Bundle, Task};
use crate::{Error, Job, Proven, ProverHost, Roots, Stats, Template};

/// Proves the hosts in turn. What is wrong with the input of any is refused before the first.
pub(super) async fn prove_each(
    host: &dyn ProverHost,
    mut job: Job,
    template: &Template,
    roots: &Roots,
) -> Result<Proven, Error> {
    if job.request_id.is_some() {
        require_one_host(template)?;
    }
    job.plan = host.approve().await?.unwrap_or(job.plan);
    let bundle = Rc::new(Bundle { salt_seed: host.entropy().into(), tied: RefCell::default() });
    let (mut tasks, mut known_profile) = (Vec::new(), job.profile);
    for (plan, part) in std::mem::take(&mut job.plan).split(template)? {
        let own = Job { plan, template: Some(part), profile: known_profile.take(), ..job.clone() };
        let mut task = Task::new(own, roots, host)?;
        task.bundle = Some(bundle.clone());
        tasks.push(task);
    }

    let (mut proofs, mut may_have_acted) = (Vec::new(), false);
    for mut task in tasks {
        task.approve(None, host)?;
        let (site, is_repeatable) = (task.encoded.site.clone(), task.encoded.repeatable);
        proofs.push(Box::pin(prove_task(host, task, roots)).await.map_err(|mut error| {
            error.message.insert_str(0, &format!("{site}: "));
            if may_have_acted {
                error.message += " An earlier host may have acted on its request: check that before you try again.";
            }
            error
        })?);
        may_have_acted |= !is_repeatable;
    }
    let mut stats = Stats::default();
    for Proven { stats: own, .. } in &mut proofs {
        stats.bytes_up += own.bytes_up;
        stats.bytes_down += own.bytes_down;
        stats.round_trips += own.round_trips;
        stats.phases.append(&mut own.phases);
    }
    let profile = proofs[0].profile;
    let tokens: Vec<_> = proofs.into_iter().map(|proven| proven.attestation).collect();
    Ok(Proven { attestation: jurat_attestation::bundle(&tokens), openings: None, profile, stats })
}
