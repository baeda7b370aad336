//! A template as the prover uses it, and as it is made from a proof.

use std::collections::BTreeMap;

use jurat_attestation::*;
use serde_json::{Value, json};

use crate::sample::*;

fn post(body: Value) -> RequestTemplate {
    let request = json!({
        "site": "bank.example", "port": null, "method": "POST", "path": ["users", null],
        "query": [["q", null]], "headers": ["X-CSRF-Token"], "body": body, "content_type": "application/json",
    });
    Template::from_json(&json!({ "v": 1, "requests": [request] }).to_string()).unwrap().requests()
        [0]
    .clone()
}

fn inputs(more: &[(&str, &str)]) -> BTreeMap<String, String> {
    let common = [("port", "8443"), ("request:path:1", "u-7"), ("request:query:q", "a&b=ü")];
    common.iter().chain(more).map(|(name, value)| (name.to_string(), value.to_string())).collect()
}

#[test]
fn a_template_lists_what_to_disclose() {
    let template = Template::from_json(TEMPLATE).unwrap();
    let request = &template.requests()[0];
    assert_eq!(request.inputs(), ["request:query:id"]);
    assert_eq!(
        request.reveal(),
        ["$.owner.name", "$.accounts[?@.currency=='EUR'].number", "request:query:view"]
    );
    assert_eq!(request.claim(), ["$.balance >= 10000"]);
    assert_eq!(
        request.commit()[1..],
        ["$.debt as number scale 2", "$.born as date", "$.address as text(124)"]
    );
    assert_eq!(request.hide(), ["request:query:id"]);
    assert!(request.allows_header("cookie") && !request.allows_header("X-HTTP-Method-Override"));
}

#[test]
fn the_users_values_stay_values() {
    let request = post(json!({ "json": { "op": "get", "id": null }, "hidden": ["$.id"] }));
    assert_eq!(
        request.inputs(),
        ["port", "request:path:1", "request:query:q", "request:body:$.id"]
    );
    assert_eq!(request.hide(), ["request:path:1", "request:query:q", "request:body:$.id"]);
    assert!(request.reveal().is_empty());
    assert!(request.allows_header("Content-Type") && !request.allows_header("Cookie"));

    let url = request.url(&inputs(&[])).unwrap();
    assert_eq!(url, "https://bank.example:8443/users/u-7?q=a%26b%3D%C3%BC");
    let long = "123456789012345678901234";
    for (given, sent) in [
        ("7", json!(7)),
        ("\"7\"", json!("7")),
        ("x\",\"op\":\"put", json!("x\",\"op\":\"put")),
        (long, json!(long)),
        ("{}", json!("{}")),
    ] {
        let body = request.body(&inputs(&[("request:body:$.id", given)])).unwrap().unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(&body).unwrap(),
            json!({ "op": "get", "id": sent })
        );
        request.fits("POST", &url, body.as_bytes()).unwrap();
    }
    assert_eq!(request.body(&inputs(&[])).unwrap_err().code(), "missing_input");
    for segment in ["..", "a/b", ""] {
        assert_eq!(
            request.url(&inputs(&[("request:path:1", segment)])).unwrap_err().code(),
            "invalid_input"
        );
    }

    let form = post(json!({ "form": [["op", "get"], ["id", null]] }));
    assert_eq!(
        form.body(&inputs(&[("request:form:id", "1&op=put")])).unwrap().unwrap(),
        "op=get&id=1%26op%3Dput"
    );
    assert_eq!(post(json!({ "text": "ping" })).reveal(), ["request:body"]);
}

#[test]
fn a_request_that_does_not_fit_is_refused_without_being_quoted() {
    let template = Template::from_json(TEMPLATE).unwrap();
    let request = &template.requests()[0];
    request
        .fits("GET", "https://Bank.example:443/api/account?id=secret&view=full#top", b"")
        .unwrap();
    for url in [
        "http://bank.example/api/account?id=secret&view=full",
        "https://bank.example.evil.example/api/account?id=secret&view=full",
        "https://me:secret@bank.example/api/account?id=1&view=full",
        "https://bank.example:444/api/account?id=secret&view=full",
        "https://bank.example/api/secret?id=1&view=full",
        "https://bank.example/api/account?id=secret",
    ] {
        let error = request.fits("GET", url, b"").unwrap_err();
        assert!(
            error.code() == "template_mismatch" && !error.to_string().contains("secret"),
            "{error}"
        );
    }
}

fn with_body(content_type: Option<&str>, body: Value) -> Payload {
    let mut payload = payload();
    let request = &mut payload.exchanges[0].request;
    request.method = "POST".into();
    request.headers.push(("Content-Type".into(), content_type.map(String::from)));
    request.headers.push(("X-CSRF-Token".into(), None));
    request.body = serde_json::from_value(body).unwrap();
    payload
}

#[test]
fn a_saved_template_accepts_its_own_proof_and_holds_no_value() {
    let json =
        with_body(Some("application/json"), json!(["{\"a\":[1,\"", 3, "\"],\"b\":", 2, "}"]));
    let form = with_body(Some("application/x-www-form-urlencoded"), json!(["op=get&id=", 4]));
    let text = with_body(Some("text/plain"), json!(["ping"]));
    let mut proofs = [payload(), json, form, text];
    proofs.iter_mut().for_each(|proof| proof.v = 2);
    for (index, proof) in proofs.iter().enumerate() {
        let saved = Template::from_attestation(proof).unwrap().to_json();
        assert!(!saved.contains("Zoë") && !saved.contains("n-1"));
        let template = Template::from_json(&saved).unwrap();
        for (other, proof) in proofs.iter().enumerate() {
            assert_eq!(template.check(proof).is_ok(), index == other);
        }
        assert!(!template.allows_mode(Mode::Proxy));
    }
}

#[test]
fn a_saved_template_pins_a_shown_language_and_drops_a_hidden_one() {
    for (language, pinned) in [(Some("de"), vec![("Accept-Language", "de")]), (None, vec![])] {
        let mut proof = payload();
        let header = ("Accept-Language".into(), language.map(String::from));
        proof.exchanges[0].request.headers.push(header);
        let saved = Template::from_attestation(&proof).unwrap();
        let request = &saved.requests()[0];
        assert_eq!(request.pinned_headers().collect::<Vec<_>>(), pinned);
        let is_revealed = request.reveal().contains(&"request:header:Accept-Language".into());
        assert_eq!(
            [is_revealed, request.allows_header("accept-language")],
            [language.is_some(); 2]
        );
    }
}

#[test]
fn a_template_saved_from_version_1_demands_one_login() {
    let mut proof = payload();
    proof.exchanges.push(proof.exchanges[0].clone());
    assert!(Template::from_attestation(&proof).unwrap().needs_same_credentials());
    proof.v = 2;
    assert!(!Template::from_attestation(&proof).unwrap().needs_same_credentials());
}

#[test]
fn no_template_is_made_from_a_hidden_body() {
    for proof in [
        with_body(Some("application/json"), json!({ "opaque": 40 })),
        with_body(None, json!(["{}"])),
    ] {
        assert_eq!(Template::from_attestation(&proof).unwrap_err().code(), "not_derivable");
    }
}
