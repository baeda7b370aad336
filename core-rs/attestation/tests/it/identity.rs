//! Pseudonyms, ties and bundles. The fixtures are frozen.

use jurat_attestation::*;
use serde_json::{Value, json};

use crate::sample::*;

const BUNDLE: &str = include_str!("../fixtures/bundle.txt");
const HOSTS: &str = include_str!("../fixtures/template-bundle.json");

type Change = fn(&mut Vec<Payload>);

fn payloads() -> Vec<Payload> {
    BUNDLE.split('~').skip(1).map(|token| unverified_payload(token).unwrap()).collect()
}

fn signed(payloads: &[Payload]) -> String {
    match &payloads.iter().map(|payload| key().sign(payload)).collect::<Vec<_>>()[..] {
        [token] => token.clone(),
        tokens => bundle(tokens),
    }
}

fn changed(change: impl FnOnce(&mut Vec<Payload>)) -> String {
    let mut payloads = payloads();
    change(&mut payloads);
    signed(&payloads)
}

fn template(change: impl FnOnce(&mut Value)) -> Result<Template, Error> {
    let mut json: Value = serde_json::from_str(HOSTS).unwrap();
    change(&mut json);
    Template::from_json(&json.to_string())
}

fn against(template: &Template, token: &str) -> Result<Attestation, Error> {
    let mut checks = Checks::at(NOW);
    (checks.audience, checks.nonce) = (Some("https://lender.example"), Some("n-1"));
    checks.template = Some(template);
    verify(token, &Jwks::from_json(JWKS).unwrap(), &checks)
}

#[test]
fn the_frozen_bundle_passes_its_template_however_it_is_wrapped() {
    let lines: Vec<_> = BUNDLE.as_bytes().chunks(76).map(String::from_utf8_lossy).collect();
    for text in [BUNDLE.into(), lines.join("\r\n"), format!("\"{}\"", BUNDLE.trim())] {
        let proof = against(&template(|_| {}).unwrap(), &text).unwrap();
        let parts: Vec<_> = proof.parts().map(Attestation::payload).collect();
        assert_eq!(parts[0].exchanges[0].pseudonyms[0].value.len(), 43);
        assert_eq!(parts[1].exchanges[0].fields[0].value, "1000");
        let summary = proof.summary().to_string();
        for text in ["Valid bundle", "id.bank.example", "api.bank.example", "Pseudonym", "Tied"] {
            assert!(summary.contains(text), "{summary}");
        }
    }
}

#[test]
fn s22_attestations_that_are_not_one_proof_are_refused_with_no_template() {
    let cases: [(Change, _); 9] = [
        (|all| all[1].exchanges[0].ties[0].digest = "A".repeat(43), "false_tie"),
        (|all| all[1].exchanges[0].ties[0].name = "other".into(), "lone_tie"),
        (|all| all.truncate(1), "lone_tie"),
        (|all| all.iter_mut().for_each(|it| it.exchanges[0].ties.clear()), "disjoint_bundle"),
        (|all| all[1].iss = "https://other.example".into(), "disjoint_bundle"),
        (|all| all[1].aud = None, "disjoint_bundle"),
        (|all| all[1].nonce = Some("n-2".into()), "disjoint_bundle"),
        (|all| all[1] = all[0].clone(), "disjoint_bundle"),
        (|all| all.push(payload()), "disjoint_bundle"),
    ];
    let notices = check(&changed(|_| {})).unwrap().notices();
    assert!(notices.iter().any(|notice| notice.code == "chosen_ties"));
    for (index, (change, code)) in cases.into_iter().enumerate() {
        assert_eq!(check(&changed(change)).unwrap_err().code(), code, "case {index}");
    }
}

#[test]
fn s22_each_part_is_held_against_its_signature_its_age_and_its_requests() {
    let hosts = template(|_| {}).unwrap();
    let cases: [(Change, _); 6] = [
        (|all| all[1].observed_at -= 2 * 86_400, "too_old"),
        (|all| all[1].mode = Mode::Proxy, "mode_not_allowed"),
        (|all| all.reverse(), "template_mismatch"),
        (|all| all[1].exchanges[0].ties[0].selector = "$.id".into(), "template_mismatch"),
        (|all| all[0].exchanges[0].pseudonyms.clear(), "template_mismatch"),
        (|all| (all[0].exchanges[0].ties.clear(), all.truncate(1)).0, "template_mismatch"),
    ];
    for (index, (change, code)) in cases.into_iter().enumerate() {
        assert_eq!(against(&hosts, &changed(change)).unwrap_err().code(), code, "case {index}");
    }
    let (rest, _) = BUNDLE.rsplit_once('.').unwrap();
    let forged = format!("{rest}.{}", "A".repeat(86));
    assert_eq!(against(&hosts, &forged).unwrap_err().code(), "bad_signature");
    let weak = check(&changed(|all| all[1].mode = Mode::Proxy)).unwrap();
    assert!(weak.notices().iter().any(|notice| notice.code == "proxy_mode"));
}

#[test]
fn a_bundle_of_another_version_or_size_is_refused() {
    let refusal = |text: &str| check(text).unwrap_err().code();
    assert_eq!(refusal(&BUNDLE.replacen("-1~", "-2~", 1)), "unsupported_version");
    assert_eq!(refusal(BUNDLE.rsplit_once('~').unwrap().0), "malformed");
    assert_eq!(refusal(&bundle(&vec![ATTESTATION.into(); 9])), "malformed");
    let presented = format!("{BUNDLE}~{PRESENTATION}");
    assert_eq!(refusal(&presented), "disjoint_bundle");
    assert!(is_presentation(&presented).unwrap() && !is_presentation(BUNDLE).unwrap());
}

#[test]
fn s20_a_template_leaves_the_prover_no_choice_of_pseudonym() {
    let own = template(|json| {
        json["requests"].as_array_mut().unwrap().truncate(1);
        json["requests"][0]["ties"] = json!([]);
        json["requests"][0]["path"] = json!([null]);
    });
    let lone = |change: fn(&mut Exchange)| {
        let mut payload = payloads().remove(0);
        payload.exchanges[0].ties.clear();
        payload.exchanges[0].request.path = vec![None];
        change(&mut payload.exchanges[0]);
        against(own.as_ref().unwrap(), &signed(&[payload]))
    };
    let proof = lone(|_| {}).unwrap();
    let derived = Template::from_attestation(proof.payload()).unwrap();
    assert_eq!(derived.requests()[0].pseudonym(), ["$.id"]);
    let refusal = |change| lone(change).unwrap_err().to_string();
    assert!(refusal(|it| it.request.path = vec![Some("me".into())]).contains("must stay hidden"));
    assert!(
        refusal(|it| it.pseudonyms[0].selector = "$.nick".into()).contains("lacks the pseudonym")
    );
    assert!(
        refusal(|it| it.pseudonyms.push(Pseudonym::new("$.a".into()))).contains("does not list")
    );
}

#[test]
fn a_template_whose_ties_would_prove_nothing_is_refused() {
    let own_ties = json!([{ "name": "a", "selector": "$.a" }, { "name": "a", "selector": "$.b" }]);
    let committed = json!([{ "selector": "$.a", "type": "number" }]);
    let cases = [
        (vec![(0, "ties", json!([])), (1, "ties", json!([]))], "ties must connect"),
        (vec![(0, "ties", own_ties), (1, "ties", json!([]))], "ties must connect"),
        (vec![(1, "ties", json!([]))], "at least two values"),
        (vec![(1, "path", json!(["accounts", "7"]))], "that is null"),
        (vec![(0, "ties", json!([{ "name": "a b", "selector": "$.a" }]))], "Rename"),
        (
            vec![
                (0, "path", json!([null])),
                (0, "ties", json!([{ "name": "user", "selector": "request:path:0" }])),
            ],
            "one of them from a response",
        ),
        (vec![(0, "pseudonyms", json!([{ "selector": "body" }]))], "one value of the response"),
        (vec![(1, "commitments", committed.clone())], "with a pseudonym"),
        (vec![(0, "pseudonyms", json!([])), (1, "commitments", committed)], "with several hosts"),
        (vec![(1, "site", json!("id.bank.example")), (1, "port", json!(8443))], "same port"),
    ];
    for (edits, saying) in cases {
        let edit = |json: &mut Value| {
            edits.into_iter().for_each(|(at, name, value)| json["requests"][at][name] = value)
        };
        let refusal = template(edit).unwrap_err().to_string();
        assert!(refusal.contains(saying), "{refusal}");
    }
    assert!(template(|json| json["v"] = json!(1)).unwrap_err().to_string().contains("\"v\": 2"));

    let hosts = template(|_| {}).unwrap();
    let is_tied = |selector: &str| hosts.requests()[1].is_tied(&selector.parse().unwrap());
    assert!(is_tied("request:path:1") && !is_tied("request:path:0"));
}

#[test]
fn a_parameter_may_serve_only_one_of_the_hosts() {
    let asking = |amount: &str| {
        let mut json: Value = serde_json::from_str(HOSTS).unwrap();
        json["parameters"] = json!({ "amount": { "type": "number" } });
        json["requests"][1]["fields"][0]["value"] = json!({ "parameter": "amount" });
        let template = Template::with_parameters(&json.to_string(), &[("amount", amount)]).unwrap();
        assert!(template.parts().iter().all(|part| part.at_time(NOW).is_ok()));
        against(&template, BUNDLE).map(drop).map_err(|error| error.code())
    };
    assert_eq!((asking("1000"), asking("1001")), (Ok(()), Err("template_mismatch")));
}
