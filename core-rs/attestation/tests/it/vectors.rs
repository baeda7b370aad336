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
        BASE64.encode(edit(json, edits).to_string())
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
            ATTESTATION,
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
    let template = edit(parse(TEMPLATE), &case["template"]).to_string();
    let template =
        (case["template"] != false).then(|| Template::from_json(&template)).transpose()?;
    let expected = json!({ "audience": "https://lender.example", "nonce": "n-1", "now": NOW });
    let expected = edit(expected, &case["checks"]);
    let checks = Checks {
        audience: expected["audience"].as_str(),
        nonce: expected["nonce"].as_str(),
        max_age: expected["max_age"].as_u64(),
        template: template.as_ref(),
        now: expected["now"].as_u64().unwrap(),
    };
    let jwks = Jwks::from_json(&edit(parse(JWKS), &case["jwks"]).to_string())?;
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
fn h13_a_body_that_changes_what_a_field_means_fails_the_template() {
    run_all(include_str!("../vectors/bodies.json"));
}

#[test]
fn presentations_are_checked() {
    run_all(include_str!("../vectors/presentations.json"));
}
