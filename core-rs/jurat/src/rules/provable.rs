//! Finds templates that are well formed, and that no prover could ever meet.

use std::collections::BTreeMap;

use jurat_attestation::RequestTemplate;
use jurat_claims::selectors::Selector;
use jurat_content::quoted;

use super::from_template;
use super::hosts::require_one_host;
use crate::{Error, Fault, Plan, Request, Template};

const METHOD_HEADERS: [&str; 3] = ["x-http-method", "x-http-method-override", "x-method-override"];

/// Refuses a template that no attestation could pass, whatever the site answered. It puts the
/// smallest requests that fit through the checks that a prover makes before it connects.
///
/// Private to Jurat.
pub fn require_provable(template: &Template) -> Result<(), Error> {
    require_one_host(template)?;
    let smallest = |wanted: &RequestTemplate| {
        let inputs = wanted.inputs().into_iter().map(|name| (name, "1".into())).collect();
        let mut request = Request::new(wanted.method(), wanted.url(&inputs)?);
        request.body = wanted.body(&inputs)?.map(String::into_bytes);
        Ok(request)
    };
    let requests = template.requests().iter().map(smallest).collect::<Result<_, _>>();
    let mut plan = Plan::new(requests.map_err(from_template)?, Vec::new());
    // Whether a template can be met does not depend on the day.
    plan.settle(Some(template), false, 0)?;
    jurat_disclosure::validate(&plan.requests, &plan.selections).map_err(|cause| {
        unprovable(format!("it asks for what cannot be proven. {}", Error::from_content(cause)))
    })
}

/// Refuses a header that provers never send for a template, and what no response could be attested
/// to hold.
pub(super) fn require_possible(wanted: &RequestTemplate) -> Result<(), Error> {
    if let Some(cause) = wanted.outdated() {
        return Err(unprovable(format!("it is outdated. {cause}")));
    }
    // A template may be a stranger's, and a user who agrees to a GET has not agreed to a DELETE.
    let changes_method = |(name, value): &(&str, &str)| {
        METHOD_HEADERS.iter().any(|known| known.eq_ignore_ascii_case(name))
            && !["GET", "HEAD", wanted.method()].contains(value)
    };
    if let Some((name, _)) = wanted.pinned_headers().find(changes_method) {
        return Err(unprovable(format!("it pins {name}, which would change the method.")));
    }
    if wanted.statuses().iter().all(|status| *status == 206) {
        return Err(unprovable("it accepts only the status 206, and a part is never attested."));
    }
    let has_body =
        wanted.method() != "HEAD" && wanted.statuses().iter().any(|it| !matches!(it, 204 | 304));
    let needs_body =
        |selector: &&Selector| !matches!(selector, Selector::Header(_) | Selector::Body);
    if let Some(selector) = wanted.selectors().find(needs_body).filter(|_| !has_body) {
        let selector = quoted(selector);
        return Err(unprovable(format!("it selects {selector} in an answer that has no body.")));
    }
    let mut stated = BTreeMap::new();
    for (selector, kind, format) in wanted.field_types() {
        let (name, Some(kind)) = (quoted(selector), kind) else { continue };
        if format.is_some() || !can_be_shown_as(selector, kind) {
            return Err(unprovable(format!(
                "the field {name} is never attested with the type {kind}{}. Leave out its type, \
                 or make it a claim.",
                if format.is_some() { " and a format" } else { "" }
            )));
        }
        if *stated.entry(selector.to_string()).or_insert(kind) != kind {
            return Err(unprovable(format!("it gives the field {name} two types.")));
        }
    }
    Ok(())
}

/// A date, or a number in text, is the type of a field only in a presentation.
fn can_be_shown_as(selector: &Selector, kind: &str) -> bool {
    match selector {
        Selector::Body => matches!(kind, "string" | "bytes"),
        Selector::Optional(_) if kind == "absent" => true,
        Selector::Count(_) | Selector::Total(_) => kind == "number",
        _ if selector.is_text() => kind == "string",
        _ => !matches!(kind, "date" | "instant" | "time" | "bytes" | "absent"),
    }
}

fn unprovable(cause: impl std::fmt::Display) -> Error {
    let message = format!("No proof can meet the template: {cause}");
    Error::new("unprovable_template", Fault::User, message)
}
