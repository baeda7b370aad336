//! Templates that name several hosts, each of which takes a proof of its own.

use super::mismatch;
use crate::{Error, Fault, Plan, Template};

pub(crate) fn has_several_hosts(template: &Template) -> bool {
    template.hosts().len() > 1
}

/// Refuses several hosts, for whatever makes or takes a single attestation.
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
