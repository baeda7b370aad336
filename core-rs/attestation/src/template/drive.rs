//! Turns a template into the requests and selectors of a prover.

use std::collections::{BTreeMap, BTreeSet};

use jurat_claims::selectors::Selector;
use serde::Serialize;
use serde_json::{Value, json};

use super::address::{Pairs, is_free_segment, is_unreserved, split_pairs};
use super::common::MISMATCH;
use super::{RequestTemplate, body::value_at, rules::Rule};
use crate::{
    Body, BodyPart, Request,
    error::{Error, Result, ensure},
};

/// The user's values, by the names that [`RequestTemplate::inputs`] gives.
type Inputs = BTreeMap<String, String>;

const PORT: &str = "port";
const INVALID_INPUT: &str = "invalid_input";

impl RequestTemplate {
    /// The names of the values that the template leaves to the user: `port`, or a `request:` selector.
    pub fn inputs(&self) -> Vec<String> {
        let selectors = self.user_parts();
        self.port.is_none().then(|| PORT.into()).into_iter().chain(distinct(selectors)).collect()
    }

    /// The request's URL. Query values are percent-encoded here.
    pub fn url(&self, inputs: &Inputs) -> Result<String> {
        let port = match self.port {
            Some(port) => port,
            None => input(inputs, &PORT)?
                .parse()
                .map_err(|_| Error::new(INVALID_INPUT, "The port is a number up to 65535."))?,
        };
        let mut segments = Vec::new();
        for (index, segment) in self.path.iter().enumerate() {
            let name = Selector::RequestPath(index);
            let value = segment.as_deref().map_or_else(|| input(inputs, &name), Ok)?;
            ensure!(
                segment.is_some() || is_free_segment(value),
                INVALID_INPUT,
                "The value of {name} may hold only letters, digits and - . _ ~"
            );
            segments.push(value);
        }
        let port = if port == 443 { String::new() } else { format!(":{port}") };
        let mark = if self.query.is_empty() { "" } else { "?" };
        let query = join_pairs(&self.query, inputs, Selector::RequestQuery)?;
        Ok(format!("https://{}{port}/{}{mark}{query}", self.site, segments.join("/")))
    }

    /// The request's body. An input for a JSON body that is itself a JSON string or number goes in as it
    /// is, so `"7"` is a string and `7` a number; any other becomes a string.
    pub fn body(&self, inputs: &Inputs) -> Result<Option<String>> {
        let Some(body) = &self.body else { return Ok(None) };
        if let Some(form) = &body.form {
            return join_pairs(form, inputs, Selector::RequestForm).map(Some);
        }
        let Some(mut json) = body.json.clone() else { return Ok(body.text.clone()) };
        for path in body.hidden_paths() {
            let text = input(inputs, &Selector::RequestJson(path.clone()))?;
            // A number that would not be written back as it came, such as a long account number, stays text.
            let is_scalar = |value: &Value| {
                value.is_string()
                    || value.as_number().is_some_and(|number| number.to_string() == text)
            };
            if let Some(place) = value_at(&mut json, path) {
                *place = serde_json::from_str(text)
                    .ok()
                    .filter(is_scalar)
                    .unwrap_or_else(|| text.into());
            }
        }
        Ok(Some(json.to_string()))
    }

    /// Checks a request of the user's own, before any work is spent on proving it.
    pub fn fits(&self, method: &str, url: &str, body: &[u8]) -> Result<()> {
        let check = || {
            let rest = url
                .split_at_checked(8)
                .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("https://"));
            let (_, rest) =
                rest.ok_or_else(|| Error::new(MISMATCH, "Its URL must start with https://."))?;
            let rest = rest.split('#').next().unwrap_or_default();
            let (rest, query) = match rest.split_once('?') {
                // The verifier attests a bare `?` as one parameter with no name.
                Some((rest, "")) => (rest, "="),
                split => split.unwrap_or((rest, "")),
            };
            let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
            ensure!(
                !authority.contains('@'),
                MISMATCH,
                "Its URL holds a user name. Send that in a header."
            );
            self.port_of(authority)?;
            let body =
                str::from_utf8(body).map_err(|_| Error::new(MISMATCH, "Its body is not text."))?;
            self.check_request(&Request {
                method: method.into(),
                path: path.split('/').map(|segment| Some(segment.into())).collect(),
                query: split_pairs(query),
                headers: Vec::new(),
                body: Some(Body::Parts(vec![BodyPart::Open(body.into())])),
            })
        };
        check().map_err(|cause| {
            Error::new(MISMATCH, format!("The request does not fit the template. {cause}"))
        })
    }

    /// The selectors to show: the fields, and the parts of the request that the template fixes.
    pub fn reveal(&self) -> Vec<String> {
        let hides_some = self.body_inputs().next().is_some();
        let body = (self.body.is_some() && !hides_some).then_some(Selector::RequestBody);
        let fields = self.fields.iter().map(|field| (*field.selector).clone());
        let headers = self.pinned_headers().map(|(name, _)| Selector::RequestHeader(name.into()));
        distinct(fields.chain(self.query_selectors(true)).chain(headers).chain(body))
    }

    /// The claims to prove.
    pub fn claim(&self) -> Vec<String> {
        distinct(self.all_claims().filter_map(|claim| claim.spec().ok()))
    }

    /// The values to commit to.
    pub fn commit(&self) -> Vec<String> {
        distinct(self.commitments.iter().filter_map(|commitment| commitment.spec().ok()))
    }

    /// Each entry of [`Self::reveal`], [`Self::claim`] and [`Self::commit`] that has a label, with it.
    /// A label is its author's word, so show it beside the entry and never in its place.
    pub fn labels(&self) -> Vec<(String, &str)> {
        let fields = self.fields.iter().map(|it| (Ok(it.selector.to_string()), &it.label));
        let claims = self.claims.iter().map(|it| (it.spec().map(|it| it.to_string()), &it.label));
        let commitments =
            self.commitments.iter().map(|it| (it.spec().map(|it| it.to_string()), &it.label));
        let all = fields.chain(claims).chain(commitments);
        all.filter_map(|(entry, label)| entry.ok().zip(label.as_deref())).collect()
    }

    /// Each field, claim and commitment, for showing to the user. `written` is the item as its author
    /// wrote it. `selector` and `value` have parameters and dates filled in, and `entry` is its line
    /// in [`Self::reveal`], [`Self::claim`] or [`Self::commit`].
    pub fn items(&self) -> Vec<Value> {
        fn item<T>(list: &str, rule: &(impl Rule<T> + Serialize), entry: impl ToString) -> Value {
            let (selector, value) = rule.resolved();
            json!({
                "list": list, "entry": entry.to_string(), "written": rule,
                "selector": selector.to_string(), "value": value, "row": selector.row(),
            })
        }
        let fields = self.fields.iter().map(|it| item("reveal", it, &*it.selector));
        let claims = self.all_claims().filter_map(|it| Some(item("claims", it, it.spec().ok()?)));
        let commitments =
            self.commitments.iter().filter_map(|it| Some(item("commit", it, it.spec().ok()?)));
        fields.chain(claims).chain(commitments).collect()
    }

    /// The selectors to hide: the user's values in the path, the query and the body.
    pub fn hide(&self) -> Vec<String> {
        distinct(self.free_segments().chain(self.query_selectors(false)).chain(self.body_inputs()))
    }

    /// The fixed parameters, or the free ones. No selector names a parameter that has no name.
    fn query_selectors(&self, fixed: bool) -> impl Iterator<Item = Selector> {
        let wanted = self
            .query
            .iter()
            .filter(move |(name, value)| !name.is_empty() && value.is_some() == fixed);
        wanted.map(|(name, _)| Selector::RequestQuery(name.clone()))
    }
}

fn distinct(items: impl Iterator<Item = impl ToString>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    items.map(|item| item.to_string()).filter(|item| seen.insert(item.clone())).collect()
}

fn input<'a>(inputs: &'a Inputs, name: &impl ToString) -> Result<&'a str> {
    let name = name.to_string();
    inputs.get(&name).map(String::as_str).ok_or_else(|| {
        Error::new(
            "missing_input",
            format!("The template leaves {name} to you. Supply its value, or the whole request."),
        )
    })
}

fn join_pairs(pairs: &Pairs, inputs: &Inputs, selector: fn(String) -> Selector) -> Result<String> {
    let escape = |byte: u8| {
        if is_unreserved(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }
    };
    let pair = |(name, value): &(String, Option<String>)| {
        let value = match value {
            Some(value) => value.clone(),
            None => input(inputs, &selector(name.clone()))?.bytes().map(escape).collect(),
        };
        Ok(format!("{name}={value}"))
    };
    Ok(pairs.iter().map(pair).collect::<Result<Vec<_>>>()?.join("&"))
}
