//! Templates: one description of a proof, which drives the prover and checks the result.

mod asks;
mod body;
mod check;
mod derive;
mod drive;
mod headers;
mod hosts;
mod identity;
mod json_match;
mod parameters;
mod place;
mod relative;
mod request;
mod rules;
#[cfg(feature = "schema")]
mod schema;
mod totals;
mod versions;

use serde::{Deserialize, Deserializer, Serialize, de};

pub use self::request::RequestTemplate;
use self::{
    parameters::{Parameters, Scope},
    relative::Times,
    versions::check_version,
};
use crate::{
    Mode, Route,
    error::{Error, Result, ensure},
    json::{self, Repeats},
    text::without_bom,
};

const INVALID: &str = "invalid_template";
const MISMATCH: &str = "template_mismatch";
const MAX_LEN: usize = 1 << 20;
const MAX_REQUESTS: usize = 64;
/// The age limit, in seconds, when neither the template nor the reader states one.
const DEFAULT_MAX_AGE: u64 = 86_400;

/// What a proof must consist of. It is valid however it was made, deserialising included.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Template(TemplateFile);

/// What a proof must consist of. Anything that is not listed fails the check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schema", schemars(rename = "Template"))]
struct TemplateFile {
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    schema: Option<String>,
    /// The format's version. Write 2.
    #[cfg_attr(feature = "schema", schemars(extend("enum" = [1, 2])))]
    v: u32,
    /// A title for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    /// Where the user can log in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    login_url: Option<String>,
    /// The most seconds since the site was dialled. A day if absent, and no limit if null.
    #[serde(default, deserialize_with = "stated", skip_serializing_if = "Option::is_none")]
    max_age: Stated<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    allow: Allow,
    /// The values that the asker fills in, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    parameters: Parameters,
    /// In order. Those to one host stand together, and have one port.
    requests: Vec<RequestTemplate>,
    /// Whether some date is counted from the day of the answer.
    #[serde(skip)]
    is_dated: bool,
    /// Whether these are the requests of one host. The rules that span requests held of the whole.
    #[serde(skip)]
    is_part: bool,
}

/// The weaker kinds of proof that are accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
struct Allow {
    modes: Vec<Mode>,
    routes: Vec<Route>,
    /// Accept a root that the verifier's operator added.
    #[serde(skip_serializing_if = "is_default")]
    custom_trust: bool,
    /// Accept a hidden site, if its whole ring is in this list.
    #[serde(skip_serializing_if = "is_default")]
    hidden_among: Vec<String>,
    /// Accept a presentation, whose holder names the audience and the nonce afterwards.
    #[serde(skip_serializing_if = "is_default")]
    presentations: bool,
    /// Accept requests that are not proven to carry the same credentials.
    #[serde(skip_serializing_if = "is_default")]
    different_credentials: bool,
}

impl Default for Allow {
    fn default() -> Self {
        Self {
            modes: vec![Mode::Mpc],
            routes: vec![Route::Verifier],
            custom_trust: false,
            hidden_among: Vec::new(),
            presentations: false,
            different_credentials: false,
        }
    }
}

/// A member that may be absent (`None`) or `null` (`Some(None)`), with different meanings.
type Stated<T> = Option<Option<T>>;

fn stated<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    from: D,
) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(from).map(Some)
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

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
    fn new(document: TemplateFile) -> Result<Self> {
        Self::counting_from(document, Times::default())
    }

    fn counting_from(mut document: TemplateFile, times: Times) -> Result<Self> {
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
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn at_time(&self, now: u64) -> Result<Self> {
        Self::counting_from(self.0.clone(), Times::of_prover(now))
    }

    /// Whether what a prover must prove depends on the day.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn is_dated(&self) -> bool {
        self.0.is_dated
    }

    /// The template as indented JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("templates have string keys only")
    }

    /// A title that its author chose. It is not checked against what is asked.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// Its author's account of it, which is not checked either.
    pub fn description(&self) -> Option<&str> {
        self.0.description.as_deref()
    }

    /// Where its author says that the user can log in.
    pub fn login_url(&self) -> Option<&str> {
        self.0.login_url.as_deref()
    }

    /// The requests, in order. There is at least one.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn requests(&self) -> &[RequestTemplate] {
        &self.0.requests
    }

    /// Whether a proof in this mode is accepted.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn allows_mode(&self, mode: Mode) -> bool {
        self.0.allow.modes.contains(&mode)
    }

    /// Whether a proof by this route is accepted.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn allows_route(&self, route: Route) -> bool {
        self.0.allow.routes.contains(&route)
    }

    /// Whether a root that the verifier's operator added is accepted.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn allows_custom_trust(&self) -> bool {
        self.0.allow.custom_trust
    }

    /// Whether all requests must carry the same credentials.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn needs_same_credentials(&self) -> bool {
        self.0.requests.len() > 1 && !self.0.allow.different_credentials
    }

    /// The sites among which a proof may hide its own. Empty if it must name it.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn hidden_among(&self) -> &[String] {
        &self.0.allow.hidden_among
    }

    /// The same requests at one of [`Self::hidden_among`], for a prover that will hide its site.
    /// Check the result against the original template.
    ///
    /// Private to Jurat.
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

    /// The age limit in force, given the reader's own.
    ///
    /// Private to Jurat.
    #[doc(hidden)]
    pub fn age_limit(&self, reader: Option<u64>) -> Option<u64> {
        match self.0.max_age {
            None => reader.or(Some(DEFAULT_MAX_AGE)),
            Some(own) => own.into_iter().chain(reader).min(),
        }
    }
}

impl<'de> Deserialize<'de> for Template {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let json = json::any(deserializer)?.unwrap_or_default();
        Self::new(json::typed(&json).map_err(de::Error::custom)?).map_err(de::Error::custom)
    }
}
