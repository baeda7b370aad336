//! Holds a payload against a template. Anything that the template does not list fails.

use std::borrow::Cow;

use serde::Serialize;

use super::address::{Pairs, media_type, normal_type, pairs_match, path_matches, split_authority};
use super::common::MISMATCH;
use super::{RequestTemplate, Template, body::flatten, relative::Times, rules::Rule};
use crate::Attestation;
use crate::text::target;
use crate::{
    Exchange, Field, Payload, Request, Response, Trust,
    error::{Error, Result, ensure},
    headers::header_values,
    text::quoted,
};

impl Template {
    /// Checks what was asked and proven. The signature, audience, nonce and age are left to
    /// [`verify`](crate::verify), which is what a reader should call.
    #[doc(hidden)]
    pub fn check(&self, payload: &Payload) -> Result<()> {
        self.fitted_to(payload, false).map(drop)
    }

    /// Checks each attestation of a proof against the requests of its host. Returns all requests, with the
    /// relative dates under which they pass.
    #[doc(hidden)]
    pub fn check_parts(&self, proof: &Attestation) -> Result<Vec<RequestTemplate>> {
        let (wanted, found) = (self.parts(), proof.parts().count());
        ensure!(
            wanted.len() == found,
            MISMATCH,
            "The proof has attestations of {found} host(s), and the template names {}.",
            self.hosts().join(", ")
        );
        let mut requests = Vec::new();
        for (wanted, part) in wanted.iter().zip(proof.parts()) {
            let fitted = wanted.fitted_to(&part.payload, part.presented.is_some())?;
            requests.extend_from_slice(fitted.requests());
        }
        Ok(requests)
    }

    /// The template with the relative dates under which this proof passes.
    #[doc(hidden)]
    pub fn fitted_to(&self, payload: &Payload, is_presentation: bool) -> Result<Cow<'_, Self>> {
        let mut refusal = None;
        for times in Times::of_answer(payload.observed_at).filter(|_| self.is_dated()) {
            let dated = Self::counting_from(self.0.clone(), times)?;
            match dated.check_resolved(payload, is_presentation) {
                Ok(()) => return Ok(Cow::Owned(dated)),
                Err(cause) => refusal = refusal.or(Some(cause)),
            }
        }
        refusal.map_or_else(|| self.check_resolved(payload, is_presentation), Err)?;
        Ok(Cow::Borrowed(self))
    }

    fn check_resolved(&self, payload: &Payload, is_presentation: bool) -> Result<()> {
        let (allow, requests) = (&self.0.allow, self.requests());
        // Its holder names the audience and the nonce, so a proof made for one reader could answer
        // another's challenge.
        ensure!(
            !is_presentation || allow.presentations,
            "presentation_not_allowed",
            "This is a presentation of an earlier proof, and the template does not set allow.presentations."
        );
        ensure!(
            self.allows_mode(payload.mode),
            "mode_not_allowed",
            "The proof's mode is {}, which the template's allow.modes does not list.",
            payload.mode
        );
        ensure!(
            self.allows_route(payload.route),
            "route_not_allowed",
            "The proof's route is {}, which the template's allow.routes does not list.",
            payload.route
        );
        ensure!(
            payload.trust == Trust::Webpki || allow.custom_trust,
            "trust_not_allowed",
            "The site's certificate is not one that browsers trust, and the template does not set allow.custom_trust."
        );
        let site = requests[0].site();
        if payload.sites.is_empty() {
            ensure!(
                payload.site == site,
                MISMATCH,
                "The proof is from {}, and the template asks for {site}.",
                quoted(&payload.site)
            );
        } else {
            // Any member of the ring can forge for it, so the reader has to trust each one.
            let is_trusted = payload.sites.iter().all(|member| allow.hidden_among.contains(member));
            ensure!(
                is_trusted,
                "hidden_site_not_allowed",
                "The site is hidden among sites that the template's allow.hidden_among does not all list."
            );
        }
        ensure!(
            payload.exchanges.len() == requests.len(),
            MISMATCH,
            "The proof holds {} requests, and the template lists {}.",
            payload.exchanges.len(),
            requests.len()
        );
        for (index, (expected, exchange)) in requests.iter().zip(&payload.exchanges).enumerate() {
            let places = expected.check_places([self.0.v, payload.v], exchange);
            let check = |()| expected.check_exchange(payload, exchange, is_presentation);
            places.and_then(check).map_err(|cause| {
                Error::new(
                    MISMATCH,
                    format!("Request {} does not fit the template. {cause}", index + 1),
                )
            })?;
        }
        self.check_credentials(payload)
    }

    /// Without this, one person's name and another's balance could pass as one proof.
    fn check_credentials(&self, payload: &Payload) -> Result<()> {
        let is_fixed = |name: &str| {
            self.requests().iter().all(|request| request.pins(name) || !request.allows_header(name))
        };
        match payload.differing_credential(is_fixed).filter(|_| self.needs_same_credentials()) {
            None => Ok(()),
            Some(name) => Err(Error::new(
                "credentials_differ",
                format!(
                    "The requests are not proven to carry the same {} header, and the template does not set allow.different_credentials.",
                    quoted(&name)
                ),
            )),
        }
    }
}

impl RequestTemplate {
    /// Pairs the index of each field of the template with that of each attested field which meets it.
    pub fn matching_fields(&self, fields: &[Field]) -> impl Iterator<Item = (usize, usize)> {
        self.fields.iter().enumerate().flat_map(move |(listed, rule)| {
            let met = fields.iter().enumerate().filter(|(_, field)| rule.admits(field));
            met.map(move |(attested, _)| (listed, attested))
        })
    }

    fn check_exchange(
        &self,
        payload: &Payload,
        exchange: &Exchange,
        is_presentation: bool,
    ) -> Result<()> {
        let Exchange { request, response, fields, claims, commitments, .. } = exchange;
        self.check_authority(payload, &request.headers)?;
        self.check_request(request)?;
        self.check_headers(&request.headers)?;
        self.check_response(response)?;
        self.check_identity(exchange)?;
        check_items("field", self.fields.iter(), fields, |field| &field.selector, false)?;
        check_items("claim", self.all_claims(), claims, |claim| &claim.selector, false)?;
        // Commitments are made before it is known who will be shown what.
        check_items(
            "commitment",
            self.commitments.iter(),
            commitments,
            |commitment| &commitment.selector,
            is_presentation,
        )
    }

    fn check_authority(&self, payload: &Payload, headers: &Pairs) -> Result<()> {
        let host = match header_values(headers, "host").collect::<Vec<_>>()[..] {
            [None] if !payload.sites.is_empty() => return Ok(()),
            [Some(host)] => host,
            _ => return Err(Error::new(MISMATCH, "It must show exactly one Host header.")),
        };
        let port = self.port_of(host)?;
        ensure!(
            payload.port.is_none_or(|dialled| dialled == port),
            MISMATCH,
            "The verifier dialled another port than {port}."
        );
        Ok(())
    }

    /// The port of `host[:port]`, if that is an authority which the template accepts.
    pub(super) fn port_of(&self, authority: &str) -> Result<u16> {
        let (host, port) = split_authority(authority);
        let port = port.filter(|port| {
            host.eq_ignore_ascii_case(&self.site) && self.port.is_none_or(|own| own == *port)
        });
        port.ok_or_else(|| {
            let own = self.port.map_or("any port".into(), |port| format!("port {port}"));
            Error::new(
                MISMATCH,
                format!("It goes to {}, not to {} on {own}.", quoted(authority), self.site),
            )
        })
    }

    /// The messages leave out the request's values: a prover's own hold secrets.
    pub(super) fn check_request(&self, request: &Request) -> Result<()> {
        ensure!(
            request.method == self.method,
            MISMATCH,
            "Its method is {}, not {}.",
            quoted(&request.method),
            self.method
        );
        let expected = || target(&self.path, &self.query);
        ensure!(
            path_matches(&self.path, &request.path),
            MISMATCH,
            "Its path is not that of {}.",
            expected()
        );
        ensure!(
            pairs_match(&self.query, &request.query),
            MISMATCH,
            "Its query is not that of {}.",
            expected()
        );
        let body = flatten(&request.body).ok_or_else(|| {
            Error::new(MISMATCH, "Its body is hidden, so it could have asked for anything.")
        })?;
        match &self.body {
            Some(rule) => ensure!(rule.admits(&body), MISMATCH, "Its body is not the template's."),
            None => ensure!(body.is_empty(), MISMATCH, "It has a body, and the template has none."),
        }
        Ok(())
    }

    fn check_response(&self, response: &Response) -> Result<()> {
        ensure!(
            self.statuses.contains(&response.status),
            MISMATCH,
            "The site answered with the status {}, and the template accepts {:?}.",
            response.status,
            self.statuses
        );
        let found: Vec<_> = header_values(&response.headers, "content-type").collect();
        let expected = self.content_type.as_ref().and_then(Option::as_deref);
        let fits = expected.map_or(found.is_empty(), |expected| {
            let form = if expected.contains(';') { normal_type } else { media_type };
            !found.is_empty() && found.iter().all(|found| found.map(form) == Some(form(expected)))
        });
        let found = found.into_iter().flatten().next().map_or("missing".into(), quoted);
        ensure!(
            fits,
            MISMATCH,
            "The answer's Content-Type is {found}, and the template expects {}.",
            expected.unwrap_or("none")
        );
        Ok(())
    }
}

/// Every rule must be met, and ordinarily every item must meet a rule.
fn check_items<'a, Item: Serialize, R: Rule<Item> + Serialize + 'a>(
    what: &str,
    rules: impl Iterator<Item = &'a R> + Clone,
    items: &[Item],
    selector: fn(&Item) -> &String,
    allow_unlisted: bool,
) -> Result<()> {
    for rule in rules.clone() {
        if !items.iter().any(|item| rule.admits(item)) {
            let (wanted, value) = rule.resolved();
            let mut rule = serde_json::json!(rule);
            rule["selector"] = wanted.to_string().into();
            let has_value = value.is_some();
            if let Some(value) = value {
                rule["value"] = value;
            }
            let near = items.iter().find(|item| rule["selector"] == **selector(item));
            let near = near.map(|item| {
                let mut item = serde_json::json!(item);
                if let Some(members) = item.as_object_mut().filter(|_| what != "claim") {
                    members.retain(|name, _| name != "value" && name != "points");
                }
                let hint =
                    if has_value && what == "field" { ", whose value may differ" } else { "" };
                format!(" It has {item}{hint}.")
            });
            return Err(Error::new(
                MISMATCH,
                format!("It lacks the {what} {rule}.{}", near.unwrap_or_default()),
            ));
        }
    }
    for item in items {
        ensure!(
            allow_unlisted || rules.clone().any(|rule| rule.admits(item)),
            MISMATCH,
            "The template does not list its {what} on {}.",
            quoted(selector(item))
        );
    }
    Ok(())
}
