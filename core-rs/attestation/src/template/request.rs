//! One request of a template: its members, and their getters.

use jurat_claims::selectors::Selector;
use serde::{Deserialize, Serialize};

use super::common::Stated;
use super::common::is_default;
use super::common::stated;
use super::{
    body::BodyRule,
    parameters::Scope,
    place::WrittenSelector,
    rules::{ClaimRule, CommitmentRule, FieldRule},
};
use crate::error::Result;

/// One request of a template, with what must be proven of its response.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "schema", schemars(rename = "RequestRule"))]
#[cfg_attr(feature = "schema", schemars(extend("required" = ["site", "method", "path", "content_type"])))]
pub struct RequestTemplate {
    pub(super) site: String,
    /// 443 if absent. Null accepts any.
    #[serde(default = "https_port", skip_serializing_if = "is_https_port")]
    pub(super) port: Option<u16>,
    pub(super) method: String,
    /// The segments, as they are sent. Null accepts any one segment.
    pub(super) path: Vec<Option<String>>,
    /// Names and values in order, as they are sent. Null accepts any value.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) query: Vec<(String, Option<String>)>,
    /// The headers that may be sent. `@browser`, the default, stands for those that browsers send.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) headers: Option<Vec<HeaderRule>>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) body: Option<BodyRule>,
    #[serde(default = "ok_status")]
    pub(super) statuses: Vec<u16>,
    /// The response's Content-Type, or null if it has none.
    #[serde(default, deserialize_with = "stated")]
    pub(super) content_type: Stated<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) fields: Vec<FieldRule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) claims: Vec<ClaimRule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) commitments: Vec<CommitmentRule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) pseudonyms: Vec<PseudonymRule>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(super) ties: Vec<TieRule>,
    /// The parts that the user may choose although the request has a total, such as `request:query:id`.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub(super) free: Vec<Selector>,
    #[serde(skip)]
    pub(super) implied: Implied,
}

/// One entry of a request's `headers`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "a header's name, or a list of its name and its value")]
pub(super) enum HeaderRule {
    /// This header may be sent, with any value.
    Name(String),
    /// This header must be sent once, and shown to have this value.
    Pinned((String, String)),
}

/// A hidden value for which the audience gets a lasting name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct PseudonymRule {
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub selector: Selector,
}

/// A hidden value that must equal all others of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct TieRule {
    #[cfg_attr(feature = "schema", schemars(extend("pattern" = "^[A-Za-z0-9_-]{1,32}$")))]
    pub name: String,
    /// A value of the response, or a path segment or a query value that is null.
    #[cfg_attr(feature = "schema", schemars(with = "String"))]
    pub selector: Selector,
}

/// What a request of version 1 means today. It is worked out on reading, and never stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Implied {
    /// Its selectors may have been narrowed to fit many elements, so none may take a first match.
    pub only_matches: Vec<ClaimRule>,
    /// A `text:` on a page. It was written for the page's source, which is no longer what is read.
    pub source_pattern: Option<Selector>,
}

fn https_port() -> Option<u16> {
    Some(443)
}

fn is_https_port(port: &Option<u16>) -> bool {
    *port == https_port()
}

fn ok_status() -> Vec<u16> {
    vec![200]
}

impl RequestTemplate {
    /// The site's name.
    pub fn site(&self) -> &str {
        &self.site
    }

    /// The HTTP method, such as `GET`.
    pub fn method(&self) -> &str {
        &self.method
    }

    /// The statuses that the answer may have.
    pub fn statuses(&self) -> &[u16] {
        &self.statuses
    }

    /// The site's port, unless any will do.
    pub fn port(&self) -> Option<u16> {
        self.port
    }

    /// The answer's Content-Type, unless it must have none.
    pub fn content_type(&self) -> Option<&str> {
        self.content_type.as_ref()?.as_deref()
    }

    /// Each field's selector, with its type and its format where those are stated.
    pub fn field_types(&self) -> impl Iterator<Item = (&Selector, Option<&str>, Option<&str>)> {
        self.fields.iter().map(|it| (&*it.selector, it.kind.as_deref(), it.format.as_deref()))
    }

    /// The selectors of the fields, the claims and the commitments.
    pub fn selectors(&self) -> impl Iterator<Item = &Selector> {
        self.places().map(|place| &**place)
    }

    /// The Content-Type with which the body must be sent.
    pub fn body_type(&self) -> Option<&str> {
        self.body.as_ref()?.content_type()
    }

    /// The parts of the path, the query and the body that the user fills in.
    pub(super) fn user_parts(&self) -> impl Iterator<Item = Selector> {
        let query = self.query.iter().filter(|(_, value)| value.is_none());
        let query = query.map(|(name, _)| Selector::RequestQuery(name.clone()));
        self.free_segments().chain(query).chain(self.body_inputs())
    }

    pub(super) fn free_segments(&self) -> impl Iterator<Item = Selector> {
        (0..self.path.len()).filter(|&index| self.path[index].is_none()).map(Selector::RequestPath)
    }

    pub(super) fn body_inputs(&self) -> impl Iterator<Item = Selector> {
        self.body.iter().flat_map(|body| body.inputs())
    }

    /// The listed claims, and those that version 1 implies.
    pub(super) fn all_claims(&self) -> impl Iterator<Item = &ClaimRule> + Clone {
        self.claims.iter().chain(&self.implied.only_matches)
    }

    pub(super) fn places(&self) -> impl Iterator<Item = &WrittenSelector> {
        let fields = self.fields.iter().map(|field| &field.selector);
        let claims = self.claims.iter().map(|claim| &claim.selector);
        fields.chain(claims).chain(self.commitments.iter().map(|commitment| &commitment.selector))
    }

    /// The labels of the fields, the claims and the commitments.
    pub(super) fn label_texts(&self) -> impl Iterator<Item = &String> {
        let fields = self.fields.iter().map(|it| &it.label);
        let claims = self.claims.iter().map(|it| &it.label);
        fields.chain(claims).chain(self.commitments.iter().map(|it| &it.label)).flatten()
    }

    /// Fills in parameters and relative dates.
    pub(super) fn resolve(&mut self, scope: &mut Scope) -> Result<()> {
        self.fields.iter_mut().try_for_each(|field| field.resolve(scope))?;
        self.claims.iter_mut().try_for_each(|claim| claim.resolve(scope))?;
        self.commitments.iter_mut().try_for_each(|commitment| commitment.selector.resolve(scope))
    }
}
