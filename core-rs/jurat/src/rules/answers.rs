//! Holds what the site answered against the job.
//!
//! These errors depend on hidden text, so the verifier must not be told them. It cannot provoke one,
//! since every tag has been checked by then (rule P5).

use jurat_attestation::unverified_payload;
use jurat_content::{ReceivedResponse, View, parse_requests, parse_responses, quoted};

use super::{either, from_template, mismatch};
use crate::{Error, Fault, Job, Preview, Template, Unasked};

/// The most texts that an error quotes.
const MAX_QUOTES: usize = 5;

/// Refuses a status that was not asked for. Responses that cannot be parsed are left to the
/// declaration, which says why.
pub(crate) fn check_statuses(
    job: &Job,
    sent: &[u8],
    received: &[u8],
    close_notify: bool,
) -> Result<(), Error> {
    let (sent, received) = (View::whole(sent), View::whole(received));
    let responses = parse_requests(&sent)
        .and_then(|requests| parse_responses(&received, &requests, close_notify))
        .unwrap_or_default();
    for (index, (response, selection)) in responses.iter().zip(&job.plan.selections).enumerate() {
        let is_accepted = match selection.statuses.as_slice() {
            [] => (200..300).contains(&response.status),
            listed => listed.contains(&response.status),
        };
        if !is_accepted {
            let mut error = wrong_status(response, &selection.statuses, job.template.is_some());
            if responses.len() > 1 {
                error.message.insert_str(0, &format!("Request {}: ", index + 1));
            }
            return Err(error);
        }
    }
    Ok(())
}

fn wrong_status(response: &ReceivedResponse, listed: &[u16], has_template: bool) -> Error {
    let status = response.status;
    let mut error = response.explanation().map(Error::from_content).unwrap_or_else(|| {
        let code = if has_template { "template_mismatch" } else { "site_status" };
        Error::new(code, Fault::Site, format!("The site answered {status}."))
    });
    error.message += &match listed {
        _ if has_template => format!(" The template accepts only the status {}.", either(listed)),
        [] => format!(" To prove this answer all the same, ask for it with --status {status}."),
        _ => format!(" Only the status {} was asked for.", either(listed)),
    };
    error
}

pub(crate) fn require_trust(template: &Template, trust: jurat_tls::Trust) -> Result<(), Error> {
    if trust == jurat_tls::Trust::WebPki || template.allows_custom_trust() {
        return Ok(());
    }
    let message = "The site's certificate is not one that browsers trust, and the template does \
                   not set allow.custom_trust.";
    Err(Error::new("trust_not_allowed", Fault::User, message))
}

/// Holds the signed token against the template, for what only the verifier says.
pub(crate) fn check_token(job: &Job, token: &str) -> Result<(), Error> {
    let Some(template) = &job.template else { return Ok(()) };
    let payload = unverified_payload(token).map_err(from_template)?;
    template.check(&payload).map_err(from_template)?;
    let age = payload.iat.saturating_sub(payload.observed_at);
    match template.age_limit(None) {
        Some(limit) if age > limit => Err(mismatch(format!(
            "The proof took {age} s, and the template's max_age is {limit} s. Use a faster mode or \
             link, or ask for a greater max_age."
        ))),
        _ => Ok(()),
    }
}

impl Job {
    /// What `preview` shows that this job neither asks for nor allows. `ring` is empty unless `site`
    /// is hidden in it.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn unasked(&self, preview: &Preview, site: &str, ring: &[String]) -> Vec<Unasked> {
        let wanted = self.template.iter().flat_map(Template::requests);
        let types: Vec<_> = wanted.map(|request| request.content_type()).collect();
        let mut found = preview.find_unasked(&self.plan.selections, &types, site, ring);
        found.retain(|entry| !self.allow_showing.contains(&entry.kind));
        found
    }
}

/// The answer of a host that has nobody to ask: an error, unless `unasked` is empty.
///
/// Private to Jurat.
pub fn refuse_unasked(unasked: &[Unasked]) -> Result<(), Error> {
    if unasked.is_empty() {
        return Ok(());
    }
    let quote = |entry: &Unasked| match &*entry.kind {
        Unasked::SITE_NAME => format!("the hidden site's name in {}", quoted(&entry.text)),
        kind => format!("the {kind} {}", quoted(&entry.text)),
    };
    let quotes: Vec<_> = unasked.iter().take(MAX_QUOTES).map(quote).collect();
    let kinds = Unasked::KINDS.iter().filter(|kind| unasked.iter().any(|it| it.kind == **kind));
    let message = format!(
        "The proof would show more than was asked: {}. Nothing was disclosed. To allow it, give \
         --allow-showing {}.",
        quotes.join("; "),
        kinds.copied().collect::<Vec<_>>().join(",")
    );
    Err(Error::new("would_show_more", Fault::User, message))
}
