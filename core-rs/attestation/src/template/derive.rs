//! Makes a template from a proof that was already made.

use jurat_claims::Encoding;
use jurat_claims::selectors::Selector;
use serde_json::{Value, json};

use super::address::{media_type, split_authority};
use super::common::INVALID;
use super::model::Allow;
use super::model::TemplateFile;
use super::request::{HeaderRule, Implied};
use super::{
    Template,
    body::{BodyRule, FORM, flatten, form_pairs},
    headers::BROWSER,
    json_match::{self, HIDDEN},
    versions::VERSION,
};
use crate::{
    Commitment, Exchange, Mode, Payload, Request, Route, Trust,
    error::{Error, Result, ensure},
    headers::{LANGUAGE, header_values, is_browser_header, is_framing_header},
    presentation::encoding,
    text::quoted,
};

const NOT_DERIVABLE: &str = "not_derivable";

impl Template {
    /// The template that asks for the same proof again. It holds no field's value, but it does hold the
    /// open parts of the request, and it allows whatever mode, route, trust and change of
    /// credentials this proof had.
    pub fn from_attestation(payload: &Payload) -> Result<Self> {
        ensure!(
            payload.sites.is_empty(),
            NOT_DERIVABLE,
            "The attestation hides its site, so no template can be made from it."
        );
        let is_version_1 = payload.v == 1;
        let payload = &as_proven_today(payload);
        let mut allow = Allow {
            custom_trust: payload.trust == Trust::Custom,
            different_credentials: payload.differing_credential(|name| name == LANGUAGE).is_some(),
            ..Allow::default()
        };
        allow.modes.extend(Some(payload.mode).filter(|mode| *mode != Mode::Mpc));
        allow.routes.extend(Some(payload.route).filter(|route| *route != Route::Verifier));
        let requests = payload.exchanges.iter().map(|exchange| request_rule(payload, exchange));
        let requests = requests.collect::<Result<Vec<_>>>()?;
        let document =
            json!({ "v": VERSION, "name": payload.site, "allow": allow, "requests": requests });
        let mut document: TemplateFile = serde_json::from_value(document).map_err(|cause| {
            Error::new(INVALID, format!("The attestation does not make a valid template: {cause}."))
        })?;
        document.requests.iter_mut().for_each(super::RequestTemplate::free_open_parts);
        let template = Self::new(document)?;
        template.check(payload)?;
        if is_version_1 { template.with_only_matches() } else { Ok(template) }
    }

    /// Lists what a version 1 template would imply, since the attested selectors may have been narrowed.
    fn with_only_matches(mut self) -> Result<Self> {
        for request in &mut self.0.requests {
            let Implied { only_matches, source_pattern } = request.implied_by_version_1();
            if let Some(pattern) = source_pattern {
                let message = format!(
                    "An earlier release found {} in the page's source. Prove the page again with `css:ELEMENT text:LEFT{{}}RIGHT`, and save that proof.",
                    quoted(&pattern.to_string())
                );
                return Err(Error::new(NOT_DERIVABLE, message));
            }
            request.claims.extend(only_matches);
        }
        Self::new(self.0)
    }
}

/// What a new proof of the same requests would say. It has no context or hidden Accept-Language, and
/// version 1 did not compare credentials, which is no reason to let them differ.
fn as_proven_today(payload: &Payload) -> Payload {
    let mut payload = payload.clone();
    payload.same_credentials |= payload.v == 1;
    payload.v = crate::payload::VERSION;
    for Exchange { request, fields, claims, commitments, .. } in &mut payload.exchanges {
        fields.iter_mut().for_each(|field| field.context = None);
        claims.iter_mut().for_each(|claim| claim.context = None);
        commitments.iter_mut().for_each(|commitment| commitment.context = None);
        request
            .headers
            .retain(|(name, value)| value.is_some() || !name.eq_ignore_ascii_case(LANGUAGE));
    }
    payload
}

fn request_rule(payload: &Payload, exchange: &Exchange) -> Result<Value> {
    let Exchange { request, response, fields, claims, commitments, .. } = exchange;
    let first = |headers, name| header_values(headers, name).flatten().next();
    let mut headers = vec![HeaderRule::Name(BROWSER.into())];
    for (name, value) in &request.headers {
        let rule = match value {
            Some(value) if name.eq_ignore_ascii_case(LANGUAGE) => {
                HeaderRule::Pinned((name.clone(), value.clone()))
            }
            _ => HeaderRule::Name(name.clone()),
        };
        if !is_framing_header(name) && !is_browser_header(name) && !headers.contains(&rule) {
            headers.push(rule);
        }
    }
    let fields = fields.iter().map(
        |field| json!({ "selector": field.selector, "type": field.kind, "format": field.format }),
    );
    Ok(json!({
        "site": payload.site,
        "port": first(&request.headers, "host").and_then(|host| split_authority(host).1).unwrap_or(443),
        "method": request.method,
        "path": request.path,
        "query": request.query,
        "headers": (headers.len() > 1).then_some(headers),
        "body": body_rule(request)?,
        "statuses": [response.status],
        "content_type": first(&response.headers, "content-type").map(media_type),
        "fields": fields.map(without_nulls).collect::<Value>(),
        "claims": claims,
        "commitments": commitments.iter().map(commitment_rule).collect::<Value>(),
        "pseudonyms": exchange.pseudonyms.iter().map(|it| json!({ "selector": it.selector })).collect::<Value>(),
        "ties": exchange.ties.iter().map(|it| json!({ "name": it.name, "selector": it.selector })).collect::<Value>(),
    }))
}

fn commitment_rule(commitment: &Commitment) -> Value {
    let Commitment { selector, kind, scale, format, .. } = commitment;
    let width =
        if let Some(Encoding::Text { width }) = encoding(commitment) { Some(width) } else { None };
    without_nulls(
        json!({ "selector": selector, "type": kind, "scale": scale, "width": width, "format": format }),
    )
}

fn without_nulls(mut rule: Value) -> Value {
    if let Some(members) = rule.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    rule
}

fn body_rule(request: &Request) -> Result<Option<BodyRule>> {
    let hidden = || {
        Error::new(
            NOT_DERIVABLE,
            "A template has to fix the request's body and its Content-Type. Prove the page again with both shown.",
        )
    };
    let text = flatten(&request.body).ok_or_else(hidden)?;
    if text.is_empty() {
        return Ok(None);
    }
    let content_type = header_values(&request.headers, "content-type").next();
    let content_type = content_type.map(|value| value.ok_or_else(hidden)).transpose()?;
    let mut rule = BodyRule { content_type: content_type.map(String::from), ..BodyRule::default() };
    let media_type = content_type.map(media_type).unwrap_or_default();
    match json_match::parse(&text)
        .filter(|(json, _)| media_type.ends_with("json") && !json.is_null())
    {
        Some((json, paths)) => {
            (rule.json, rule.hidden) = (Some(json), paths.into_iter().map(Selector::from).collect())
        }
        None if !text.contains(HIDDEN) => rule.text = Some(text),
        None if media_type == FORM => rule.form = Some(form_pairs(&text)),
        None => return Err(hidden()),
    }
    Ok(Some(rule))
}
