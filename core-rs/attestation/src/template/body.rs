//! What a template says of a request's body.

use jurat_claims::selectors::{JsonPath, PathStep, Selector};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::address::{normal_type, pairs_match, split_pairs, validate_pairs};
use super::common::INVALID;
use super::common::is_default;
use super::json_match::{self, HIDDEN};
use crate::{
    Body, BodyPart,
    error::{Result, ensure},
    sets::set_of,
    text::quoted,
};

pub(super) const JSON: &str = "application/json";
pub(super) const FORM: &str = "application/x-www-form-urlencoded";

/// Exactly one of `text`, `json` and `form` is given.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(super) struct BodyRule {
    /// The exact body.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// The body, but for spacing and key order.
    #[serde(deserialize_with = "crate::json::any", skip_serializing_if = "is_default")]
    pub json: Option<Value>,
    /// Paths to nulls in `json`, where the user's own string or number stands.
    #[serde(skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "schema", schemars(with = "Vec<String>"))]
    pub hidden: Vec<Selector>,
    /// Names and values in order, as they are sent. Null accepts any value.
    #[serde(skip_serializing_if = "is_default")]
    pub form: Option<Vec<(String, Option<String>)>>,
    /// The request's Content-Type, to the letter. `json` and `form` have the usual one by default.
    #[serde(skip_serializing_if = "is_default")]
    pub content_type: Option<String>,
}

impl BodyRule {
    pub fn validate(&self) -> Result<()> {
        let kinds = [self.text.is_some(), self.json.is_some(), self.form.is_some()];
        ensure!(
            kinds.iter().filter(|given| **given).count() == 1,
            INVALID,
            "A body has exactly one of text, json and form."
        );
        ensure!(
            self.text.iter().all(|text| !text.contains(HIDDEN)),
            INVALID,
            "A text body holds no NUL."
        );
        ensure!(
            self.content_type
                .iter()
                .flat_map(|text| text.bytes())
                .all(|b| (b' '..=b'~').contains(&b)),
            INVALID,
            "A body's content_type is printable ASCII."
        );
        self.form.as_deref().map(validate_pairs).transpose()?;
        ensure!(
            self.json.iter().all(json_match::is_exact),
            INVALID,
            "A json body nests at most 32 deep, and its numbers are below 10^15. Use a text body."
        );
        let mut json = self.json.clone().unwrap_or_default();
        for selector in &self.hidden {
            let place = selector
                .as_path()
                .filter(|path| !path.0.is_empty())
                .and_then(|path| value_at(&mut json, path));
            ensure!(
                place.is_some_and(|value| value.is_null()),
                INVALID,
                "The hidden value {} must be a path of names and indexes to a null in the json body.",
                quoted(&selector.to_string())
            );
        }
        Ok(())
    }

    /// The Content-Type that must be sent. Under another, a server could find parameters inside a hidden value.
    pub fn content_type(&self) -> Option<&str> {
        self.content_type
            .as_deref()
            .or(self.json.as_ref().map(|_| JSON))
            .or(self.form.as_ref().map(|_| FORM))
    }

    /// A stated type must be sent to the letter: a site may tell two spellings apart, and then skip the body.
    pub fn admits_type(&self, sent: &[Option<&str>]) -> bool {
        match (sent, self.content_type()) {
            ([], None) => true,
            ([Some(sent)], Some(stated)) if self.content_type.is_some() => *sent == stated,
            ([Some(sent)], Some(usual)) => normal_type(sent) == usual,
            _ => false,
        }
    }

    pub fn hidden_paths(&self) -> impl Iterator<Item = &JsonPath> {
        self.hidden.iter().filter_map(Selector::as_path)
    }

    /// The selectors of the values that the user supplies.
    pub fn inputs(&self) -> impl Iterator<Item = Selector> {
        let form = self.form.iter().flatten().filter(|(_, value)| value.is_none());
        let form = form.map(|(name, _)| Selector::RequestForm(name.clone()));
        self.hidden_paths().cloned().map(Selector::RequestJson).chain(form)
    }

    /// Whether a body fits, given as [`flatten`] writes it.
    pub fn admits(&self, body: &str) -> bool {
        match (&self.json, &self.form) {
            (Some(json), _) => json_match::matches(json, &set_of(self.hidden_paths()), body),
            (_, Some(form)) => pairs_match(form, &form_pairs(body)),
            _ => self.text.as_deref() == Some(body),
        }
    }
}

/// A form's fields, with `None` for each value that is wholly hidden.
pub(super) fn form_pairs(body: &str) -> Vec<(String, Option<String>)> {
    let hide = |(name, value): (String, Option<String>)| {
        (name, value.filter(|value| value.chars().ne([HIDDEN])))
    };
    split_pairs(body).into_iter().map(hide).collect()
}

/// A body as one text, with [`HIDDEN`] for each hidden value. `None` if it is opaque.
pub(super) fn flatten(body: &Option<Body>) -> Option<String> {
    let text = |part: &BodyPart| match part {
        BodyPart::Open(text) => (!text.contains(HIDDEN)).then(|| text.clone()),
        BodyPart::Hidden(_) | BodyPart::Withheld => Some(HIDDEN.into()),
    };
    match body {
        None | Some(Body::Opaque { opaque: 0 }) => Some(String::new()),
        Some(Body::Opaque { .. } | Body::Hidden) => None,
        Some(Body::Parts(parts)) => parts.iter().map(text).collect(),
    }
}

pub(super) fn value_at<'a>(json: &'a mut Value, path: &JsonPath) -> Option<&'a mut Value> {
    path.0.iter().try_fold(json, |value, step| match step {
        PathStep::Name(name) => value.get_mut(name),
        PathStep::Index(index) => value.get_mut(*index as usize),
        _ => None,
    })
}
