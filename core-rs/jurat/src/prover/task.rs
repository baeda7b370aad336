//! A job whose input has been checked.

use std::rc::Rc;

use jurat_content::{Encoded, encode_requests_padded};
use jurat_ring::Ring;

use super::hosts::{Bundle, require_one_host};
use crate::messages::MAX_TEXT;
use crate::options::{Options, hidden};
use crate::{
    Error, Fault, Host, Job, Mode, Plan, Profile, ProofSystem, Roots, Route, identity, rules,
};

pub(crate) struct Task {
    pub job: Job,
    pub options: Options,
    pub ring: Option<Ring>,
    pub encoded: Encoded,
    pub approved: bool,
    /// The time from which the plan counts a template's relative dates.
    pub settled_at: u64,
    /// If this is one of the proofs of several hosts.
    pub bundle: Option<Rc<Bundle>>,
}

impl Task {
    pub fn new(mut job: Job, roots: &Roots, host: &dyn Host) -> Result<Self, Error> {
        job.template.iter().try_for_each(require_one_host)?;
        if job.route == Route::Prover && job.mode != Mode::Mpc {
            let message = format!(
                "In `{}` mode the verifier must dial the site itself. Use `mpc`, or its tunnel.",
                job.mode
            );
            return Err(Error::new("bad_route", Fault::User, message));
        }
        let texts = [
            ("audience", &job.audience),
            ("nonce", &job.nonce),
            ("token", &job.token),
            ("request id", &job.request_id),
        ];
        if let Some((name, _)) =
            texts.iter().find(|(_, text)| text.as_ref().is_some_and(|text| text.len() > MAX_TEXT))
        {
            let message =
                format!("The {name} is over the limit of {MAX_TEXT} bytes. Use a shorter one.");
            return Err(Error::new("input_too_long", Fault::User, message));
        }
        let ring = hidden::ring_of(&job, roots, host.now().as_secs())?;
        let options = Options {
            sites: ring.iter().flat_map(Ring::names).map(String::from).collect(),
            garbled_proof: job.proof == ProofSystem::Garbled,
            ..Options::default()
        };
        let settled_at = host.now().as_secs();
        job.settle(&options.sites, settled_at)?;
        let encoded = encode(&job.plan, ring.as_ref(), job.audience.as_deref())?;
        // Trust in a ring is known now. A named site's is known only from its handshake.
        if let (Some(template), Some(ring)) = (&job.template, &ring) {
            rules::require_trust(template, ring.trust())?;
        }
        Ok(Self { job, options, ring, encoded, approved: false, settled_at, bundle: None })
    }

    /// Whether a remembered profile is worth a try. A verifier may have supplied it, and could
    /// tell a hidden site by an odd one.
    pub fn can_use(&self, profile: Profile) -> bool {
        profile.validate().is_ok() && self.ring.is_none()
    }

    /// For an error after a request has left. Most advise another try, which could pay twice.
    pub fn with_warning(&self, mut error: Error) -> Error {
        if !self.encoded.repeatable {
            error.message += " The site may have acted on the request already: check that before you send it again.";
        }
        error
    }

    /// Takes the user's last word on the plan.
    pub fn approve(&mut self, revision: Option<Plan>, host: &dyn Host) -> Result<(), Error> {
        if let Some(mut plan) = revision {
            plan.settle(self.job.template.as_ref(), self.ring.is_some(), self.settled_at)?;
            let encoded = encode(&plan, self.ring.as_ref(), self.job.audience.as_deref())?;
            if (&encoded.site, encoded.port) != (&self.encoded.site, self.encoded.port) {
                let message = "The approved requests go to another site than the prepared ones. Start a new proof.";
                return Err(Error::new("site_changed", Fault::User, message));
            }
            (self.job.plan, self.encoded) = (plan, encoded);
        }
        self.approved = true;
        self.renew_dates(host)
    }

    /// Brings a template's relative dates up to now, after a wait. The requests stay as they are.
    pub fn renew_dates(&mut self, host: &dyn Host) -> Result<(), Error> {
        if !self.job.template.as_ref().is_some_and(crate::Template::is_dated) {
            return Ok(());
        }
        self.settled_at = host.now().as_secs();
        self.job.settle(&self.options.sites, self.settled_at)
    }
}

fn encode(plan: &Plan, ring: Option<&Ring>, audience: Option<&str>) -> Result<Encoded, Error> {
    let Plan { requests, selections, .. } = plan;
    let width = ring.map_or(0, Ring::host_width);
    let encoded = encode_requests_padded(requests, width).map_err(Error::from_content)?;
    let valid = match ring {
        None => jurat_disclosure::validate(requests, selections),
        Some(ring) => {
            ring.require_name(&encoded.site).map_err(hidden::ring_error)?;
            jurat_disclosure::validate_padded(requests, selections, width)
        }
    };
    valid.map_err(Error::from_content)?;
    if selections.iter().any(|selection| !selection.pseudonyms.is_empty()) {
        identity::require_audience(audience)?;
    }
    Ok(crate::seam("prover's requests", encoded))
}
