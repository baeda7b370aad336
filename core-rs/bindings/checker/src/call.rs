//! One call from JavaScript: reads its arguments, checks the proof, and writes the answer.

use std::collections::BTreeMap;

use jurat_attestation::{
    Attestation, Checks, Error, Exchange, Jwks, Notice, RequestTemplate, Template, read_text,
    verify,
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Report;

/// What the caller expects of the proof, and what it wants back.
#[derive(Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Expected {
    /// The time, in seconds since 1970.
    now: u64,
    audience: Option<String>,
    nonce: Option<String>,
    max_age: Option<u64>,
    /// The values of the template's parameters.
    #[serde(default)]
    parameters: BTreeMap<String, String>,
    /// Whether to answer with a `Report` for a person, in place of a `Passed` for a program.
    #[serde(default)]
    report: bool,
}

/// A proof that passed.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Passed<'a> {
    /// All that was signed, with a presentation's openings and claims merged in.
    #[cfg_attr(feature = "schema", schemars(with = "jurat_attestation::Payload"))]
    payload: &'a Value,
    /// For a bundle, what was signed of each host after the first.
    #[cfg_attr(feature = "schema", schemars(with = "Vec<jurat_attestation::Payload>"))]
    further_payloads: Vec<&'a Value>,
    /// For each exchange of all hosts, the names that its fields go by, each with the field's index.
    field_names: Vec<Vec<(String, usize)>>,
    /// For a presentation, when its holder says that it was made.
    presented_at: Option<u64>,
    notices: Vec<Notice>,
}

/// Why a proof did not pass.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub struct Refusal {
    code: &'static str,
    message: String,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self { code: error.code(), message: error.to_string() }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Answer<'a> {
    Passed(Passed<'a>),
    Report(Report),
    Refusal(Refusal),
}

impl Answer<'_> {
    fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("answers have string keys only")
    }
}

/// Checks a proof. The arguments are an [`Expected`] as JSON, and the files of the token, of the key set
/// and, if there is one, of the template. The answer is JSON with one member: `passed`, `report` or
/// `refusal`.
pub fn answer(arguments: Vec<Vec<u8>>) -> Vec<u8> {
    check(arguments).unwrap_or_else(|refusal| Answer::Refusal(refusal).to_json())
}

fn check(arguments: Vec<Vec<u8>>) -> Result<Vec<u8>, Refusal> {
    let mut arguments = arguments.into_iter();
    let [expected, token, jwks] = std::array::from_fn(|_| arguments.next().unwrap_or_default());
    let expected: Expected = serde_json::from_slice(&expected).map_err(|cause| Refusal {
        code: "invalid_options",
        message: format!("An option is not valid: {cause}."),
    })?;
    let template_text = arguments.next().map(text).transpose()?;
    let values: Vec<_> = expected.parameters.iter().map(|(name, it)| (&**name, &**it)).collect();
    let template = template_text.as_deref().map(|text| Template::with_parameters(text, &values));
    let template = template.transpose()?;
    // A file that is not text is no key set, and gets that code.
    let jwks = Jwks::from_json(&text(jwks).unwrap_or_default())?;

    let mut checks = Checks::at(expected.now);
    checks.audience = expected.audience.as_deref();
    checks.nonce = expected.nonce.as_deref();
    checks.max_age = expected.max_age;
    checks.template = template.as_ref();
    let attestation = verify(&text(token)?, &jwks, &checks)?;
    if expected.report {
        return Ok(Answer::Report(Report::new(&attestation)).to_json());
    }
    let field_names = match template.zip(template_text) {
        Some((template, text)) => {
            names_in_template(&attestation, &template.check_parts(&attestation)?, &text)
        }
        None => canonical_names(&attestation),
    };
    let passed = Passed {
        payload: attestation.json(),
        further_payloads: attestation.parts().skip(1).map(Attestation::json).collect(),
        field_names,
        presented_at: attestation.presented_at(),
        notices: attestation.notices(),
    };
    Ok(Answer::Passed(passed).to_json())
}

/// Decodes a file and frees its bytes, since a token may be large.
fn text(file: Vec<u8>) -> Result<String, Error> {
    read_text(&file)
}

fn exchanges(attestation: &Attestation) -> impl Iterator<Item = &Exchange> {
    attestation.parts().flat_map(|part| &part.payload().exchanges)
}

fn canonical_names(attestation: &Attestation) -> Vec<Vec<(String, usize)>> {
    exchanges(attestation)
        .map(|e| e.fields.iter().map(|f| f.selector.clone()).zip(0..).collect())
        .collect()
}

/// Names each field as the template's author spelt its selector. A [`Template`] keeps only the
/// canonical spelling, so the names come from its text.
fn names_in_template(
    attestation: &Attestation,
    requests: &[RequestTemplate],
    text: &str,
) -> Vec<Vec<(String, usize)>> {
    let written: Value = serde_json::from_str(text).unwrap_or_default();
    let requests = requests.iter().zip(exchanges(attestation)).enumerate();
    requests
        .map(|(index, (request, exchange))| {
            let rules = &written["requests"][index]["fields"];
            let named = request.matching_fields(&exchange.fields).filter_map(|(rule, field)| {
                Some((rules[rule]["selector"].as_str()?.into(), field))
            });
            named.collect()
        })
        .collect()
}
