//! Runs the cases of `tests/vectors`, which the npm package must decide the same way.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD as BASE64};
use jurat_attestation::{Attestation, Checks, Error, Jwks, Template, verify};
use p256::ecdsa::{Signature, SigningKey, signature::Signer};
use serde_json::{Value, json};

use crate::sample::*;

/// Sets each JSON pointer to its value. `/-` appends, and `"$remove"` deletes.
fn edit(mut json: Value, edits: &Value) -> Value {
    for (pointer, value) in edits.as_object().into_iter().flatten() {
        let (parent, last) = pointer.rsplit_once('/').unwrap();
        match (json.pointer_mut(parent).expect(pointer), value == "$remove") {
            (Value::Array(items), _) if last == "-" => items.push(value.clone()),
            (Value::Array(items), true) => drop(items.remove(last.parse().unwrap())),
            (Value::Array(items), false) => items[last.parse::<usize>().unwrap()] = value.clone(),
            (Value::Object(members), true) => drop(members.remove(last).expect(pointer)),
            (parent, _) => parent[last] = value.clone(),
        }
    }
    json
}

/// Writes edited JSON, with the text after each `"$raw:` in place of that string.
fn write(json: Value, edits: &Value) -> String {
    let values = edits.as_object().into_iter().flat_map(|edits| edits.values());
    let raw = values
        .filter_map(|value| Some((value.to_string(), value.as_str()?.strip_prefix("$raw:")?)));
    raw.fold(edit(json, edits).to_string(), |text, (marker, raw)| text.replace(&marker, raw))
}

fn fixture(name: &Value, default: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
    name.as_str()
        .map_or(default.into(), |name| std::fs::read_to_string(format!("{folder}/{name}")).unwrap())
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Edits a token and signs it again. A token with no edits stays as it was frozen.
fn resign(token: &str, header: &Value, payload: &Value, key: &Value) -> String {
    if header.is_null() && payload.is_null() {
        return token.trim().into();
    }
    let parts = token.split('.').zip([header, payload]).map(|(part, edits)| {
        let json = serde_json::from_slice(&BASE64.decode(part).unwrap()).unwrap();
        BASE64.encode(write(json, edits))
    });
    let signed = parts.collect::<Vec<_>>().join(".");
    let key = SigningKey::from_slice(&BASE64.decode(key["d"].as_str().unwrap()).unwrap()).unwrap();
    let signature: Signature = key.sign(signed.as_bytes());
    format!("{signed}.{}", BASE64.encode(signature.to_bytes()))
}

fn run(case: &Value) -> Result<Attestation, Error> {
    let (verifier, holder) = (parse(KEY), parse(OPENINGS)["key"].take());
    let is_swapped = case["wrong_signer"] == true;
    let token = if let Some(token) = case["token"].as_str() {
        token.into()
    } else if case["presentation"].is_null() {
        resign(
            &fixture(&case["token_file"], ATTESTATION),
            &case["header"],
            &case["payload"],
            if is_swapped { &holder } else { &verifier },
        )
    } else {
        let mut edits = case["presentation"].clone();
        if !case["payload"].is_null() {
            edits["/attestation"] =
                resign(ATTESTATION, &Value::Null, &case["payload"], &verifier).into();
        }
        resign(PRESENTATION, &case["header"], &edits, if is_swapped { &verifier } else { &holder })
    };
    let quotes = "\"".repeat(case["quotes"].as_u64().unwrap_or(0) as usize);
    let token = format!("{quotes}{token}{quotes}");
    let template = write(parse(&fixture(&case["template_file"], TEMPLATE)), &case["template"]);
    let values = case["parameters"].as_object().into_iter().flatten();
    let values: Vec<_> = values.map(|(name, value)| (&**name, value.as_str().unwrap())).collect();
    let read = || Template::with_parameters(&template, &values);
    let template = (case["template"] != false).then(read).transpose()?;
    let expected = json!({ "audience": "https://lender.example", "nonce": "n-1", "now": NOW });
    let expected = edit(expected, &case["checks"]);
    let mut checks = Checks::at(expected["now"].as_u64().unwrap());
    checks.audience = expected["audience"].as_str();
    checks.nonce = expected["nonce"].as_str();
    checks.max_age = expected["max_age"].as_u64();
    checks.template = template.as_ref();
    let jwks = Jwks::from_json(&write(parse(JWKS), &case["jwks"]))?;
    verify(&token, &jwks, &checks)
}

fn run_all(file: &str) {
    let cases: Vec<Value> = serde_json::from_str(file).unwrap();
    let wrong = cases.iter().filter_map(|case| {
        let codes = |checked: Attestation| {
            checked.summary().notices.iter().map(|notice| notice.code).collect()
        };
        let outcome: Result<Value, Error> = run(case).map(codes);
        let is_right = match &outcome {
            Ok(notices) => {
                case["expect"] == "ok" && case.get("notices").is_none_or(|listed| listed == notices)
            }
            Err(error) => case["expect"] == error.code(),
        };
        (!is_right).then(|| format!("{}: {outcome:?}", case["name"]))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(!cases.is_empty() && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn tokens_are_checked() {
    run_all(include_str!("../vectors/tokens.json"));
}

#[test]
fn templates_are_validated() {
    run_all(include_str!("../vectors/templates.json"));
}

#[test]
fn a_proof_must_fit_its_template() {
    run_all(include_str!("../vectors/exchanges.json"));
}

#[test]
fn a_body_that_changes_what_a_field_means_fails_the_template() {
    run_all(include_str!("../vectors/bodies.json"));
}

#[test]
fn presentations_are_checked() {
    run_all(include_str!("../vectors/presentations.json"));
}

#[test]
fn odd_spellings_are_decided_alike() {
    run_all(include_str!("../vectors/spellings.json"));
}

#[test]
fn the_first_releases_files_still_open() {
    run_all(include_str!("../vectors/frozen.json"));
}

#[test]
fn no_value_passes_whose_place_the_prover_chose() {
    run_all(include_str!("../vectors/versions.json"));
}

#[test]
fn templates_can_be_reused() {
    run_all(include_str!("../vectors/reuse.json"));
}
