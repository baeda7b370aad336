//! A job whose input has been checked.

use std::cell::RefCell;
use std::rc::Rc;

use jurat_attestation::{Payload, Tls, Trust};
use jurat_content::{Encoded, encode_requests_padded};
use jurat_disclosure::{TiedValues, validate};

use crate::digests::{self, SaltSeed};
use crate::identity::{self, ProverIdentity};
use crate::messages::MAX_TEXT;
use crate::options::Options;
use crate::{
    Engine, Error, Fault, Host, Job, Mode, Plan, Preview, ProofSystem, Roots, Route, rules,
};

pub(crate) struct Task {
    pub job: Job,
    pub options: Options,
    pub identity: Box<dyn ProverIdentity>,
    /// The plan's requests, as they will be sent.
    pub encoded: Encoded,
    /// Whether the user has had the last word on the plan.
    pub approved: bool,
    /// The time from which the plan counts a template's relative dates.
    settled_at: u64,
    /// If this is one of the proofs of several hosts.
    pub bundle: Option<Rc<Bundle>>,
}

/// What the proofs of one bundle share.
pub(crate) struct Bundle {
    /// With the same salts, equal values have equal digests in all of them.
    pub salt_seed: SaltSeed,
    /// What the proofs so far have tied.
    pub tied: RefCell<TiedValues>,
}

impl Task {
    pub fn new(mut job: Job, roots: &Roots, host: &dyn Host) -> Result<Self, Error> {
        job.template.iter().try_for_each(rules::require_one_host)?;
        if job.route == Route::Prover && job.mode != Mode::Mpc {
            let message = format!(
                "In `{}` mode the verifier must dial the site itself. Use `mpc`, or its tunnel.",
                job.mode
            );
            return Err(Error::new("bad_route", Fault::User, message));
        }
        if job.proof == ProofSystem::Garbled && job.engine.is_some_and(Engine::needs_lpn) {
            let message = "A garbled proof does without LPN, on which the engine verifier-garbles \
                           rests. Use prover-garbles, or the default proof.";
            return Err(Error::new("bad_engine", Fault::User, message));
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
        let settled_at = host.now().as_secs();
        let identity = identity::for_job(&job, roots, settled_at)?;
        let (sites, ring_trust) = identity.ring().unzip();
        let garbled_proof = job.proof == ProofSystem::Garbled;
        let options =
            Options { sites: sites.unwrap_or_default(), garbled_proof, ..Options::default() };
        job.settle(&options.sites, settled_at)?;
        let encoded = encode(&job.plan, &*identity, job.audience.as_deref())?;
        // Trust in a ring is known now. A named site's is known only from its handshake.
        if let (Some(template), Some(trust)) = (&job.template, ring_trust) {
            rules::require_trust(template, trust)?;
        }
        Ok(Self { job, options, identity, encoded, approved: false, settled_at, bundle: None })
    }

    /// Holds what the attestation would say against the template.
    pub fn check_answers(&self, preview: &Preview, trust: jurat_tls::Trust) -> Result<(), Error> {
        let (job, Some(template)) = (&self.job, &self.job.template) else { return Ok(()) };
        rules::require_trust(template, trust)?;
        // A template does not look at the TLS settings, and the trust has just been checked.
        let (tls, exchanges) = (Tls::new("", "", ""), preview.exchanges.clone());
        let mut payload = Payload::new(job.mode, job.route, Trust::Webpki, tls, exchanges);
        (payload.site, payload.sites) = (self.encoded.site.clone(), self.options.sites.clone());
        payload.port = (job.route == Route::Verifier).then_some(self.encoded.port);
        payload.observed_at = self.settled_at;
        payload.same_credentials = preview.same_credentials;
        template.check(&payload).map_err(rules::from_template)
    }

    /// Adds a warning to an error that came after a request had left. Most errors advise another
    /// try, which could repeat a payment.
    pub fn with_warning(&self, mut error: Error) -> Error {
        if !self.encoded.repeatable {
            error.message += " The site may have acted on the request already: check that before you send it again.";
        }
        error
    }

    /// Takes the user's last word on the plan.
    pub fn approve(&mut self, revision: Option<Plan>, host: &dyn Host) -> Result<(), Error> {
        if let Some(mut plan) = revision {
            plan.settle(self.job.template.as_ref(), self.options.hides_site(), self.settled_at)?;
            let encoded = encode(&plan, &*self.identity, self.job.audience.as_deref())?;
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

/// Checks a plan, and writes its requests.
fn encode(
    plan: &Plan,
    identity: &dyn ProverIdentity,
    audience: Option<&str>,
) -> Result<Encoded, Error> {
    let (Plan { requests, selections, .. }, width) = (plan, identity.host_width());
    let encoded =
        encode_requests_padded(requests, width.unwrap_or(0)).map_err(Error::from_content)?;
    identity.accept(&encoded.site)?;
    validate(requests, selections, width).map_err(Error::from_content)?;
    if selections.iter().any(|selection| !selection.pseudonyms.is_empty()) {
        digests::require_audience(audience)?;
    }
    Ok(crate::tamper_point("prover's requests", encoded))
}
