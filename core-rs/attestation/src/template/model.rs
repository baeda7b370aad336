//! A template's members, and its getters.

use serde::{Deserialize, Serialize};

use super::common::Stated;
use super::common::is_default;
use super::common::stated;
use super::{RequestTemplate, parameters::Parameters};
use crate::{Mode, Route, clock::DAY};

/// The age limit, in seconds, when neither the template nor the reader states one.
const DEFAULT_MAX_AGE: u64 = DAY;

/// A description of what a proof must consist of. Every way of making one validates it, deserialising
/// included.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Template(pub(super) TemplateFile);

/// What a proof must consist of. Anything that is not listed fails the check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schema", schemars(rename = "Template"))]
pub(super) struct TemplateFile {
    #[serde(rename = "$schema", default, skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// The format's version. Write 2.
    #[cfg_attr(feature = "schema", schemars(extend("enum" = [1, 2])))]
    pub v: u32,
    /// A title for people.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Where the user can log in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub login_url: Option<String>,
    /// The most seconds since the site was dialled. A day if absent, and no limit if null.
    #[serde(default, deserialize_with = "stated", skip_serializing_if = "Option::is_none")]
    pub max_age: Stated<u64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow: Allow,
    /// The values that the asker fills in, by name.
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Parameters,
    /// In order. Those to one host stand together, and have one port.
    pub requests: Vec<RequestTemplate>,
    /// Whether some date is counted from the day of the answer.
    #[serde(skip)]
    pub is_dated: bool,
    /// Whether these are the requests of one host. The rules that span requests held of the whole.
    #[serde(skip)]
    pub is_part: bool,
}

/// The weaker kinds of proof that are accepted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct Allow {
    pub modes: Vec<Mode>,
    pub routes: Vec<Route>,
    /// Accept a root that the verifier's operator added.
    #[serde(skip_serializing_if = "is_default")]
    pub custom_trust: bool,
    /// Accept a hidden site, if its whole ring is in this list.
    #[serde(skip_serializing_if = "is_default")]
    pub hidden_among: Vec<String>,
    /// Accept a presentation, whose holder names the audience and the nonce afterwards.
    #[serde(skip_serializing_if = "is_default")]
    pub presentations: bool,
    /// Accept requests that are not proven to carry the same credentials.
    #[serde(skip_serializing_if = "is_default")]
    pub different_credentials: bool,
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

impl Template {
    /// Whether what a prover must prove depends on the day.
    #[doc(hidden)]
    pub fn is_dated(&self) -> bool {
        self.0.is_dated
    }

    /// The template as indented JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("templates have string keys only")
    }

    /// The title that the template's author chose. It is not checked against what is asked.
    pub fn name(&self) -> Option<&str> {
        self.0.name.as_deref()
    }

    /// The description that the template's author wrote. It is not checked against what is asked.
    pub fn description(&self) -> Option<&str> {
        self.0.description.as_deref()
    }

    /// The URL at which the user can log in, according to the template's author.
    pub fn login_url(&self) -> Option<&str> {
        self.0.login_url.as_deref()
    }
}

#[doc(hidden)]
impl Template {
    /// The requests, in order. There is at least one.
    pub fn requests(&self) -> &[RequestTemplate] {
        &self.0.requests
    }

    /// Whether a proof in this mode is accepted.
    pub fn allows_mode(&self, mode: Mode) -> bool {
        self.0.allow.modes.contains(&mode)
    }

    /// Whether a proof by this route is accepted.
    pub fn allows_route(&self, route: Route) -> bool {
        self.0.allow.routes.contains(&route)
    }

    /// Whether a root that the verifier's operator added is accepted.
    pub fn allows_custom_trust(&self) -> bool {
        self.0.allow.custom_trust
    }

    /// Whether all requests must carry the same credentials.
    pub fn needs_same_credentials(&self) -> bool {
        self.0.requests.len() > 1 && !self.0.allow.different_credentials
    }

    /// The sites among which a proof may hide its own. Empty if it must name it.
    pub fn hidden_among(&self) -> &[String] {
        &self.0.allow.hidden_among
    }

    /// The greatest age in seconds that a proof may have, by the template's limit and the reader's
    /// together.
    pub fn age_limit(&self, reader: Option<u64>) -> Option<u64> {
        match self.0.max_age {
            None => reader.or(Some(DEFAULT_MAX_AGE)),
            Some(own) => own.into_iter().chain(reader).min(),
        }
    }
}
