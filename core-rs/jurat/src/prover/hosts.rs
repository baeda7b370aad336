//! A template with several hosts: one proof for each, tied together and returned as one bundle.

use std::cell::RefCell;
use std::rc::Rc;

use jurat_disclosure::TiedValues;

use super::{Task, attempts};
use crate::identity::SaltSeed;
use crate::rules::mismatch;
use crate::{Error, Fault, Job, Plan, Proven, ProverHost, Roots, Stats, Template};

/// What the proofs of one bundle share.
pub(crate) struct Bundle {
    /// With the same salts, equal values have equal digests in all of them.
    pub salt_seed: SaltSeed,
    /// What the proofs so far have tied.
    pub tied: RefCell<TiedValues>,
}

pub(crate) fn has_several_hosts(template: &Template) -> bool {
    template.hosts().len() > 1
}

/// For whatever makes or takes a single attestation.
pub(crate) fn require_one_host(template: &Template) -> Result<(), Error> {
    if !has_several_hosts(template) {
        return Ok(());
    }
    let message = format!(
        "The template names several hosts ({}), so its proof is a bundle. Proof \
         requests and batches cannot make one. Use `jurat prove --template`.",
        template.hosts().join(", ")
    );
    Err(Error::new("several_hosts", Fault::User, message))
}

impl Plan {
    /// The plan of each host, with its part of the template. Requests are only dealt out, so no
    /// header can get to another host than its own.
    pub(crate) fn split(&self, template: &Template) -> Result<Vec<(Self, Template)>, Error> {
        let (given, wanted) = (self.requests.len(), template.requests().len());
        if given != wanted || self.selections.len() > wanted {
            return Err(mismatch(format!("The template lists {wanted} requests, not {given}.")));
        }
        let (mut requests, mut selections) = (self.requests.iter(), self.selections.iter());
        let deal = |part: Template| {
            let count = part.requests().len();
            let requests = requests.by_ref().take(count).cloned().collect();
            (Self::new(requests, selections.by_ref().take(count).cloned().collect()), part)
        };
        Ok(template.parts().into_iter().map(deal).collect())
    }

    /// [`Self::settle`], host by host.
    pub(crate) fn settle_each(&mut self, template: &Template, now: u64) -> Result<(), Error> {
        let mut whole = Self::default();
        for (mut plan, part) in self.split(template)? {
            plan.settle(Some(&part), false, now)?;
            whole.requests.append(&mut plan.requests);
            whole.selections.append(&mut plan.selections);
        }
        *self = whole;
        Ok(())
    }
}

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
        proofs.push(Box::pin(attempts(host, task, roots)).await.map_err(|mut error| {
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
