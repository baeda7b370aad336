//! One request of a template, and the rules for the parts of an address.

use std::collections::BTreeMap;

use jurat_claims::selectors::Selector;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};

use super::{
    INVALID, Stated,
    body::BodyRule,
    headers::HeaderRule,
    identity::{PseudonymRule, TieRule},
    is_default,
    parameters::Scope,
    place::WrittenSelector,
    rules::{ClaimRule, CommitmentRule, FieldRule, MAX_LABEL_LEN},
    stated,
    versions::Implied,
};
use crate::{
    error::{Result, ensure},
    text::quoted,
};

pub(super) const MAX_LIST_LEN: usize = 1024;
const BLANKS: [char; 2] = [' ', '\t'];

/// Names with their values as they are sent. `None` stands for any value.
pub(super) type Pairs = [(String, Option<String>)];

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

    /// For example `GET`.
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

    pub(super) fn validate(&self) -> Result<()> {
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

pub(super) fn validate_pairs(pairs: &Pairs) -> Result<()> {
    ensure!(pairs.len() <= MAX_LIST_LEN, INVALID, "A list has at most {MAX_LIST_LEN} entries.");
    let mut is_fixed = BTreeMap::new();
    for (name, value) in pairs {
        let is_encoded =
            is_sendable(name, "=&#") && value.iter().all(|value| is_sendable(value, "&#"));
        ensure!(
            is_encoded,
            INVALID,
            "The parameter {} and its value must be percent-encoded, as they are sent.",
            quoted(name)
        );
        // A selector shows or hides every parameter of one name, as it is sent or decoded.
        let is_uniform =
            [name.as_bytes().to_vec(), percent_decode_str(name).collect()].into_iter().all(
                |spelling| *is_fixed.entry(spelling).or_insert(value.is_some()) == value.is_some(),
            );
        ensure!(
            is_uniform,
            INVALID,
            "The repeated parameter {} must be null every time, or never, however it is spelt.",
            quoted(name)
        );
    }
    Ok(())
}

pub(super) fn is_token(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&b))
}

fn is_sendable(text: &str, delimiters: &str) -> bool {
    text.chars().all(|c| c.is_ascii_graphic() && !delimiters.contains(c))
}

pub(super) fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

/// Whether a segment that the user chose stays one segment, whatever the server decodes.
pub(super) fn is_free_segment(segment: &str) -> bool {
    segment.bytes().all(is_unreserved) && segment.bytes().any(|byte| byte != b'.')
}

/// A value that was shown where any may stand must keep the rules that a hidden one is proven to keep.
pub(super) fn path_matches(expected: &[Option<String>], found: &[Option<String>]) -> bool {
    let is_root = |path: &[Option<String>]| path.is_empty() || path == [Some(String::new())];
    let fits = |(expected, found): (&Option<String>, &Option<String>)| match expected {
        Some(_) => expected == found,
        None => found.as_deref().is_none_or(is_free_segment),
    };
    (is_root(expected) && is_root(found))
        || (expected.len() == found.len() && expected.iter().zip(found).all(fits))
}

pub(super) fn pairs_match(expected: &Pairs, found: &Pairs) -> bool {
    expected.len() == found.len()
        && expected.iter().zip(found).all(|((name, expected), (found_name, found))| {
            name == found_name
                && match expected {
                    Some(_) => expected == found,
                    None => found.iter().all(|value| is_sendable(value, "&;#")),
                }
        })
}

/// Splits a query or a form. A name without `=` has an empty value.
pub(super) fn split_pairs(text: &str) -> Vec<(String, Option<String>)> {
    let split = |pair: &str| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        (name.to_owned(), Some(value.to_owned()))
    };
    if text.is_empty() { Vec::new() } else { text.split('&').map(split).collect() }
}

/// A Content-Type in lower case, without `charset=utf-8` and the blanks and quotes that RFC 9110 makes optional.
pub(super) fn normal_type(content_type: &str) -> String {
    let mut normal = media_type(content_type);
    for parameter in content_type.split(';').skip(1) {
        let parameter = parameter.trim_matches(BLANKS).to_ascii_lowercase();
        normal += &match parameter.strip_suffix('"').and_then(|rest| rest.split_once("=\"")) {
            Some((name, value)) if is_token(name) && is_token(value) => format!(";{name}={value}"),
            _ => format!(";{parameter}"),
        };
    }
    normal.strip_suffix(";charset=utf-8").unwrap_or(&normal).into()
}

/// A Content-Type in lower case, without its parameters.
pub(super) fn media_type(content_type: &str) -> String {
    content_type.split(';').next().unwrap_or_default().trim_matches(BLANKS).to_ascii_lowercase()
}
