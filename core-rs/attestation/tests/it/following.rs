//! A prover that follows a template must get an attestation that passes it.

use jurat_attestation::*;
use jurat_content::Request;
use jurat_disclosure::{PreviewResponse, Selection, preview};
use serde_json::json;

use crate::sample::*;

const ACCOUNT: &str = r#"{"owner":{"name":"Zoë Müller"},"balance":12345.6,"currency":"EUR"}"#;
const SALARY: &str = r#"{"data":{"employee":{"salary":{"annual":72000,"currency":"EUR"}}}}"#;
const BILL: &str = r#"<p id="due" class="figure">€84.20</p><dl><dd id="name">Zoë Müller</dd>
<dd id="address">12 Linden Street, 10115 Berlin</dd><dd id="born">1994-05-17</dd></dl>
<script id="data" type="application/json">{"kwh":312,"meters":[{"id":"b"},{"id":"a","kwh":312}]}</script>"#;

/// What the verifier would attest, with `4077` for each of the user's own values.
pub fn follow(template: &Template, answer: &str) -> Payload {
    let template = template.at_time(NOW).unwrap();
    let rule = &template.requests()[0];
    let inputs = rule.inputs().into_iter().map(|name| (name, "4077".into())).collect();
    let offered = [("Cookie", "session=1"), ("X-CSRF-Token", "2")].into_iter();
    let headers = offered.chain(rule.body_type().map(|value| ("Content-Type", value)));
    let mut request = headers
        .filter(|(name, _)| rule.allows_header(name))
        .fold(Request::new(rule.method(), rule.url(&inputs).unwrap()), |request, (name, value)| {
            request.header(name, value)
        });
    request.body = rule.body(&inputs).unwrap().map(String::into_bytes);
    let content_type =
        if answer.starts_with('<') { "text/html; charset=utf-8" } else { "application/json" };
    let response = PreviewResponse {
        status: 200,
        headers: vec![("Content-Type".into(), content_type.into())],
        body: answer.into(),
    };
    let mut selection = Selection::default();
    (selection.reveal, selection.claims) = (rule.reveal(), rule.claim());
    (selection.commit, selection.hide) = (rule.commit(), rule.hide());
    let exchanges = preview(&[request], &[response], &[selection], None).unwrap().exchanges;
    let mut proof = unverified_payload(ATTESTATION_2).unwrap();
    (proof.site, proof.port, proof.exchanges) = (rule.site().into(), None, exchanges);
    proof
}

fn assert_round_trip(template: &str, answer: &str) -> Payload {
    let template = Template::from_json(template).unwrap();
    let proof = follow(&template, answer);
    template.check(&proof).unwrap();
    let saved = Template::from_attestation(&proof).unwrap();
    saved.check(&follow(&saved, answer)).unwrap();
    proof
}

#[test]
fn the_examples_can_be_followed() {
    assert_round_trip(include_str!("../../../../e2e/templates/balance.json"), ACCOUNT);
    assert_round_trip(include_str!("../../../../e2e/templates/salary.json"), SALARY);
    assert_round_trip(include_str!("../../../../e2e/templates/address.json"), BILL);
    assert_round_trip(include_str!("../../../../e2e/templates/age.json"), BILL);
}

#[test]
fn each_kind_of_body_can_be_followed_and_the_users_values_stay_hidden() {
    for body in [
        json!({ "json": { "op": "get", "ids": [null, 1.5] }, "hidden": ["$.ids[0]"] }),
        json!({ "form": [["op", "get"], ["id", null]] }),
        json!({ "form": [["op", "get"]] }),
        json!({ "text": "ping" }),
    ] {
        let request = json!({
            "site": "bank.example", "method": "POST", "path": ["users", null, ""], "body": body,
            "query": [["v", "a%20b"], ["key", null]], "content_type": "application/json",
        });
        let proof =
            assert_round_trip(&json!({ "v": 1, "requests": [request] }).to_string(), ACCOUNT);
        assert!(!json!(proof.exchanges).to_string().contains("4077"));
    }
}

#[test]
fn values_in_a_page_can_be_followed() {
    let request = json!({
        "site": "power.example", "method": "GET", "path": [], "content_type": "text/html",
        "fields": [{ "selector": "css:#address text:Street, {} Berlin" }, { "selector": "header:content-type" }],
        "claims": [
            { "selector": "css:#due", "type": "number", "op": "<", "value": "100.00", "format": "€1,234.56", "context": null },
            { "selector": "css:script#data $.kwh", "type": "number", "op": ">", "value": "0" },
            { "selector": "css:#name", "type": "string", "op": "in", "value": ["Zoë Müller", "Ada"], "context": null },
        ],
    });
    let proof = assert_round_trip(&json!({ "v": 1, "requests": [request] }).to_string(), BILL);
    let counts = proof.exchanges[0].claims.iter().filter(|it| it.selector.starts_with("count("));
    assert_eq!(counts.count(), 4);
}

#[test]
fn the_frozen_attestation_says_what_a_new_one_would() {
    let new = assert_round_trip(TEMPLATE_2, BILL).exchanges.remove(0);
    let frozen = unverified_payload(ATTESTATION_2).unwrap().exchanges.remove(0);
    assert_eq!((new.fields, new.claims), (frozen.fields, frozen.claims));
}

#[test]
fn a_parameter_with_no_name_can_be_followed() {
    let request = json!({
        "site": "bank.example", "method": "GET", "path": ["report"], "query": [["", ""]],
        "content_type": "application/json",
    });
    assert_round_trip(&json!({ "v": 1, "requests": [request] }).to_string(), ACCOUNT);
}

#[test]
fn a_request_fits_before_the_proof_only_if_it_does_after() {
    for query in [json!([]), json!([["", ""]]), json!([["2024", ""]])] {
        let request = json!({
            "site": "bank.example", "method": "GET", "path": ["report"], "query": query, "content_type": null,
        });
        let template =
            Template::from_json(&json!({ "v": 1, "requests": [request] }).to_string()).unwrap();
        let rule = &template.requests()[0];
        for end in ["", "?", "?=", "?2024", "?2024="] {
            let url = format!("https://bank.example/report{end}");
            let response = PreviewResponse { status: 200, headers: vec![], body: vec![] };
            let shown = preview(&[Request::get(&url)], &[response], &[Selection::default()], None);
            let mut proof = payload();
            proof.exchanges = shown.unwrap().exchanges;
            assert_eq!(
                rule.fits("GET", &url, b"").is_ok(),
                template.check(&proof).is_ok(),
                "{query} {end}"
            );
        }
    }
}
