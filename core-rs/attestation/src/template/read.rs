//! Reads a template, fills in its parameters and dates, and refuses one that is not valid.

use serde::{Deserialize, Deserializer, de};

use super::address::{is_sendable, validate_pairs};
use super::common::{INVALID, MAX_LIST_LEN, MAX_REQUESTS};
use super::model::TemplateFile;
use super::{
    RequestTemplate, Template,
    body::BodyRule,
    parameters::{self, Scope},
    relative::Times,
    rules::{ClaimRule, CommitmentRule, FieldRule, MAX_LABEL_LEN},
    totals,
    versions::check_version,
};
use crate::{
    error::{Error, Result, ensure},
    file::without_bom,
    json::{self, Repeats},
    text::quoted,
};

const MAX_LEN: usize = 1 << 20;

impl Template {
    /// Reads a template. An unknown member is an error, since it might have been meant as a check.
    ///
    /// ```
    /// use jurat_attestation::Template;
    ///
    /// let template = Template::from_json(r#"{
    ///     "v": 2,
    ///     "name": "Proof of funds",
    ///     "requests": [{
    ///         "site": "bank.example", "method": "GET", "path": ["api", "account"],
    ///         "content_type": "application/json",
    ///         "claims": [{ "selector": "$.balance", "type": "number", "op": ">=", "value": "10000" }]
    ///     }]
    /// }"#)?;
    /// assert_eq!(template.name(), Some("Proof of funds"));
    /// # Ok::<(), jurat_attestation::Error>(())
    /// ```
    pub fn from_json(text: &str) -> Result<Self> {
        Self::with_parameters(text, &[])
    }

    /// Reads a template, and gives its parameters these values. A name that it lacks is an error, and so
    /// is a parameter that is left with no value. [`Self::to_json`] keeps the values.
    ///
    /// ```
    /// use jurat_attestation::Template;
    ///
    /// let text = r#"{
    ///     "v": 2,
    ///     "parameters": { "amount": { "type": "number" } },
    ///     "requests": [{
    ///         "site": "bank.example", "method": "GET", "path": ["api", "account"],
    ///         "content_type": "application/json",
    ///         "claims": [{ "selector": "$.balance", "type": "number", "op": ">=", "value": { "parameter": "amount" } }]
    ///     }]
    /// }"#;
    /// Template::with_parameters(text, &[("amount", "9000")])?;
    /// assert_eq!(Template::from_json(text).unwrap_err().code(), "missing_parameter");
    /// # Ok::<(), jurat_attestation::Error>(())
    /// ```
    pub fn with_parameters(text: &str, values: &[(&str, &str)]) -> Result<Self> {
        ensure!(text.len() <= MAX_LEN, INVALID, "A template is at most 1 MiB.");
        let text = without_bom(text);
        let invalid = |cause| Error::new(INVALID, format!("The template is not valid: {cause}."));
        let json = json::parse(text.as_bytes(), Repeats::Refused).map_err(invalid)?;
        json["v"].as_u64().map(check_version).transpose()?;
        let mut document: TemplateFile = json::typed_with_line(&json, text).map_err(invalid)?;
        parameters::fill(&mut document.parameters, values)?;
        Self::new(document)
    }

    /// Its relative dates stand for no real day until [`Self::at_time`] or a check gives them one.
    pub(super) fn new(document: TemplateFile) -> Result<Self> {
        Self::counting_from(document, Times::default())
    }

    pub(super) fn counting_from(mut document: TemplateFile, times: Times) -> Result<Self> {
        check_version(document.v.into())?;
        let TemplateFile { v, allow, requests, login_url, parameters, is_dated, is_part, .. } =
            &mut document;
        parameters::validate(parameters)?;
        let mut scope = Scope::new(parameters, times);
        ensure!(
            login_url.as_ref().is_none_or(|url| url.starts_with("https://")),
            INVALID,
            "The template's login_url must start with https://."
        );
        ensure!(
            !allow.modes.is_empty() && !allow.routes.is_empty(),
            INVALID,
            "The template must allow at least one mode and one route."
        );
        ensure!(
            (1..=MAX_REQUESTS).contains(&requests.len()),
            INVALID,
            "A template lists from 1 to {MAX_REQUESTS} requests."
        );
        for (index, request) in requests.iter_mut().enumerate() {
            let read = request.read_as(*v).and_then(|()| request.resolve(&mut scope));
            read.and_then(|()| request.validate()).map_err(|cause| {
                Error::new(
                    INVALID,
                    format!("Request {} of the template is not valid. {cause}", index + 1),
                )
            })?;
        }
        *is_dated = scope.is_dated;
        if !*is_part {
            scope.require_all_used()?;
            document.validate_identity()?;
            document.validate_hosts()?;
            totals::validate(&document.requests)?;
        }
        Ok(Self(document))
    }

    /// The template as a prover must follow it at this time, in seconds since 1970. Only its relative
    /// dates differ, and it checks proofs as the original does.
    #[doc(hidden)]
    pub fn at_time(&self, now: u64) -> Result<Self> {
        Self::counting_from(self.0.clone(), Times::of_prover(now))
    }

    /// The same requests at one of [`Self::hidden_among`], for a prover that will hide its site.
    /// Check the result against the original template.
    #[doc(hidden)]
    pub fn at_site(&self, site: &str) -> Result<Self> {
        ensure!(
            self.hidden_among().iter().any(|member| member == site),
            "hidden_site_not_allowed",
            "The template's allow.hidden_among does not list {}.",
            crate::text::quoted(site)
        );
        let mut document = self.0.clone();
        document.requests.iter_mut().for_each(|request| request.site = site.into());
        Self::new(document)
    }
}

impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let json = json::any(deserializer)?.unwrap_or_default();
        Self::new(json::typed(&json).map_err(de::Error::custom)?).map_err(de::Error::custom)
    }
}

impl RequestTemplate {
    fn validate(&self) -> Result<()> {
        ensure!(
            self.label_texts().all(|label| label.chars().count() <= MAX_LABEL_LEN),
            INVALID,
            "A label has at most {MAX_LABEL_LEN} characters."
        );
        let lists = [
            self.path.len(),
            self.query.len(),
            self.free.len(),
            self.fields.len(),
            self.claims.len(),
            self.commitments.len(),
        ];
        ensure!(
            lists.iter().all(|&len| len <= MAX_LIST_LEN),
            INVALID,
            "A list has at most {MAX_LIST_LEN} entries."
        );
        let is_name = |b: u8| b.is_ascii_lowercase() || b.is_ascii_digit() || b"-._".contains(&b);
        ensure!(
            !self.site.is_empty() && self.site.bytes().all(is_name),
            INVALID,
            "The site is a host name in lower-case ASCII, such as bank.example, with no scheme or port."
        );
        ensure!(self.port != Some(0), INVALID, "The port is from 1 to 65535, or null for any.");
        ensure!(
            !self.method.is_empty() && self.method.bytes().all(|b| b.is_ascii_uppercase()),
            INVALID,
            "The method is in capitals, such as GET."
        );
        for segment in self.path.iter().flatten() {
            ensure!(
                is_sendable(segment, "/?#"),
                INVALID,
                "The path segment {} must be percent-encoded. List the segments one by one, without slashes.",
                quoted(segment)
            );
        }
        validate_pairs(&self.query)?;
        self.validate_headers()?;
        ensure!(
            self.body.is_none() || !matches!(self.method(), "GET" | "HEAD"),
            INVALID,
            "GET and HEAD have no body."
        );
        self.body.iter().try_for_each(BodyRule::validate)?;
        ensure!(
            !self.statuses.is_empty()
                && self.statuses.iter().all(|status| (200..600).contains(status)),
            INVALID,
            "List at least one status, from 200 to 599."
        );
        ensure!(
            self.content_type.is_some(),
            INVALID,
            "Give the response's content_type, such as \"application/json\", or null if it has none."
        );
        self.validate_identity()?;
        self.fields.iter().try_for_each(FieldRule::validate)?;
        self.claims.iter().try_for_each(ClaimRule::validate)?;
        self.commitments.iter().try_for_each(CommitmentRule::validate)
    }
}
